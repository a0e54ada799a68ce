// Making and finding elements.

export const make = (tag, className, textContent = "") =>
  Object.assign(document.createElement(tag), { className, textContent });

export const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

export function button(words, press) {
  const it = Object.assign(make("button", "", words), { type: "button" });
  it.addEventListener("click", press);
  return it;
}

const above = (element, selector) =>
  all(selector).filter((each) => each.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING);

/** The [source, original] of each cell above an element, as JSON. Only a live cell has an original. */
export const cellsAbove = (element) =>
  JSON.stringify(above(element, ".cell").map((cell) => cell.code?.() ?? [cell.querySelector(".cell_input pre")?.textContent ?? ""]));

/** The answers in code above an element, by the names of their exercises, as JSON. */
export const answersAbove = (element) =>
  JSON.stringify(Object.fromEntries(above(element, ".web-exercise").flatMap((each) => (each.code ? [each.code()] : []))));
