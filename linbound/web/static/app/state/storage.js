// What this browser remembers between visits.

/** A page with `?seat=NAME` in its address remembers apart from the rest. */
export const seatName = new URLSearchParams(location.search).get("seat");
const PREFIX = seatName ? `linbound.seat.${seatName}.` : "linbound.";

/** Where storage is refused, as in some private windows, values last as long as the page. */
const unsaved = new Map();

/** @template Stored The type of each key's value. */
export class Memory {
  #area;

  /** @param {"localStorage" | "sessionStorage"} area */
  constructor(area = "localStorage") {
    this.#area = area;
  }

  /** @type {<K extends keyof Stored & string>(key: K) => Stored[K] | null} */
  recall = (key) => {
    try {
      return unsaved.get(key) ?? JSON.parse(window[this.#area].getItem(PREFIX + key) ?? "null");
    } catch {
      return null;
    }
  };

  /** @type {<K extends keyof Stored & string>(key: K, value: Stored[K] | null) => void} */
  remember = (key, value) => {
    try {
      window[this.#area].setItem(PREFIX + key, JSON.stringify(value));
    } catch {
      unsaved.set(key, value);
    }
  };
}

/**
 * @typedef {object} Stored
 * @property {{login: string, ticket: string, guest: boolean}} pass
 * @property {{login: string, ticket: string}[]} discarded Logged out of, but not yet ended.
 * @property {string} strength
 * @property {string} game
 * @property {{login: string, id: string}} match One whose end has not been seen.
 */

export const { recall, remember } = /** @type {Memory<Stored>} */ (new Memory());

/**
 * @typedef {object} StoredInTab
 * @property {{login: string, id: string}} outcome The match whose results are on show.
 * @property {{login: string, game: string}} search For a quick match.
 */

/** What outlasts a reload, but not the tab. */
export const tab = /** @type {Memory<StoredInTab>} */ (new Memory("sessionStorage"));
