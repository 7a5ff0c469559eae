// What this browser remembers between visits.

/**
 * @typedef {object} Stored
 * @property {{login: string, ticket: string, guest: boolean}} pass
 * @property {{login: string, ticket: string}[]} discarded Logged out of, but not yet ended.
 * @property {string} mobile
 * @property {string} strength
 * @property {boolean} muted
 * @property {boolean} taught Whether the how-to-play has been seen.
 */

/** Where storage is refused, as in some private windows, values last as long as the page. */
const unsaved = new Map();

/**
 * @template {keyof Stored} K
 * @param {K} key
 * @returns {Stored[K] | null}
 */
export function recall(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`linbound.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @template {keyof Stored} K
 * @param {K} key @param {Stored[K] | null} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`linbound.${key}`, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}
