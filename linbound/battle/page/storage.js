// What this browser remembers of the game.

import { Memory } from "/app/state/storage.js";

/**
 * @typedef {object} Stored
 * @property {import("./battle/aim-memory.js").Aim} aim
 * @property {string} mobile
 * @property {boolean} muted
 * @property {boolean} taught Whether the how-to-play has been seen.
 */

export const { recall, remember } = /** @type {Memory<Stored>} */ (new Memory());
