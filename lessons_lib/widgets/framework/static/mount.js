// A whole widget: it holds the state, asks Python for views of it, and shows the answers.

const PATIENCE = 400; // milliseconds before numbers that wait for Python turn grey
const GIVE_UP = 10000; // after this long a request counts as lost, and new input may ask again

// Text in a panel is never under --ll-least-text screen pixels. Where that is more than this many
// of the panel's units, it shows its `small_shapes`.
const LARGE_TEXT = 15;

function panel(store) {
  const [image, background, shapes] = [makeSvg("g"), makeSvg("g"), makeSvg("g")];
  const svg = makeSvg("svg", { role: "img" });
  svg.append(image, background, shapes);
  const overlay = make("div", { class: "ll-handles" });
  const element = make("div", { class: "ll-panel" }, svg, overlay);
  let latest; // the spec on show
  let pixels = 0; // the panel's width on the screen
  let least = 0;

  function draw() {
    const units = pixels ? (least * latest.size[0]) / pixels : 0;
    svg.style.setProperty("--ll-smallest-text", `${units}px`);
    drawShapes(shapes, (units > LARGE_TEXT && latest.small_shapes) || latest.shapes);
  }
  new ResizeObserver(([{ contentRect }]) => {
    pixels = contentRect.width;
    least = Number(getComputedStyle(element).getPropertyValue("--ll-least-text"));
    draw();
  }).observe(element);

  function show(spec, scenery) {
    latest = spec;
    const [width, height] = spec.size;
    setAttributes(svg, { viewBox: `0 0 ${width} ${height}`, "aria-label": spec.description });
    element.style.setProperty("--ll-width", width);
    element.style.setProperty("--ll-height", height);
    if (element.dataset.key !== spec.key) {
      element.dataset.key = spec.key;
      const photograph = { href: scenery.image, width: "100%", height: "100%" };
      image.replaceChildren();
      if (scenery.image)
        image.append(makeSvg("image", { ...photograph, preserveAspectRatio: "none" }));
      drawShapes(background, scenery.shapes);
    }
    draw();

    overlay.classList.toggle("ll-crowded", spec.handles.length > 2);
    const identity = ({ kind }) => kind;
    const parts = reconcile(overlay, spec.handles, identity, (first) => {
      const handle = { spec: first, size: spec.size };
      return { handle, ...HANDLES[first.kind](handle, store) };
    });
    parts.forEach(({ handle, element }, i) => {
      Object.assign(handle, { spec: spec.handles[i], size: spec.size });
      element.classList.add("ll-handle", `ll-${handle.spec.kind}`);
      if (handle.spec.key) element.dataset.key = handle.spec.key;
    });
    return parts;
  }
  return { element, show };
}

/** The buttons that choose which panel with a `tab` is shown, on a screen too narrow for all. */
function tabBar(panels, label) {
  const element = make("div", { class: "ll-bar ll-tabs", role: "group", "aria-label": label });
  let tabs, chosen; // each panel's tab, and the position of the panel on show
  function button([tab, i]) {
    const it = make("button", { type: "button" }, tab);
    it.addEventListener("click", () => show(tabs, i));
    return { element: it, i };
  }
  function show(latest, wanted = chosen) {
    const named = (tabs = latest).flatMap((tab, i) => (tab ? [[tab, i]] : []));
    chosen = tabs[wanted] ? wanted : tabs.findIndex(Boolean);
    for (const part of reconcile(element, named, String, button))
      part.element.setAttribute("aria-pressed", part.i === chosen);
    tabs.forEach((tab, i) => {
      panels.children[i].classList.toggle("ll-tabbed", Boolean(tab));
      panels.children[i].classList.toggle("ll-behind", Boolean(tab) && i !== chosen);
    });
  }
  return { element, show };
}

function workingLine([label, steps, value]) {
  const sum = make(
    "dd",
    {},
    make("span", { class: "ll-steps" }, steps ? `= ${steps} ` : ""),
    make("span", {}, "= ", make("b", {}, value)),
  );
  return { element: make("div", {}, make("dt", {}, label), sum) };
}

/** A line of code, and a button that copies it. With no clipboard, it is at least selected. */
function codeToCopy(words) {
  const [code, button] = [make("code"), make("button", { type: "button" }, words.copy)];
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    setText(button, words.copied);
  });
  function show(text) {
    if (text !== code.textContent) setText(button, words.copy);
    setText(code, text);
  }
  return { element: make("div", { class: "ll-bar ll-code" }, code, button), show };
}

function keyboardHint(view, words) {
  const hints = view.panels.flatMap(({ handles }) => handles.map(({ kind }) => words[kind]));
  return [...new Set(hints)].join(" ");
}

