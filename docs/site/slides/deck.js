// Sets the formulas, wakes the widgets, fits each slide to the screen, and starts reveal.js.
// This is no module, so that a deck opened as a file still works, with pictures for its widgets.

const LIVE = new URL(document.currentScript.dataset.live, location);
const TEXT_SIZES = [44, 40, 36, 34, 32, 30, 28]; // pixels, on a slide 1280 wide
const all = (selector) => [...document.querySelectorAll(selector)];

function setFormulas() {
  for (const element of all(".math")) {
    const output = element.closest(".notes") ? "mathml" : "htmlAndMathml"; // the speaker view has no KaTeX
    katex.render(element.textContent, element, { displayMode: element.matches("div"), output });
  }
}

/** The largest text that fits. A picture has a least size, and takes what room is left. */
function fitText(body) {
  for (const size of TEXT_SIZES) {
    body.style.fontSize = `${size}px`;
    if (body.scrollHeight <= body.clientHeight && body.scrollWidth <= body.clientWidth) return;
  }
}

async function wakeWidgets() {
  const [{ startWidget }, python] = await Promise.all(
    ["widgets.js", "python.js"].map((name) => import(new URL(name, LIVE))),
  );
  for (const widget of all(".web-widget")) {
    widget.closest(".widget").classList.add("live");
    startWidget(widget);
  }
  Reveal.on("slidechanged", python.warmUp); // so that the class does not wait for it
}

// A key pressed in the speaker window arrives with no target.
const isInWidget = ({ target }) => target?.closest?.(".ll-widget");

/** A widget keeps the keys that it gets, but for Esc and the two that a remote control sends. */
function leaveWidget(event) {
  if (!isInWidget(event)) return;
  const move = { Escape: () => {}, PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
  if (!move) return;
  event.preventDefault();
  event.target.blur();
  move();
}

addEventListener("load", async () => {
  for (const id of ["answer", "widget_keys"]) document.body.style.setProperty(`--${id}`, JSON.stringify(edition.words[id]));
  setFormulas();
  const onlyPictures = /print-pdf|receiver/.test(location.search) || location.protocol === "file:";
  if (!onlyPictures) await wakeWidgets();
  document.body.offsetHeight; // a layout, which starts the formulas' fonts loading
  await document.fonts.ready;
  all(".body").forEach(fitText);
  all(".live").forEach((room) => room.setAttribute("data-prevent-swipe", ""));
  document.querySelector(".reveal").classList.remove("fitting");
  addEventListener("keydown", leaveWidget, true);
  Reveal.on("slidechanged", () => document.activeElement.blur());
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    pdfMaxPagesPerSlide: 1,
    defaultTiming: 60,
    keyboardCondition: (event) => !isInWidget(event),
    plugins: [RevealNotes],
  });
});
