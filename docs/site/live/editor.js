// CodeMirror, set up for Python. It never keeps the Tab key from someone who is passing through.

import * as cm from "./codemirror.js";
import { make } from "./elements.js";
import { say } from "./words.js";

let count = 0;

/** Fill `parent` with an editor. Setting `.value` does not call `edited`, and can be undone. */
export function startEditor(parent, { source, label, edited, submit }) {
  const keys = Object.assign(make("p", "web-keys", say("keys")), { id: `editor-keys-${count++}` });
  let editing = false;
  let setting = false;

  const run = () => (submit(), true);
  const whileEditing = (command) => (view) => editing && command(view);
  parent.replaceChildren();
  const view = new cm.EditorView({
    parent,
    doc: source,
    extensions: [
      cm.pythonLanguage,
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.indentUnit.of("    "),
      cm.keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        { key: "Tab", run: whileEditing(cm.indentMore), shift: whileEditing(cm.indentLess) },
        ...cm.defaultKeymap,
        ...cm.historyKeymap,
      ]),
      cm.EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": keys.id }),
      cm.EditorView.updateListener.of((update) => update.docChanged && !setting && edited()),
    ],
  });
  parent.append(keys);

  view.dom.addEventListener("pointerdown", () => (editing = true));
  view.dom.addEventListener("focusout", () => (editing = false));
  const noteKey = ({ key }) => ["Tab", "Shift"].includes(key) || (editing = key !== "Escape");
  view.dom.addEventListener("keydown", noteKey, true);
  view.dom.addEventListener("keydown", (event) => event.stopPropagation()); // or Sphinx takes "/" for its search

  return {
    focus: () => view.focus(),
    get value() {
      return view.state.doc.toString();
    },
    set value(insert) {
      setting = true;
      if (insert !== this.value) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
      setting = false;
    },
  };
}
