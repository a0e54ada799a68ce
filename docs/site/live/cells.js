// A chapter's cell that needs only NumPy. It looks like any other until the reader edits it.

import { startDrafts } from "./drafts.js";
import { startEditor } from "./editor.js";
import { button, cellsAbove, make } from "./elements.js";
import * as python from "./python.js";
import { recall, remember } from "./storage.js";
import { say } from "./words.js";

export function startCell(cell) {
  const [input, stored] = [".cell_input", ".cell_output"].map((part) => cell.querySelector(part));
  const original = input.querySelector("pre").textContent.trimEnd();
  const english = cell.nextElementSibling?.dataset.english ?? original; // the same in every language
  const name = `${location.pathname.split("/").at(-1).replace(/\.html$/, "")}:${english}`;
  const [code, buttons, output, mark] = ["code", "buttons", "output", "mark"].map((part) => make("div", `web-${part}`));
  const edit = Object.assign(button(say("edit"), begin), { className: "web-edit" });
  const drafts = startDrafts(name, { blank: original, read: () => editor.value, write });
  let editor, ran;
  let running = false;

  function begin() {
    open(original).focus();
    python.warmCells(cellsAbove(cell), false);
  }

  function showAge() {
    const isOld = editor.value !== (ran ?? original);
    for (const each of [output, stored]) each?.classList.toggle("web-outdated", isOld && each.hasChildNodes());
    drafts.show();
  }

  function edited() {
    mark.textContent = remember("cell", name, editor.value === original ? null : editor.value) ? "" : say("unsaved");
    showAge();
    python.warmUp();
  }

  const showWaiting = () => running && output.replaceChildren(make("p", "web-note", python.activity()));

  async function run() {
    if (running) return;
    [running, ran, output.ariaBusy] = [true, editor.value, true];
    if (stored) stored.hidden = true;
    showAge();
    showWaiting();
    try {
      const { printed, text, html, error } = await python.runCell(ran, cellsAbove(cell));
      const parts = [printed && make("pre", "", printed), text && !html && make("pre", "", text)];
      if (html) parts.push(Object.assign(make("div", "web-table"), { innerHTML: html })); // only the library's own
      if (error) parts.push(make("pre", "web-note web-problem", error));
      output.replaceChildren(...parts.filter(Boolean));
      if (!output.hasChildNodes()) output.append(make("p", "web-quiet", say("no_output")));
    } catch (error) {
      output.replaceChildren(make("p", "web-note web-problem", error.message));
    }
    running = output.ariaBusy = false;
    showAge();
  }

  function write(source) {
    editor.value = source;
    if (source === original && !running) {
      ran = undefined;
      output.replaceChildren();
      if (stored) stored.hidden = false;
    }
    edited();
  }

  function open(source) {
    input.hidden = true;
    input.after(code, buttons, output);
    editor = startEditor(code, { source, label: say("cell_label"), edited, submit: run });
    showAge();
    return editor;
  }

  output.role = "status";
  const reset = button(say("reset"), () => drafts.replaceWith(original));
  buttons.append(Object.assign(button(say("run"), run), { className: "web-main" }), reset, drafts.button, mark);
  input.append(edit);
  python.events.addEventListener("progress", showWaiting);
  cell.code = () => [editor?.value ?? original, original];
  if (recall("cell", name) !== null) open(recall("cell", name));
}
