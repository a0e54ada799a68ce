// Native controls. Each builder takes a `control`, whose `spec` follows the latest view, and the
// store. It returns its element, and `sync()`, which makes it show the state.
// A `store` has the current `state`, and `set(changes)`, which asks Python for a new view.
// Its `words`, in the reader's language, are `WORDS` of `messages.py`.

function indexIn({ spec }, store) {
  const now = store.state[spec.key];
  const isNow = (value) => value === now || (Array.isArray(value) && same(value, now));
  return Math.max(spec.values.findIndex(isNow), 0);
}

const choose = ({ spec }, store, index) =>
  store.set({ ...spec.resets, [spec.key]: spec.values[index] });

function controlFrame({ spec }, kind, readout, ...inputs) {
  const attributes = { class: `ll-control ll-${kind}`, "data-key": spec.key };
  if (kind !== "Menu") Object.assign(attributes, { role: "group", "aria-label": spec.label });
  const caption = make("span", { class: "ll-caption" }, make("span", {}, spec.label), readout);
  return make(kind === "Menu" ? "label" : "div", attributes, caption, ...inputs);
}

/** Show a value, with room for the longest, so that nothing shifts under the pointer. */
function showValue(readout, { spec }, index) {
  const longest = spec.words.reduce((most, words) => Math.max(most, words.length), 0);
  readout.style.setProperty("--ll-letters", longest);
  setText(readout, spec.words[index]);
}

function slider(control, store) {
  const input = make("input", { type: "range", min: 0, "aria-label": control.spec.label });
  const readout = make("b");
  input.addEventListener("input", () => choose(control, store, input.valueAsNumber));
  function sync() {
    input.max = control.spec.values.length - 1;
    input.value = indexIn(control, store);
    input.setAttribute("aria-valuetext", control.spec.words[input.value]);
    showValue(readout, control, input.value);
  }
  return { element: controlFrame(control, "Slider", readout, input), sync };
}

function menu(control, store) {
  const list = make("select", { "aria-label": control.spec.label });
  list.addEventListener("input", () => choose(control, store, list.selectedIndex));
  const option = (words) => ({ element: make("option", {}, words) });
  function sync() {
    reconcile(list, control.spec.words, String, option);
    list.selectedIndex = indexIn(control, store);
  }
  return { element: controlFrame(control, "Menu", "", list), sync };
}

function choice(control, store) {
  const { words } = control.spec;
  if (words.length > 5) return menu(control, store);
  const name = `ll-${Math.random()}`;
  const radios = words.map(() => make("input", { type: "radio", name }));
  radios.forEach((radio, i) => radio.addEventListener("input", () => choose(control, store, i)));
  const labels = radios.map((radio, i) => make("label", {}, radio, words[i]));
  const sync = () => (radios[indexIn(control, store)].checked = true);
  return { element: controlFrame(control, "Choice", "", ...labels), sync };
}

function stepper(control, store) {
  const last = () => control.spec.values.length - 1;
  const moves = [
    [store.words.first, () => 0],
    [store.words.back, () => Math.max(indexIn(control, store) - 1, 0)],
    [store.words.next, () => Math.min(indexIn(control, store) + 1, last())],
    [store.words.last, last],
  ];
  const buttons = moves.map(([words, move]) => {
    const button = make("button", { type: "button" }, words);
    button.addEventListener("click", () => choose(control, store, move()));
    return button;
  });
  const readout = make("b");
  function sync() {
    const index = indexIn(control, store);
    showValue(readout, control, index);
    // A truly disabled button would drop the keyboard's focus.
    moves.forEach(([, move], i) => buttons[i].setAttribute("aria-disabled", move() === index));
  }
  const row = make("span", { class: "ll-buttons" }, ...buttons);
  return { element: controlFrame(control, "Stepper", readout, row), sync };
}

const CONTROLS = { Slider: slider, Choice: choice, Menu: menu, Stepper: stepper };

/** Show controls in `parent`. One whose values change stays in place, and keeps the focus. */
function showControls(parent, specs, store) {
  const identity = ({ kind, key, label, words }) =>
    JSON.stringify([kind, key, label, kind === "Choice" && words.slice(0, 6)]);
  const parts = reconcile(parent, specs, identity, (spec) => {
    const control = { spec };
    return { control, ...CONTROLS[spec.kind](control, store) };
  });
  parts.forEach(({ control }, i) => (control.spec = specs[i]));
  return parts;
}
