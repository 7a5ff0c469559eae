// Short messages over the page. Every refusal that no form shows ends up here.

import { Disconnected, Refusal } from "../../wire/connection.js";
import { icon } from "../art/icons.js";
import { h } from "./dom.js";

const SHOWN_MS = { bad: 6000, good: 4000, notice: 20_000, question: 60_000 };
const MOST = 4;
const tray = /** @type {HTMLElement} */ (document.getElementById("toasts"));

/**
 * Returns a function that takes the message away early.
 * @param {string} text
 * @param {keyof typeof SHOWN_MS} [tone]
 * @param {[label: string, action: () => unknown]} [answer]
 */
export function toast(text, tone = "good", answer) {
  const dismiss = () => element.remove();
  const accept = () => {
    dismiss();
    if (answer) attempt(answer[1]);
  };
  const element = h(
    "div",
    { className: `toast ${tone}`, role: tone === "bad" ? "alert" : "status" },
    h("p", {}, text),
    answer && h("button", { className: "button primary small", onclick: accept }, answer[0]),
    h("button", { className: "bare", ariaLabel: "Dismiss", onclick: dismiss }, icon("close")),
  );
  for (const old of [...tray.children]) if (old.textContent === element.textContent) old.remove();
  if (tray.children.length >= MOST) tray.firstElementChild?.remove();
  tray.append(element);
  setTimeout(dismiss, SHOWN_MS[tone]);
  return dismiss;
}

/** Takes away all but the questions, which are still to be answered. */
export function clearToasts() {
  for (const old of tray.querySelectorAll(".toast:not(.question)")) old.remove();
}

/** What to tell the user of a failure. One that is no refusal also goes to the console. @param {unknown} error */
export function sentenceFor(error) {
  if (error instanceof Refusal || error instanceof Disconnected) return error.sentence;
  reportError(error);
  return "Something went wrong. Reloading the page may help.";
}

/** Runs an action, and shows in words why it failed. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(sentenceFor(error), "bad");
  }
}
