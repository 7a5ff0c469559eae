// A table that shows one page of a list on the server, and keeps it current.

import { Cell, watch } from "../../state/cell.js";
import { pager, row, table } from "../../ui/controls.js";
import { h, live } from "../../ui/dom.js";
import { attempt } from "../../ui/toasts.js";
import { moment } from "../../ui/words.js";
import { poll } from "./polling.js";

/** @import { Child } from "../../ui/dom.js" */

const PAGE_SIZE = 20;

/** Changes when this page has done something that a list may show. */
export const acted = new Cell(null);

/** @param {string} text @param {string} [tone] */
export const tag = (text, tone = "") => h("span", `tag ${tone}`, text);
/** @param {number} time */
export const when = (time) => h("time", {}, moment(time));
/** @param {string} text */
export const quoted = (text) => text && h("bdi", "words", text);

/** @param {Cell<string>} search @param {string} placeholder */
export function searchBox(search, placeholder) {
  const input = h("input", { type: "search", ariaLabel: "Search", placeholder });
  input.oninput = () => search.set(input.value.trim());
  return input;
}

/**
 * @template Item
 * @param {AbortSignal} signal
 * @param {object} list
 * @param {(page: number) => Promise<Item[]>} list.read
 * @param {Record<string, (item: Item) => Child>} list.columns By heading.
 * @param {string} list.empty
 * @param {import("../../state/cell.js").Source} [list.filter] A change goes back to the first page.
 */
export function listing(signal, { read, columns, empty, filter = new Cell(null) }) {
  const shown = new Cell(/** @type {{page: number, items: Item[]} | null} */ (null));
  let wanted = 0;
  /** Answers come in the order of asking, so the last to be shown is the last asked for. */
  const turnTo = async (page = wanted) => {
    wanted = page;
    const next = { page, items: await read(page) };
    // Drawing the same rows again would lose the reader's selection.
    if (JSON.stringify(next) !== JSON.stringify(shown.value)) shown.set(next);
  };
  watch(signal, [filter], () => {
    wanted = 0;
  });
  watch(signal, [filter, acted], () => attempt(turnTo));
  poll(signal, turnTo);
  return live(signal, [shown], h("div", "listing"), () => {
    if (!shown.value) return null;
    const { page, items } = shown.value;
    const rows = items.map((item) => row(Object.values(columns).map((cell) => cell(item))));
    return [
      rows.length
        ? table(Object.keys(columns), rows)
        : h("p", "empty note", page ? "There are no more." : empty),
      pager(page, items.length === PAGE_SIZE, turnTo),
    ];
  });
}
