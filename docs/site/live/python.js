// The page's one Python. It starts on first use, and is replaced if it hangs or fails.

import settings from "./settings.js";

const TIME_LIMITS = { prepare: 90, check: 10, run_cell: 30 }; // seconds, for a reader's code
const SIZE = `${Math.round(settings.bytes / 1e6)} MB`;

let worker; // undefined until it is needed
let ready = false;
let mayWarmUp = true;
let loaded = 0;
let waiting; // the {resolve, reject} of the one thing that the worker is doing
let queue = Promise.resolve();

/** Fires "progress" whenever `activity()` may have changed. */
export const events = new EventTarget();

export const isReady = () => ready;

/** What Python is doing, in words, for a reader who is waiting for it. */
export function activity() {
  if (ready) return "Python is working…";
  const share = Math.round((100 * loaded) / settings.bytes);
  // The two scripts that the worker imports are not counted, and are under a tenth of the whole.
  const stage = share < 90 ? `${share} %` : "starting";
  return `Loading Python (${SIZE}, which your browser then keeps): ${stage}…`;
}

function stop(message) {
  worker?.terminate();
  [worker, ready, loaded] = [undefined, false, 0];
  waiting.reject(new Error(message));
}

function fail(reason) {
  const advice = "Check your connection, and try again.";
  stop(ready ? `Python stopped, and will start again. ${reason}` : `Python could not be loaded. ${advice}`);
  console.warn(reason);
}

const reply = () => new Promise((resolve, reject) => (waiting = { resolve, reject }));

async function launch() {
  const mine = (worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
  mine.onerror = (event) => worker === mine && fail(event.message ?? "The worker did not start.");
  mine.onmessage = ({ data }) => {
    if (worker !== mine) return;
    if ("failure" in data) fail(data.failure);
    else if ("answer" in data) waiting.resolve(data.answer);
    else loaded = data.loaded;
    events.dispatchEvent(new Event("progress"));
  };
  await reply();
  ready = true;
  events.dispatchEvent(new Event("progress"));
}

function enqueue(job) {
  const result = queue.then(async () => {
    if (!worker) await launch();
    return job();
  });
  queue = result.catch(() => {});
  return result;
}

function send(...message) {
  worker.postMessage(message);
  return reply();
}

/** Start Python ahead of need. If that fails, it is left to the next real call to try again. */
export function warmUp() {
  if (worker || !mayWarmUp) return;
  mayWarmUp = false;
  enqueue(() => (mayWarmUp = true)).catch(() => {});
}

/** Call a function of the bridge. */
export const call = (...message) => enqueue(() => send(...message));

/** Send a call that runs a reader's code. Ending the worker stops any loop, even one inside C. */
async function timed(name, ...args) {
  const seconds = TIME_LIMITS[name];
  const endless = `Your code was still running after ${seconds} seconds, so it was stopped. Is there an endless loop, here or in something above that it uses?`;
  const timer = setTimeout(() => stop(endless), seconds * 1000);
  try {
    return await send(name, ...args);
  } finally {
    clearTimeout(timer);
  }
}

export const runCell = (source, cells) =>
  enqueue(async () => {
    await timed("prepare", cells, false);
    return JSON.parse(await timed("run_cell", source, cells));
  });

export const check = (name, source, cells, answers) =>
  enqueue(async () => {
    await timed("prepare", cells, true);
    return JSON.parse(await timed("check", name, source, cells, answers));
  });
