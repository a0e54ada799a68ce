// On a phone, a stored picture stays large enough to read, and scrolls sideways. A button shows it whole.

import { button, make } from "./elements.js";
import { say } from "./words.js";

const SMALLEST = 0.8; // of its own size, at which the smallest letters have about 10 pixels

export async function startPicture(image) {
  await image.decode().catch(() => {});
  if (!image.isConnected) return; // a live widget has taken its place
  const [frame, bar] = [make("div", "web-picture"), make("p", "web-caption web-swipe")];
  const least = Math.round(Math.min(image.naturalWidth, 720) * SMALLEST);
  const toggle = button(say("show_whole"), () => {
    toggle.textContent = say(frame.classList.toggle("web-whole") ? "enlarge" : "show_whole");
  });
  frame.style.setProperty("--least", `${least}px`);
  bar.append(make("span", "", say("scrolls")), " ", toggle);
  image.before(frame, bar);
  frame.append(image);
  new ResizeObserver(([{ contentRect }]) => (bar.hidden = contentRect.width >= least)).observe(frame);
}
