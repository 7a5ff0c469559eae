// Making elements. Strings only ever become text nodes, so nothing that users write is markup.

import { watch } from "../state/cell.js";

/** @import { Source } from "../state/cell.js" */
/** @typedef {Node | string | number | false | null | undefined} Part */
/** @typedef {Part | (Part | Part[])[]} Child */

const FOCUSABLE = "a, button, input, select";
const LONGEST_CLICK_MS = 500;

/** @param {Child[]} children */
function nodesOf(children) {
  return children
    .flat(2)
    .filter((part) => part || part === 0)
    .map((part) => (part instanceof Node ? part : String(part)));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} [properties] A string is the classes.
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...nodesOf(children));
  /** @type {Partial<HTMLElement>} */
  const all = typeof properties === "string" ? { className: properties } : properties;
  const { dataset, ...rest } = all;
  Object.assign(element.dataset, dataset);
  Object.assign(element, rest);
  return element;
}

/**
 * An element of an SVG picture, whose properties can only be set as attributes.
 * @param {string} tag @param {Record<string, string>} attributes @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Resolves once the sheet applies, or has failed to load.
 * @param {string} href @param {ParentNode} [parent]
 */
export function loadStyles(href, parent = document.head) {
  return new Promise((onload) => {
    parent.append(h("link", { rel: "stylesheet", href, onload, onerror: onload }));
  });
}

/**
 * Replaces an element's children, and keeps the keyboard's place among them.
 * @param {HTMLElement} element @param {Child[]} children
 */
export function fill(element, ...children) {
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll(FOCUSABLE)]);
  const nameOf = (/** @type {Element} */ control) => control.ariaLabel ?? control.textContent;
  const focused = /** @type {Document | ShadowRoot} */ (element.getRootNode()).activeElement;
  const place = controls().indexOf(/** @type {HTMLElement} */ (focused));
  element.replaceChildren(...nodesOf(children));
  if (!focused || place < 0) return;
  const now = controls();
  const same = [now[place], ...now].find((each) => each && nameOf(each) === nameOf(focused));
  (same ?? now[place] ?? now.at(-1))?.focus({ preventScroll: true });
}

/** @type {Promise<void> | null} A button that is replaced while it is held down loses its click. */
let click = null;
addEventListener("pointerdown", (event) => {
  const [target] = event.composedPath();
  if (!(target instanceof Element && target.closest("a, button"))) return;
  click = new Promise((resolve) => {
    addEventListener("click", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK_MS);
  }).then(() => {
    click = null;
  });
});

/** Runs now, or once the button that is held down has had its click. @param {() => unknown} redraw */
export function afterClick(redraw) {
  if (click) click.then(redraw);
  else redraw();
}

/**
 * Keeps an element filled with what `render` makes of the sources.
 * @template {HTMLElement} E
 * @param {AbortSignal} signal @param {Source[]} sources @param {E} element
 * @param {() => Child} render
 */
export function live(signal, sources, element, render) {
  const redraw = () => signal.aborted || fill(element, render());
  watch(signal, sources, () => (element.isConnected ? afterClick(redraw) : redraw()));
  return element;
}
