// Modal dialogs.

import { button, form, heading, iconButton, submit } from "./controls.js";
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** Replaces any dialog that is open. @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  closeDialog();
  const body = h("div", "stack", ...children);
  const top = heading(title, iconButton("close", "Close", closeDialog));
  const dialog = h("dialog", { ariaLabel: title }, top, body);
  dialog.setAttribute("closedby", "any");
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  // Never a button of the body's: a held Enter would press it.
  /** @type {HTMLElement | null} */ (body.querySelector("input:not([hidden])"))?.focus();
  return dialog;
}

export function closeDialog() {
  const dialog = document.querySelector("dialog");
  dialog?.close();
  dialog?.remove();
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
}

/** @param {string} title @param {string} text @param {string} verb @param {() => unknown} action */
export function confirmThat(title, text, verb, action) {
  askFor(title, h("p", {}, text), verb, action, "button danger");
}
