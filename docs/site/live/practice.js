// Practice, or a self-test. Python writes the form, and this browser keeps the history.

import { button, make } from "./elements.js";
import { mount } from "./form.js";
import * as python from "./python.js";
import { recall, remember } from "./storage.js";
import { say } from "./words.js";

const EMPTY = { version: 1, answers: [] };

/** The stored history, or null if something else is there, which is then left as it is. */
function readHistory() {
  try {
    const history = JSON.parse(recall("practice", "history")) ?? EMPTY;
    const isAnswer = (each) => each.map((part) => typeof part).join() === "string,boolean";
    return history.version === 1 && history.answers.every(isAnswer) ? history : null;
  } catch {
    return null;
  }
}

/** Add to the history as it is now, which another tab may have changed. */
function record(answers, tests) {
  const history = readHistory();
  if (!history) return false;
  const longer = { ...history, answers: [...history.answers, ...answers] };
  if (answers.length) longer.tests = { ...history.tests, ...tests };
  return remember("practice", "history", JSON.stringify(longer));
}

export function startPractice(element) {
  const [form, note, bar] = [make("div", ""), make("p", "web-note"), make("div", "web-buttons web-fields")];
  const chapters = element.querySelector("input");
  const isTest = element.dataset.sitting?.startsWith("ll.self_test");
  const isKept = isTest && Object.keys(readHistory()?.tests ?? {}).length;
  const start = Object.assign(button(say(isKept ? "last_test" : "start"), begin), { className: "web-main" });
  const show = mount(form, ask, say("give_up_test"));
  let sitting;
  let waiting = false;

  const showWaiting = () => waiting && !python.isReady() && (note.textContent = python.activity());

  async function ask(request) {
    const { call, seed, history, requests } = sitting;
    waiting = true;
    showWaiting();
    try {
      const reply = await python.call("practise", call, seed, history, JSON.stringify([...requests, request]), edition.address);
      const { html, answers, tests, error } = JSON.parse(reply);
      if (error) throw new Error(error);
      requests.push(request);
      note.textContent = record(answers.slice(sitting.recorded), tests) ? "" : say("history_unsaved");
      sitting.recorded = answers.length;
      show(html);
      if (isTest) bar.remove(); // Its form has a button for a new test.
      Object.assign(start, { textContent: say("start_again"), className: "" });
    } catch (error) {
      note.textContent = error.message;
      show(requests.length ? form.innerHTML : "");
    }
    waiting = false;
  }

  async function begin() {
    if (waiting) return;
    const call = chapters ? `ll.practice(${JSON.stringify(chapters.value)})` : element.dataset.sitting;
    const history = JSON.stringify(readHistory() ?? EMPTY);
    sitting = { call, history, seed: Math.random().toString(36).slice(2), requests: [], recorded: 0 };
    await ask("{}");
    form.querySelector("input")?.focus();
  }

  if (chapters) {
    chapters.value = new URLSearchParams(location.search).get("chapters") ?? chapters.value;
    chapters.addEventListener("keydown", (event) => event.key === "Enter" && begin());
    bar.append(chapters.parentElement);
  }
  note.role = "status";
  bar.append(start);
  element.replaceChildren(bar, note, form);
  python.events.addEventListener("progress", showWaiting);
}
