// A game's board and a player's secrets, for a game that does not draw them.

import { derived, watch } from "../../state/cell.js";
import { h, live } from "../../ui/dom.js";
import { titled } from "../../ui/words.js";

/** @import { Cell } from "../../state/cell.js" */
/** @import { GameView } from "../../state/views.js" */
/** @import { Part } from "../../ui/dom.js" */

const LARGEST_PX = 26;
const LARGEST_ON_PHONE_PX = 20;
/** A board that does not fit at this size is scrolled. */
const SMALLEST_PX = 10;

/** Its letters are as large as fit. @param {AbortSignal} signal @param {Cell<GameView | null>} view */
export function textBoard(signal, view) {
  const lines = h("pre");
  const board = h("div", { className: "text-board", role: "region", ariaLabel: "Board" }, lines);
  let size = LARGEST_PX;
  const overflows = () =>
    board.scrollWidth > board.clientWidth || board.scrollHeight > board.clientHeight;
  // The letters grow again only when the board is resized, so that they do not jump about from move to move.
  const shrinkFrom = (/** @type {number} */ largest) => {
    for (size = largest; ; size--) {
      lines.style.fontSize = `${size}px`;
      if (size === SMALLEST_PX || !overflows()) return;
    }
  };
  const resizing = new ResizeObserver(() =>
    shrinkFrom(board.clientWidth < 400 ? LARGEST_ON_PHONE_PX : LARGEST_PX),
  );
  resizing.observe(board, { box: "border-box" });
  signal.addEventListener("abort", () => resizing.disconnect());
  const text = derived(signal, view, (now) => now?.text ?? "");
  watch(signal, [text], () => {
    const rows = text.value.split("\n");
    lines.replaceChildren(...rows.map((row) => h("span", isProse(row) ? "prose" : "", row, "\n")));
    shrinkFrom(size);
  });
  return board;
}

/** A sentence may be wrapped, but not a row of a picture or table. @param {string} line */
function isProse(line) {
  return !/\s\s|\|/.test(line) && /\p{L}{3}.* .*\p{L}{3}/u.test(line);
}

/** @param {AbortSignal} signal @param {Cell<GameView | null>} view */
export function privatePanel(signal, view) {
  const secret = derived(signal, view, (now) => now?.private ?? null);
  return live(signal, [secret], h("section", "secrets"), () => {
    return secret.value !== null && [h("h3", {}, "Only you see this"), readable(secret.value)];
  });
}

/** Any JSON, without its punctuation. @param {unknown} value @returns {Part} */
function readable(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "object") return h("bdi", {}, String(value));
  const entries = Object.entries(value ?? {});
  if (!entries.length) return h("span", "note", "None");
  if (Array.isArray(value)) {
    const items = value.map((item) => h("li", {}, readable(item)));
    return h("ul", {}, items);
  }
  const pairs = entries.map(([name, item]) =>
    h("div", {}, h("dt", {}, titled(name)), h("dd", {}, readable(item))),
  );
  return h("dl", {}, pairs);
}
