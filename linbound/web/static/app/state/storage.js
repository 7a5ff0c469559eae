// What this browser remembers between visits.

/** A page with `?seat=NAME` in its address remembers apart from the rest. */
export const seatName = new URLSearchParams(location.search).get("seat");
const PREFIX = seatName ? `linbound.seat.${seatName}.` : "linbound.";

/** Where storage is refused, as in some private windows, values last as long as the page. */
const unsaved = new Map();

/** @template Stored The type of each key's value. */
export class Memory {
  /** @type {<K extends keyof Stored & string>(key: K) => Stored[K] | null} */
  recall = (key) => {
    try {
      return unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    } catch {
      return null;
    }
  };

  /** @type {<K extends keyof Stored & string>(key: K, value: Stored[K] | null) => void} */
  remember = (key, value) => {
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(value));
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
 */

export const { recall, remember } = /** @type {Memory<Stored>} */ (new Memory());
