// The link to this page in another language, where the sections have the same ids.

import { all } from "./elements.js";

/** The section that is being read: the last to begin in the top third of the window, or above. */
function place() {
  const begun = all("article section section").filter((each) => each.getBoundingClientRect().top < innerHeight / 3);
  return begun.at(-1)?.id ?? "";
}

export function startSwitch(link) {
  const aim = () => Object.assign(link, { search: location.search, hash: place() });
  for (const event of ["pointerdown", "click"]) link.addEventListener(event, aim); // the first, for a new tab
}
