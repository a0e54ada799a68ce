// Chapter 0's table of exercises: which are solved in this browser, and which comes next.

import { recall } from "./storage.js";
import { say } from "./words.js";

export function startProgress(element) {
  const links = [...element.querySelectorAll("td a")];

  function show() {
    const left = links.filter((link) => !link.classList.toggle("web-solved", recall("solved", link.dataset.name) !== null));
    const count = say("progress", { solved: links.length - left.length, total: links.length });
    element.querySelector("p").replaceChildren(count, " ", left.length ? nextLink(left[0]) : say("all_solved"));
  }
  addEventListener("storage", show);
  addEventListener("pageshow", show);
  show();
}

function nextLink({ href, textContent, title }) {
  return Object.assign(document.createElement("a"), { href, textContent: say("next_exercise", { number: textContent, title }) });
}
