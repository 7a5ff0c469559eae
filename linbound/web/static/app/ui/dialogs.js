// Modal dialogs.

import { button, form, heading, iconButton, submit } from "./controls.js";
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 40;

let lastClick = { x: 0, y: 0, timeStamp: -Infinity };
addEventListener("click", (event) => (lastClick = event.detail ? event : lastClick), true);

/**
 * Replaces any dialog that is open, but for one of the class `stays`, which it covers.
 * @param {string} title @param {Child[]} children
 */
export function openDialog(title, ...children) {
  dismiss(document.querySelectorAll("dialog:not(.stays)"));
  const body = h("div", "stack", ...children);
  const top = heading(title, iconButton("close", "Close", closeDialog));
  const dialog = h("dialog", { ariaLabel: title }, top, body);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  ignoreSecondTap(dialog);
  // Never a button of the body's: a held Enter would press it.
  /** @type {HTMLElement | null} */ (body.querySelector("input:not([hidden])"))?.focus();
  return dialog;
}

/**
 * The second half of a double tap neither presses what has come up under the finger, nor closes it.
 * @param {HTMLDialogElement} dialog
 */
function ignoreSecondTap(dialog) {
  const { x, y, timeStamp } = lastClick;
  const underFinger = [...dialog.querySelectorAll("button")].filter((each) => {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    return Math.max(left - x, x - right, top - y, y - bottom) < FINGER_PX;
  });
  for (const each of underFinger) each.style.pointerEvents = "none";
  const arm = () => {
    for (const each of underFinger) each.style.pointerEvents = "";
    dialog.setAttribute("closedby", "any");
  };
  setTimeout(arm, Math.max(0, timeStamp + DOUBLE_TAP_MS - performance.now()));
}

/** Closes the uppermost. */
export function closeDialog() {
  dismiss([...document.querySelectorAll("dialog")].slice(-1));
}

export function closeAllDialogs() {
  dismiss(document.querySelectorAll("dialog"));
}

/** @param {Iterable<HTMLDialogElement>} dialogs */
function dismiss(dialogs) {
  for (const dialog of dialogs) {
    dialog.close();
    dialog.remove();
  }
}

/**
 * A form in a dialog, which stays open if the action is refused.
 * @param {string} title @param {Child} fields @param {string} verb
 * @param {(values: Record<string, string>) => unknown} action
 */
export function askFor(title, fields, verb, action, className = "button primary") {
  const act = async (/** @type {Record<string, string>} */ values) => {
    await action(values);
    dialog.close();
  };
  const buttons = h("div", "actions", button("Cancel", closeDialog), submit(verb, className));
  const dialog = openDialog(title, form("stack", act, fields, buttons));
  return dialog;
}

/** @param {string} title @param {string} text @param {string} verb @param {() => unknown} action */
export function confirmThat(title, text, verb, action) {
  askFor(title, h("p", {}, text), verb, action, "button danger");
}
