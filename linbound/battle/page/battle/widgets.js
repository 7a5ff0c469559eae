/** Small helpers for the panels. */

import { lineIcon } from "/app/art/icons.js";
import { drawing } from "/app/art/pen.js";
import { h } from "/app/ui/dom.js";

/** @import { Child } from "/app/ui/dom.js" */

/** @param {string} name Its class, after `bt-`. @param {Child[]} children */
export function box(name, ...children) {
  return h("div", `bt-${name}`, ...children);
}

/**
 * @param {string} action Its `data-action`. @param {string} label
 * @param {(() => void) | null} onClick @param {Child[]} children
 */
export function actionButton(action, label, onClick, ...children) {
  const made = h(
    "button",
    { type: "button", dataset: { action }, ariaLabel: label, title: label },
    ...children,
  );
  made.onclick = (event) => {
    // After a click, the keys go back to the game.
    if (event.detail) made.blur();
    onClick?.();
  };
  return made;
}

/** @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Make something act for as long as it is pressed. @param {HTMLElement} target @param {() => void} press @param {(completed: boolean) => void} release */
export function whileHeld(target, press, release) {
  target.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    event.preventDefault();
    target.setPointerCapture(event.pointerId);
    press();
  });
  target.addEventListener("pointerup", () => release(true));
  target.addEventListener("pointercancel", () => release(false));
}

/**
 * Report where in a thing it is pressed and dragged, from 0 to 1 each way.
 * @param {HTMLElement} target @param {(across: number, down: number) => void} report
 */
export function onDrag(target, report) {
  /** @param {PointerEvent} event */
  const move = (event) => {
    if (!target.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = target.getBoundingClientRect();
    report((event.clientX - left) / width, (event.clientY - top) / height);
  };
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    move(event);
  });
  target.addEventListener("pointermove", move);
}

/** A small picture, drawn in a square of 32. @param {(context: CanvasRenderingContext2D) => void} draw */
export function picture(draw) {
  return drawing(48, 32, draw);
}

const GLYPHS = {
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  map: "M3 9V4h5M21 9V4h-5M3 15v5h5M21 15v5h-5M8 14l3-4 2 3 1-1 2 2",
  chat: "M4 5h16v11H11l-5 4v-4H4Z",
  help: "M8 9a4 4 0 1 1 6 3.5q-2 1-2 2.5M12 19.5v.1",
  sound: "M3 9h4l5-4v14l-5-4H3ZM16 9q2 3 0 6M19 6q4 6 0 12",
  muted: "M3 9h4l5-4v14l-5-4H3ZM16 9l6 6M22 9l-6 6",
  leave: "M11 4H4v16h7M10 12h11M17 8l4 4-4 4",
  skip: "M5 5l9 7-9 7ZM19 5v14",
  pause: "M8 5v14M16 5v14",
};

/** @param {keyof typeof GLYPHS} name */
export function glyph(name) {
  return lineIcon(GLYPHS[name]);
}
