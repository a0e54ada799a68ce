// Handles are HTML laid over the picture, so their grips stay finger-sized however it is scaled.
// Each builder takes a `handle`, whose `spec` and `size` follow the latest view, and the store.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CORNERS = { nw: [0, 1], ne: [2, 1], sw: [0, 3], se: [2, 3] };
const DEGREE = Math.PI / 180;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const tidy = (values) => values.map((value) => Number(value.toFixed(9)));

/** The units that a handle's value is in: its chart's, or else the panel's own. */
function unitsOf({ spec, size }) {
  const { area, x, y } = spec.on ?? { area: [0, 0, ...size], x: [0, size[0]], y: [size[1], 0] };
  const scale = [(area[2] - area[0]) / (x[1] - x[0]), (area[1] - area[3]) / (y[1] - y[0])];
  return {
    scale,
    low: [Math.min(...x), Math.min(...y)],
    high: [Math.max(...x), Math.max(...y)],
    toPanel: (u, v) => [area[0] + (u - x[0]) * scale[0], area[3] + (v - y[0]) * scale[1]],
    fromPanel: (u, v) => [x[0] + (u - area[0]) / scale[0], y[0] + (v - area[3]) / scale[1]],
    snap: (value) => Math.round(value / spec.step) * spec.step,
  };
}

function cover(element, [x1, y1, x2, y2], [width, height]) {
  element.style.left = `${(100 * Math.min(x1, x2)) / width}%`;
  element.style.top = `${(100 * Math.min(y1, y2)) / height}%`;
  element.style.width = `${(100 * Math.abs(x2 - x1)) / width}%`;
  element.style.height = `${(100 * Math.abs(y2 - y1)) / height}%`;
  // Smaller things lie on top, so that a box inside another can still be reached.
  const share = Math.abs((x2 - x1) * (y2 - y1)) / (width * height);
  element.style.setProperty("--ll-layer", Math.round(1000 * (1 - Math.sqrt(Math.min(share, 1)))));
}

/** Follow one pointer. `begin(point, target)` returns what to do with each later point. */
function onDrag(element, handle, begin) {
  let pointer, follow;
  function where(event) {
    const frame = element.closest(".ll-panel").getBoundingClientRect();
    const zoom = handle.size[0] / frame.width;
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
    return unitsOf(handle).fromPanel(x * zoom, y * zoom);
  }
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || follow) return;
    event.preventDefault();
    element.focus({ preventScroll: true, focusVisible: false });
    element.setPointerCapture((pointer = event.pointerId));
    element.classList.add("ll-held");
    follow = begin(where(event), event.target);
  });
  // Where a browser has raw updates, they arrive without waiting for the next frame.
  for (const type of ["pointerrawupdate", "pointermove"]) {
    element.addEventListener(type, (e) => e.pointerId === pointer && follow?.(where(e)));
  }
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
    element.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      follow = undefined;
      element.classList.remove("ll-held");
    });
  }
}

