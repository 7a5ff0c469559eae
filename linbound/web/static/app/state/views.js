// What the server shows of a game whose views are JSON.

import { ViewJoiner } from "../../wire/views.js";

/** @typedef {Record<string, string[] | null>} Arguments Each with its choices, or null for any text. */
/** @typedef {{title: string, verbs: Record<string, Arguments>, options: Arguments}} Rules */
/** @typedef {{verb: string, arguments: Record<string, string>}} Move */
/** @typedef {{id: string, login: string, colour: string}} Player */

/**
 * One moment of a match.
 * @typedef {object} GameView
 * @property {any} visible
 * @property {any} private
 * @property {Move[]} moves
 * @property {string | null} me Null for a spectator, and in a replay.
 * @property {Player[]} players
 * @property {string[]} waiting Those who have moves.
 * @property {boolean} over
 * @property {Record<string, number>} places
 * @property {string} text
 * @property {number | null} seconds How long was left when it came.
 * @property {number} number Rises with each view.
 * @property {number} time When it came, by `performance.now()`.
 */

const COLOURS =
  "#ff6259 #ffcf3f #4aa8ff #52d273 #c98bff #ff9a3c #4fe0d4 #ff8fc7 #b8e04a #9aa7ff #d9a878 #e8ecff".split(
    " ",
  );

/** Puts a match's public and private parts together. */
export class ViewReader {
  #joiner = new ViewJoiner();
  #own = { player: null, private: null, moves: [] };
  /** @type {Omit<GameView, "me" | "private" | "moves"> | null} */
  #shared = null;

  /**
   * Returns the view that this piece completes, if it does.
   * @param {import("../../wire/events.js").View} piece
   * @returns {GameView | null}
   */
  add(piece) {
    const { part, number } = piece;
    const whole = this.#joiner.add(piece);
    if (!whole || part === "rules") return null;
    if (part === "private") this.#own = whole;
    else {
      const players = whole.players.map(coloured);
      this.#shared = { places: {}, ...whole, players, number, time: performance.now() };
    }
    // A private part waits for the public one of its number, unless that has overtaken it.
    if (!this.#shared || this.#shared.number < number) return null;
    const { player: me, ...own } = this.#own;
    return { ...this.#shared, ...own, me };
  }
}

/** @param {Player} player @param {number} seat */
function coloured(player, seat) {
  return { ...player, colour: COLOURS[seat % COLOURS.length] };
}
