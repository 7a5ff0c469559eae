// Joins the pieces of a game's views.

/** @import { View } from "./events.js" */

/** Serves one match, and passes over what is out of date. */
export class ViewJoiner {
  /** @type {Map<string, number>} The number of each part's latest whole view. */
  #whole = new Map();
  /** @type {Map<string, {number: number, pieces: string[]}>} */
  #partial = new Map();

  /**
   * Returns the part that this piece completes, as decoded JSON, or null.
   * @param {View} view
   * @returns {any}
   */
  add({ part, number, index, count, data }) {
    const begun = this.#partial.get(part);
    if (number <= (this.#whole.get(part) ?? -1) || (begun && number < begun.number)) return null;
    const pieces = begun?.number === number ? begun.pieces : [];
    pieces[index] = data;
    this.#partial.set(part, { number, pieces });
    if (Object.keys(pieces).length < count) return null;
    this.#partial.delete(part);
    this.#whole.set(part, number);
    return JSON.parse(pieces.join(""));
  }
}
