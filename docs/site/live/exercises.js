// An exercise: its controls or its editor, its buttons, and the checker's verdict.

import { startDrafts } from "./drafts.js";
import { startEditor } from "./editor.js";
import { all, answersAbove, cellsAbove, make } from "./elements.js";
import { startForm } from "./forms.js";
import * as python from "./python.js";
import { key, recall, remember } from "./storage.js";
import { say } from "./words.js";

/** The answer as Python. An answer that the form cannot show is shown as code, until Reset. */
function startAnswer(element, handlers) {
  const [code, fieldset] = [".web-code", ".web-form"].map((part) => element.querySelector(part));
  const stub = code.textContent;
  const form = fieldset && startForm(fieldset, { stub, ...handlers });
  let editor;
  return {
    get isCode() {
      return !code.hidden;
    },
    get value() {
      return code.hidden ? form.value : editor.value;
    },
    show(source) {
      source ??= stub;
      code.hidden = Boolean(form?.show(source));
      if (fieldset) fieldset.hidden = !code.hidden;
      if (code.hidden) return;
      editor ??= startEditor(code, { source, label: code.dataset.label, ...handlers });
      editor.value = source;
    },
  };
}

function startHelp(element, button) {
  const [hints, solution] = [all(".web-hint", element), element.querySelector(".web-solution")];
  function reveal(part, shown) {
    part.classList.toggle("web-shown", shown);
    part.tabIndex = -1;
    if (shown) part.focus(); // so that it is scrolled to, and read aloud
  }
  button.hint.addEventListener("click", () => {
    const next = hints.find((hint) => !hint.matches(".web-shown"));
    if (next) reveal(next, true);
    else hints.forEach((hint) => reveal(hint, false));
    button.hint.textContent = say(next === hints.at(-1) ? "hide_hints" : "hint");
  });
  button.solution.addEventListener("click", () => {
    reveal(solution, !solution.matches(".web-shown"));
    button.solution.setAttribute("aria-expanded", solution.matches(".web-shown"));
  });
}

export function startExercise(element) {
  const [verdict, mark] = [".web-verdict", ".web-mark"].map((part) => element.querySelector(part));
  const button = Object.fromEntries(all("[data-does]", element).map((each) => [each.dataset.does, each]));
  const { name } = element.querySelector(".web-code").dataset;
  const answer = startAnswer(element, { edited, submit: check });
  let begun = false;
  let checking = false;
  let judged; // the answer that the verdict is about
  let saved = true;

  const cells = () => (answer.isCode ? cellsAbove(element) : "[]"); // fields cannot use a cell
  const stored = (kind) => recall(kind, name);
  const store = (kind, text) => (saved = remember(kind, name, text));

  function showState() {
    const [kept, confirmed] = [stored("kept"), stored("confirmed") !== null];
    const isKept = answer.value === kept;
    const words = say(confirmed ? "solved" : "unchecked");
    mark.textContent = !saved ? say("unsaved") : isKept && (confirmed || judged !== kept) ? words : "";
    button.restore.hidden = kept === null || isKept;
    button.restore.textContent = say(confirmed ? "restore_solved" : "restore_earlier");
    drafts.show();
    verdict.classList.toggle("web-outdated", "status" in verdict.dataset && answer.value !== judged);
  }

  function save() {
    store("answer", answer.value === blank ? null : answer.value);
    showState();
  }

  function edited() {
    save();
    if (!begun) python.warmCells(cells(), true); // they run while the reader types
    begun = true;
  }

  function write(source) {
    answer.show(source === blank ? null : source);
    save();
  }

  function showWaiting() {
    if (checking && verdict.textContent !== python.activity()) {
      verdict.replaceChildren(make("p", "web-note", python.activity()));
    }
  }

  async function check() {
    if (checking) return;
    const source = answer.value;
    checking = true;
    delete verdict.dataset.status;
    showState();
    showWaiting();
    try {
      const { status, html, printed } = await python.check(name, source, cells(), answersAbove(element));
      verdict.innerHTML = html; // the checker has escaped whatever came from the reader
      if (printed) verdict.prepend(make("pre", "web-printed", printed));
      verdict.dataset.status = status;
      if (status === "passed") ["solved", "kept", "confirmed"].forEach((kind) => store(kind, kind === "kept" ? source : "yes"));
      else if (source === stored("kept")) store("confirmed", null); // something that it uses has changed
    } catch (error) {
      verdict.replaceChildren(make("p", "web-note web-problem", error.message));
      verdict.dataset.status = "stopped";
    }
    [checking, judged] = [false, source];
    showState();
  }

  button.check.addEventListener("click", check);
  button.reset.addEventListener("click", () => drafts.replaceWith(blank));
  button.restore.addEventListener("click", () => {
    drafts.replaceWith(stored("kept"));
    button.check.focus();
  });
  python.events.addEventListener("progress", showWaiting);
  addEventListener("storage", (event) => {
    if (event.key === key("answer", name)) answer.show(stored("answer")); // it was edited in another tab
    showState();
  });
  if (!element.querySelector(".web-form")) element.code = () => [name, answer.value];
  startHelp(element, button);

  answer.show(null);
  const blank = answer.value;
  const drafts = startDrafts(name, { blank, read: () => answer.value, write, offered: () => [stored("kept")] });
  mark.before(drafts.button);
  if (stored("answer") !== null) answer.show(stored("answer"));
  // The first edition noted that an exercise was solved, but not by which answer.
  if (stored("solved") && stored("answer") !== null && stored("kept") === null) store("kept", answer.value);
  showState();
}
