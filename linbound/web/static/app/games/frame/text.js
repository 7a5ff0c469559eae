// A game's board and a player's secrets, for a game that does not draw them.

import { derived } from "../../state/cell.js";
import { h, live } from "../../ui/dom.js";
import { titled } from "../../ui/words.js";

/** @import { Cell } from "../../state/cell.js" */
/** @import { GameView } from "../../state/views.js" */
/** @import { Part } from "../../ui/dom.js" */

/** Its letters are as large as fit. @param {AbortSignal} signal @param {Cell<GameView | null>} view */
export function textBoard(signal, view) {
  const text = derived(signal, view, (now) => now?.text ?? "");
  const element = h("pre", { className: "text-board", ariaLabel: "Board" });
  return live(signal, [text], element, () => {
    const lines = text.value.split("\n");
    const widths = lines.map((line) => (isProse(line) ? 0 : [...line].length));
    element.style.setProperty("--columns", String(Math.max(20, ...widths)));
    element.style.setProperty("--rows", String(lines.length + 1));
    return lines.map((line) => h("span", isProse(line) ? "prose" : "", line, "\n"));
  });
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
