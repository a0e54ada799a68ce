// The page's one Python. It starts when it is first asked for, and is replaced if it hangs or fails.

import settings from "./settings.js";
import { say } from "./words.js";

const TIME_LIMITS = { prepare: 90, check: 10, run_cell: 30 }; // seconds, for a reader's code

let worker; // undefined until it is needed
let ready = false;
let mayWarmUp = true;
let loaded = 0;
let doing; // the function of the bridge that was called last
let waiting; // the {resolve, reject} of the one thing that the worker is doing
let queue = Promise.resolve();

/** Fires "progress" whenever `activity()` may have changed. */
export const events = new EventTarget();

export const isReady = () => ready;

/** What Python is doing, in words, for a reader who is waiting for it. */
export function activity() {
  if (ready) return say(doing === "prepare" ? "preparing" : "working");
  const percent = Math.round((100 * loaded) / (settings.bytes - settings.scripts)); // which are imported, unseen
  return percent < 100 ? say("loading", { percent, megabytes: Math.round(settings.bytes / 1e6) }) : say("starting");
}

function stop(message) {
  worker?.terminate();
  [worker, ready, loaded] = [undefined, false, 0];
  waiting.reject(new Error(message));
}

function fail(reason) {
  stop(ready ? say("stopped", { reason }) : say("not_loaded"));
  console.warn(reason);
}

const reply = () => new Promise((resolve, reject) => (waiting = { resolve, reject }));

async function launch() {
  const mine = (worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: edition.language }));
  mine.onerror = (event) => worker === mine && fail(event.message ?? "The worker did not start.");
  mine.onmessage = ({ data }) => {
    if (worker !== mine) return;
    if ("failure" in data) fail(data.failure);
    else if ("answer" in data) waiting.resolve(data.answer);
    else loaded = data.loaded;
    events.dispatchEvent(new Event("progress"));
  };
  await reply();
  ready = mayWarmUp = true;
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
  [doing] = message;
  events.dispatchEvent(new Event("progress"));
  return reply();
}

/** Do something ahead of need. If that fails, it is left to the next real call to try again. */
function ahead(job) {
  queue = queue
    .then(async () => {
      if (!mayWarmUp) return;
      if (!worker) await launch();
      await job();
    })
    .catch(() => (mayWarmUp = false));
}

export const warmUp = () => ahead(() => {});
export const warmWidget = (call) => ahead(() => send("first_view", call));
export const warmCells = (cells, forAnAnswer) => ahead(() => timed("prepare", cells, forAnAnswer));

/** Call a function of the bridge. */
export const call = (...message) => enqueue(() => send(...message));

/** Send a call that runs a reader's code. Ending the worker stops any loop, even one inside C. */
async function timed(name, ...args) {
  const seconds = TIME_LIMITS[name];
  const timer = setTimeout(() => stop(say("endless", { seconds })), seconds * 1000);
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
