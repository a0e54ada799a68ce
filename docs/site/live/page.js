// Wakes whatever is live on this page, and starts Python when the reader comes near any of it.

import { all } from "./elements.js";
import { startPicture } from "./pictures.js";
import { startPractice } from "./practice.js";
import { startProgress } from "./progress.js";
import * as python from "./python.js";
import { searchChinese, tidyExcerpts } from "./search.js";
import { startSwitch } from "./switch.js";
import { startWidget } from "./widgets.js";
import { say } from "./words.js";

function warmUpFor(entries, observer) {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    observer.unobserve(target);
    if (target.matches(".web-widget")) python.warmWidget(target.dataset.call);
    else python.warmCells("[]", true);
  }
}

if (typeof Search !== "undefined") [searchChinese, tidyExcerpts].forEach((improve) => improve(Search));
document.documentElement.style.setProperty("--web-outdated", JSON.stringify(say("outdated")));
all(".web-switch[data-same-page]").forEach(startSwitch);
all(".web-widget").forEach(startWidget);
all(".web-progress").forEach(startProgress);
all(".web-practice").forEach(startPractice);
all("article img").forEach(startPicture);
if (all(".web-exercise, .cell.tag_live").length) {
  // Only these need the editor, which is large.
  const [{ startCell }, { startExercise }] = await Promise.all([import("./cells.js"), import("./exercises.js")]);
  all(".cell.tag_live").forEach(startCell);
  all(".web-exercise").forEach(startExercise);
}
if (!navigator.connection?.saveData) {
  const near = new IntersectionObserver(warmUpFor, { rootMargin: "150% 0px" }); // of the window's height
  all(".web-widget, .web-exercise, .web-practice").forEach((element) => near.observe(element));
}
document.documentElement.classList.add("web-awake");
