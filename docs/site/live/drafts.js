// Whatever a button takes out of an editor or a form is kept, and another button brings it back.

import { button } from "./elements.js";
import { recall, remember } from "./storage.js";
import { say } from "./words.js";

/** `read()` is the text now, and `write(text)` replaces it. `offered()` lists what other buttons give. */
export function startDrafts(name, { blank, read, write, offered = () => [] }) {
  let unsaved; // the drafts, if the browser would not store them

  function drafts() {
    const undo = recall("undo", name); // the one draft that the second edition kept
    try {
      return unsaved ?? [...JSON.parse(recall("drafts", name))];
    } catch {
      return undo === null ? [] : [undo];
    }
  }
  const others = () => drafts().filter((text) => ![read(), ...offered()].includes(text));

  function swap(text, toKeep) {
    const kept = [...new Set(toKeep)].filter((each) => each !== blank);
    unsaved = remember("drafts", name, JSON.stringify(kept)) ? undefined : kept;
    write(text);
  }

  // The newest comes first. What it replaces goes last, so that more presses reach every draft.
  const bringBack = button("", () => {
    const [text] = others();
    swap(text, [...drafts().filter((each) => each !== text), read()]);
    if (bringBack.hidden) bringBack.parentElement.querySelector("button").focus();
  });
  return {
    button: bringBack,
    replaceWith: (text) => swap(text, [read(), ...drafts()]),
    show() {
      const count = others().length;
      bringBack.hidden = !count;
      bringBack.textContent = say(count > 1 ? "drafts" : "draft", { count });
    },
  };
}
