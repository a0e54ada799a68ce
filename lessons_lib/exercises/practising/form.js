// Python writes the form, and this sends it each press of a button.

const PATIENCE = 2000; // milliseconds without an answer, after which a notebook says so

/**
 * Make the forms inside `element` call `send(json)`. Returns `show(html)`, for Python's answer.
 * `question` is asked before a new test replaces one that is under way.
 */
export function mount(element, send, question) {
  let waiting = false;
  let hadFocus = false;
  element.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter for itself
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    if (waiting) return; // A double click must not skip a question.
    const endsTest = event.submitter?.value === "again" && element.querySelector('[value="check"]');
    if (endsTest && !confirm(question)) return;
    waiting = hadFocus = true;
    const boxes = [...element.querySelectorAll("input")];
    const typed = Object.fromEntries(boxes.map((box) => [box.name, box.value]));
    send(JSON.stringify({ action: event.submitter?.value ?? "check", typed }));
  });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey || event.ctrlKey) return;
    event.preventDefault();
    if (event.target.matches("a, button")) return event.target.click();
    const others = [...element.querySelectorAll("input")].filter((box) => box !== event.target);
    const empty = others.find((box) => !box.value);
    if (empty) empty.focus();
    else element.querySelector("button").click();
  });
  element.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.matches("button")) event.preventDefault();
  });
  return function show(html) {
    element.innerHTML = html;
    const open = [...element.querySelectorAll("input:enabled")];
    const next = open.find((box) => !box.value) ?? open[0] ?? element.querySelector("a, button");
    if (hadFocus) next?.focus();
    waiting = hadFocus = false;
  };
}

export default {
  render({ model, el }) {
    let timer;
    const warn = () => {
      const note = { className: "ll-silent", role: "alert", textContent: model.get("shown").silent };
      el.firstChild.append(Object.assign(document.createElement("p"), note));
    };
    const send = (request) => {
      timer = setTimeout(warn, PATIENCE);
      model.send(request);
    };
    const show = mount(el, send, model.get("shown").ask);
    const update = () => {
      clearTimeout(timer);
      show(model.get("shown").html);
    };
    el.addEventListener("click", (event) => { // host.py says why a link has a twin
      if (!event.target.matches("a")) return;
      event.preventDefault();
      const twins = [...el.closest(".widget-vbox").lastChild.querySelectorAll("a")];
      twins.find((twin) => twin.textContent === event.target.textContent)?.click();
    });
    model.on("change:shown", update);
    update();
  },
};
