// Buttons, fields, forms and the other parts that every screen uses.

import { icon } from "../art/icons.js";
import { h } from "./dom.js";
import { attempt, sentenceFor } from "./toasts.js";
import { figure } from "./words.js";

/** @import { IconName } from "../art/icons.js" */
/** @import { Child } from "./dom.js" */

/**
 * A button whose action's refusal is shown. It ignores presses until the action has ended.
 * @param {Child} label @param {() => unknown} action
 * @param {string | Partial<HTMLButtonElement>} [properties]
 */
export function button(label, action, properties = "button") {
  const element = h("button", properties, label);
  element.type = "button";
  element.onclick = () => whileBusy(element, () => attempt(action));
  return element;
}

/** @param {IconName} name @param {string} label @param {() => unknown} action */
export function iconButton(name, label, action) {
  return button(icon(name), action, { className: "bare", ariaLabel: label, title: label });
}

/**
 * A button that is one of a set.
 * @param {Child} label @param {boolean} chosen @param {() => unknown} action
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function choice(label, chosen, action, properties = { className: "tile" }) {
  return button(label, action, { ...properties, ariaPressed: String(chosen) });
}

/**
 * @param {string} name @param {Record<string, string>} labels By value.
 * @param {string} current @param {(value: string) => unknown} choose
 */
export function tabs(name, labels, current, choose) {
  const options = Object.entries(labels).map(([value, label]) =>
    choice(label, value === current, () => choose(value), {}),
  );
  return h("div", { className: "tabs", role: "group", ariaLabel: name }, options);
}

/**
 * Goes back to `current` if the choice is refused.
 * @param {string} name @param {Record<string, string>} labels By value.
 * @param {string} current @param {(value: string) => unknown} choose
 */
export function select(name, labels, current, choose) {
  const all = Object.hasOwn(labels, current) ? labels : { ...labels, [current]: current };
  const options = Object.entries(all).map(([value, label]) => h("option", { value }, label));
  const element = h("select", { ariaLabel: name, value: current }, options);
  element.onchange = async () => {
    await attempt(() => choose(element.value));
    element.value = current;
  };
  return element;
}

/** @param {string} label @param {string} name @param {Partial<HTMLInputElement>} [properties] */
export function field(label, name, properties) {
  const plain = { autocapitalize: "off", spellcheck: false, required: true };
  const input = h("input", { name, autocomplete: "off", ...plain, ...properties });
  return h("label", "field", h("span", {}, label), input);
}

/**
 * A form's field that is chosen from a list.
 * @param {string} label @param {string} name @param {Record<string, string | number>} values By label.
 * @param {string | number} [chosen]
 */
export function picker(label, name, values, chosen) {
  const options = Object.entries(values).map(([text, value]) =>
    h("option", { value: String(value), defaultSelected: value === chosen }, text),
  );
  return h(
    "label",
    "field",
    h("span", {}, label),
    h("select", { name, ariaLabel: label }, options),
  );
}

/** @param {Child} label @param {string} [className] @param {string} [value] */
export function submit(label, className = "button primary", value = "") {
  return h("button", { className, value, name: "submitter" }, label);
}

/**
 * A form that shows its action's refusal in place. The action gets the fields' values by name.
 * @param {string} className @param {(values: Record<string, string>) => unknown} action
 * @param {Child[]} children
 */
export function form(className, action, ...children) {
  const refusal = h("p", { className: "refusal", role: "alert" });
  const element = h("form", className, ...children, refusal);
  element.oninput = () => refusal.replaceChildren();
  element.onsubmit = (event) => {
    event.preventDefault();
    const entries = [...new FormData(element, event.submitter)];
    whileBusy(element, async () => {
      refusal.replaceChildren();
      try {
        await action(Object.fromEntries(entries.map(([name, value]) => [name, String(value)])));
        element.reset();
      } catch (error) {
        refusal.textContent = sentenceFor(error);
      }
    });
  };
  return element;
}

/** Disabling would cost the keyboard its place. @param {HTMLElement} element @param {() => Promise<void>} work */
async function whileBusy(element, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  await work();
  element.ariaBusy = null;
}

/** @param {Child} title @param {Child[]} tools */
export function heading(title, ...tools) {
  return h("header", "heading", h("h2", {}, title), ...tools);
}

/** @param {string} className @param {Child[]} children */
export function panel(className, ...children) {
  return h("section", `panel ${className}`, ...children);
}

/** @param {number | string} amount */
export function gold(amount) {
  const coin = h("span", { className: "coin", role: "img", ariaLabel: "gold" });
  return h("span", "gold", coin, typeof amount === "number" ? figure(amount) : amount);
}

/** @param {string} label @param {number} value @param {number} max */
export function bar(label, value, max) {
  return h("progress", { ariaLabel: label, max, value });
}

/** @param {number} page From 0. @param {boolean} hasNext @param {(page: number) => unknown} turn */
export function pager(page, hasNext, turn) {
  const step = (/** @type {string} */ label, /** @type {number} */ to, disabled = false) =>
    button(label, () => turn(to), { className: "button small", disabled });
  if (!page && !hasNext) return null;
  const steps = [
    step("Previous", page - 1, !page),
    `Page ${page + 1}`,
    step("Next", page + 1, !hasNext),
  ];
  return h("div", "pager", steps);
}

/** @param {string[]} headings @param {HTMLElement[]} rows */
export function table(headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  return h("div", "scroller", h("table", {}, h("thead", {}, head), h("tbody", {}, rows)));
}

/** @param {Child[]} cells @param {string} [className] */
export function row(cells, className = "") {
  return h(
    "tr",
    className,
    cells.map((cell) => h("td", {}, cell)),
  );
}