function isForThePage({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return Boolean(ctrlKey || metaKey || altKey || (shiftKey && key === "Enter"));
}

/** `act(event)` returns whether it used the key. */
function onKey(element, act) {
  element.addEventListener("keydown", (event) => {
    if (isForThePage(event) || !act(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

/**
 * What points and boxes share. `change(value, grip, shift, point)` gives the value after a grip
 * (undefined for the body) has moved by `shift` to `point`. Shift + arrows act as `sizeGrip`.
 */
function dragged(handle, store, { grips = [], sizeGrip, change, place }) {
  const element = make("div", { tabindex: 0, role: "application" });
  element.append(make("div", { class: "ll-body" }));
  element.append(...grips.map((grip) => make("div", { class: "ll-grip", "data-grip": grip })));
  const value = () => store.state[handle.spec.key];
  const set = (next) => store.set({ [handle.spec.key]: tidy(next) });

  onDrag(element, handle, (start, target) => {
    const first = value();
    return (point) => {
      const shift = point.map((at, axis) => unitsOf(handle).snap(at - start[axis]));
      set(change(first, target.dataset.grip, shift, point));
    };
  });
  onKey(element, (event) => {
    if (!ARROWS[event.key]) return false;
    const { scale, snap } = unitsOf(handle);
    const shift = ARROWS[event.key].map((way, axis) => {
      const stride = event.repeat ? snap(6 / Math.abs(scale[axis])) : 0; // a held key hurries
      return way * Math.sign(scale[axis]) * Math.max(stride, handle.spec.step);
    });
    set(change(value(), event.shiftKey ? sizeGrip : undefined, shift));
    return true;
  });
  function sync() {
    element.style.color = paint(handle.spec.colour);
    const numbers = value().map((number) => Number(number.toFixed(2)));
    element.setAttribute("aria-label", `${handle.spec.label}: ${numbers.join(", ")}`);
    place(element, value(), unitsOf(handle));
  }
  return { element, sync, value, set };
}

function movePoint(handle, point, shift) {
  const { low, high } = unitsOf(handle);
  return shift.map((by, axis) => clamp(point[axis] + by, low[axis], high[axis]));
}

function dragPoint(handle, store) {
  return dragged(handle, store, {
    change: (point, _, shift) => movePoint(handle, point, shift),
    place(element, point, { toPanel }) {
      cover(element, [...toPanel(...point), ...toPanel(...point)], handle.size);
    },
  });
}

function dragBox(handle, store) {
  return dragged(handle, store, {
    grips: Object.keys(CORNERS),
    sizeGrip: "se",
    change(box, grip, shift) {
      const { low, high, scale } = unitsOf(handle);
      const next = [...box];
      shift.forEach((by, axis) => {
        const [start, end] = [box[axis], box[axis + 2]];
        if (!grip) {
          by = clamp(by, low[axis] - start, high[axis] - end);
          [next[axis], next[axis + 2]] = [start + by, end + by];
        } else if (CORNERS[grip][axis] < 2 === scale[axis] > 0) {
          next[axis] = Math.max(Math.min(start + by, end - handle.spec.step), low[axis]);
        } else {
          next[axis + 2] = clamp(end + by, start + handle.spec.step, high[axis]);
        }
      });
      return next;
    },
    place(element, [left, top, right, bottom], { toPanel }) {
      cover(element, [...toPanel(left, top), ...toPanel(right, bottom)], handle.size);
    },
  });
}

function turnBox(handle, store) {
  const wholeDegrees = (yaw) => (180 - ((900 - Math.round(yaw / DEGREE)) % 360)) * DEGREE;
  const box = dragged(handle, store, {
    grips: ["turn", ...Object.keys(CORNERS)],
    sizeGrip: "keys",
    change([x, y, length, width, yaw], grip, shift, point) {
      const { snap, low, high, scale } = unitsOf(handle);
      if (!grip) return [...movePoint(handle, [x, y], shift), length, width, yaw];
      if (grip === "turn") {
        return [x, y, length, width, wholeDegrees(Math.atan2(point[1] - y, point[0] - x))];
      }
      let growth = [shift[0], -shift[1] * Math.sign(scale[1])];
      if (grip !== "keys") {
        const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
        const local = [shift[0] * cos + shift[1] * sin, shift[1] * cos - shift[0] * sin];
        const outwards = CORNERS[grip].map((side, axis) => (side < 2 === scale[axis] > 0 ? -1 : 1));
        growth = local.map((by, axis) => snap(2 * by * outwards[axis]));
      }
      const fit = (side) => clamp(side, handle.spec.step, high[0] - low[0]);
      return [x, y, fit(length + growth[0]), fit(width + growth[1]), yaw];
    },
    place(element, [x, y, length, width, yaw], { toPanel, scale }) {
      const [start, end] = [-0.5, 0.5].map((half) => toPanel(x + half * length, y + half * width));
      cover(element, [...start, ...end], handle.size);
      element.style.rotate = `${yaw * Math.sign(scale[1])}rad`;
    },
  });
  onKey(box.element, (event) => {
    if (event.key.toLowerCase() !== "r") return false;
    const yaw = box.value()[4] + (event.shiftKey ? -5 : 5) * DEGREE;
    box.set([...box.value().slice(0, 4), wholeDegrees(yaw)]);
    return true;
  });
  return box;
}

function paintCells(handle, store) {
  const cursor = make("div", { class: "ll-cursor" });
  const element = make("div", { tabindex: 0, role: "application" }, cursor);
  let at = [0, 0];
  const cell = () => at[1] * handle.spec.columns + at[0];
  const isPainted = () => store.state[handle.spec.key].includes(cell());

  function goTo(column, row) {
    const { columns, rows } = handle.spec;
    at = [clamp(Math.floor(column), 0, columns - 1), clamp(Math.floor(row), 0, rows - 1)];
    sync();
  }
  function goToPoint(x, y) {
    const { box, columns, rows } = handle.spec;
    goTo((columns * (x - box[0])) / (box[2] - box[0]), (rows * (y - box[1])) / (box[3] - box[1]));
  }
  function mark(painted) {
    const cells = new Set(store.state[handle.spec.key]);
    if (painted) cells.add(cell());
    else cells.delete(cell());
    store.set({ [handle.spec.key]: [...cells].sort((a, b) => a - b) });
  }
  function sync() {
    const { box, columns, rows, label } = handle.spec;
    cover(element, box, handle.size);
    cover(cursor, [...at, at[0] + 1, at[1] + 1], [columns, rows]);
    const values = { label, column: at[0] + 1, row: at[1] + 1 };
    const words = store.words[isPainted() ? "painted" : "empty"];
    element.setAttribute("aria-label", words.replace(/{(\w+)}/g, (_, name) => values[name]));
  }

  onDrag(element, handle, (last) => {
    goToPoint(...last);
    const painting = !isPainted();
    mark(painting);
    return ([x, y]) => {
      // A quick stroke jumps over cells, so walk along it.
      const n = Math.ceil(Math.hypot(x - last[0], y - last[1]) / 8);
      for (let i = 1; i <= n; i++) {
        goToPoint(last[0] + ((x - last[0]) * i) / n, last[1] + ((y - last[1]) * i) / n);
        mark(painting);
      }
      last = [x, y];
    };
  });
  onKey(element, ({ key }) => {
    if (ARROWS[key]) goTo(at[0] + ARROWS[key][0], at[1] + ARROWS[key][1]);
    else if (key === " " || key === "Enter") mark(!isPainted());
    else return false;
    return true;
  });
  return { element, sync };
}

function click(handle, store) {
  const element = make("button", { type: "button" });
  element.addEventListener("click", () => store.set(handle.spec.sets));
  function sync() {
    const { box, label, sets } = handle.spec;
    const chosen = Object.keys(sets).every((key) => same(sets[key], store.state[key]));
    setAttributes(element, { "aria-label": label, "aria-pressed": chosen, title: label });
    cover(element, box, handle.size);
  }
  return { element, sync };
}

const HANDLES = {
  DragPoint: dragPoint,
  DragBox: dragBox,
  TurnBox: turnBox,
  PaintCells: paintCells,
  Click: click,
};