/**
 * Show a widget inside `element`. `firstView` is the JSON text from `Widget.first_view()`, and
 * `send(request)` promises the JSON text that `Widget.step(request)` returns.
 *
 * The widget is `aria-busy` until it shows its latest state, and fires "ll-view" at each new view.
 * It fires "ll-state" at each new state, without waiting for Python. Returns a function that removes it.
 */
export function mount(element, firstView, send) {
  const first = JSON.parse(firstView);
  const controls = make("div", { class: "ll-controls" });
  const reset = make("button", { type: "button", class: "ll-reset" }, first.words.reset);
  const panels = make("div", { class: "ll-panels" });
  const tabs = tabBar(panels, first.words.tabs);
  const sentence = make("p", { class: "ll-sentence" });
  const working = make("dl", { class: "ll-working" });
  const words = make("div", { class: "ll-words", "aria-live": "polite" }, sentence, working);
  const code = codeToCopy(first.words);
  if (first.view.code) words.append(code.element);
  const status = make("p", { class: "ll-status", role: "status" });
  const hint = make("p", { class: "ll-hint" });
  const root = make(
    "div",
    {
      class: "ll-widget",
      lang: first.language,
      role: "group",
      "aria-label": first.name.replaceAll("_", " "),
      "aria-busy": false,
      "data-name": first.name,
    },
    make("div", { class: "ll-bar ll-top" }, make("p", {}, first.hint), reset),
    make("div", { class: "ll-bar" }, controls),
    make("div", { class: "ll-main" }, tabs.element, panels, words),
    status,
    hint,
  );

  let inputs = []; // every control and handle
  let backgrounds = new Map();
  let flight; // the one request that Python has not answered yet

  const store = {
    state: first.state,
    words: first.words,
    set(changes) {
      const next = { ...store.state, ...changes };
      if (same(next, store.state)) return;
      store.state = next;
      root.dispatchEvent(new CustomEvent("ll-state", { bubbles: true, detail: next }));
      inputs.forEach((input) => input.sync());
      if (!flight || performance.now() - flight.since > GIVE_UP) ask();
    },
  };

  function show(view) {
    backgrounds = new Map(view.panels.map((p) => [p.key, p.background ?? backgrounds.get(p.key)]));
    inputs = [
      ...showControls(controls, [...first.controls, ...view.controls], store),
      ...reconcile(
        panels,
        view.panels,
        () => "panel",
        () => panel(store),
      ).flatMap((part, i) => part.show(view.panels[i], backgrounds.get(view.panels[i].key))),
    ];
    inputs.forEach((input) => input.sync());
    tabs.show(view.panels.map(({ tab }) => tab));
    reconcile(working, view.working, JSON.stringify, workingLine);
    setText(sentence, view.sentence);
    code.show(view.code);
    setText(hint, keyboardHint(view, first.words));
  }

  function warn(message) {
    setText(status, message);
    root.classList.toggle("ll-stale", Boolean(message));
  }

  async function ask() {
    const mine = (flight = { since: performance.now(), state: store.state });
    const timer = setTimeout(() => flight === mine && warn(first.words.silent), PATIENCE);
    root.setAttribute("aria-busy", true);
    let problem = "";
    try {
      const request = JSON.stringify({ state: mine.state, known: [...backgrounds.keys()] });
      const answer = JSON.parse(await send(request));
      if (flight !== mine) return;
      if (answer.error) problem = `${first.words.failed} ${answer.error}`;
      else show(answer.view);
    } catch (error) {
      if (flight !== mine) return;
      problem = `${first.words.silent} (${error.message ?? error})`;
    } finally {
      clearTimeout(timer);
    }
    flight = undefined;
    const behind = mine.state !== store.state;
    if (problem || !behind) warn(problem); // a late answer to an old state is still out of date
    if (behind) ask();
    else root.setAttribute("aria-busy", false);
    root.dispatchEvent(new CustomEvent("ll-view", { bubbles: true }));
  }

  root.addEventListener("ll-set", (event) => store.set(event.detail)); // a change from outside
  reset.addEventListener("click", () => store.set(first.state));
  // A notebook takes a press anywhere in a cell as a reason to move the focus to that cell.
  root.addEventListener("mousedown", (event) => event.stopPropagation());
  // Lab looks for this mark on the focused element itself. Running and saving stay with Lab.
  for (const type of ["focusin", "keydown"]) {
    root.addEventListener(
      type,
      (event) => {
        event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForThePage(event));
      },
      true,
    );
  }
  show(first.view);
  element.append(root);
  return () => root.remove();
}
