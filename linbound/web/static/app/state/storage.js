// What this browser remembers between visits.

/** Where storage is refused, as in some private windows, values last as long as the page. */
const unsaved = new Map();

/** @template Stored The type of each key's value. */
export class Memory {
  /** @type {<K extends keyof Stored & string>(key: K) => Stored[K] | null} */
  recall = (key) => {
    try {
      return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`linbound.${key}`) ?? "null");
    } catch {
      return null;
    }
  };

  /** @type {<K extends keyof Stored & string>(key: K, value: Stored[K] | null) => void} */
  remember = (key, value) => {
    try {
      localStorage.setItem(`linbound.${key}`, JSON.stringify(value));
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
 */

export const { recall, remember } = /** @type {Memory<Stored>} */ (new Memory());
