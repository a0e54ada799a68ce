// Takes a widget's controls through their values, and looks at the widget after each move.
async (root) => {
  const box = (it) => it.getBoundingClientRect();
  const all = (selector, parent = root) => [...parent.querySelectorAll(selector)];
  const visible = (selector, parent) => all(selector, parent).filter((it) => box(it).width);
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const faults = new Set();
  let tallest = 0;

  function lookAtText(svg) {
    const [edge, texts] = [box(svg), visible("text", svg)];
    const boxes = texts.map(box);
    boxes.forEach((a, i) => {
      const words = texts[i].textContent;
      const pixels = parseFloat(getComputedStyle(texts[i]).fontSize) * svg.getScreenCTM().a;
      if (pixels < 9.9) faults.add(`${pixels} pixels: ${words}`);
      const out = [edge.left - a.left, a.right - edge.right, edge.top - a.top, a.bottom - edge.bottom];
      if (Math.max(...out) > 1.5) faults.add(`clipped: ${words}`);
      boxes.slice(0, i).forEach((b, j) => {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 4) faults.add(`${words} on ${texts[j].textContent}`);
      });
    });
  }

  async function after(move) {
    move();
    while (root.ariaBusy === "true")
      await new Promise((done) => root.addEventListener("ll-view", done, { once: true }));
    const tabs = visible(".ll-tabs button");
    for (const tab of tabs.length ? tabs : [undefined]) {
      tab?.click();
      await frame();
      tallest = Math.max(tallest, Math.ceil(box(root).height));
      visible("svg").forEach(lookAtText);
      for (const it of visible(".ll-bar *, .ll-panel, .ll-words *"))
        if (box(it).right > box(root).right) faults.add(`too wide: ${it.textContent}`);
    }
  }

  const press = (selector) => () => root.querySelector(selector).click();
  async function toBothEnds(input, property, last) {
    for (const value of [0, last])
      await after(() => ((input[property] = value), input.dispatchEvent(new Event("input"))));
  }
  await after(press(".ll-reset"));
  for (const i of [0, 3, 5, 8, 14]) if (all(".ll-Click")[i]) await after(() => all(".ll-Click")[i].click());
  for (const radio of all("[type=radio]")) await after(() => radio.click());
  if (all(".ll-Stepper").length)
    // First, Next, Next, Last, Back, Back
    for (const n of [1, 3, 3, 4, 2, 2]) await after(press(`.ll-buttons :nth-child(${n})`));
  for (const list of all("select")) await toBothEnds(list, "selectedIndex", list.length - 1);
  for (const slider of all("[type=range]")) await toBothEnds(slider, "value", slider.max);
  return { tallest, room: root.closest(".jp-WindowedPanel-outer")?.clientHeight, faults: [...faults] };
}
