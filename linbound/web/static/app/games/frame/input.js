// Sends a player's moves.

import { Code } from "../../../wire/events.js";
import { connection } from "../../state/server.js";

/** @import { Cell } from "../../state/cell.js" */
/** @import { GameView } from "../../state/views.js" */

/** @typedef {Record<string, string | number>} Values A verb's arguments. */

const SOONEST_MS = 1000 / 60;
/** A change is repeated soon, in case it was lost, and then ever more seldom. */
const REPEATS_MS = [30, 30, 60, 120, 250];

export class Input {
  #view;
  #report;
  #stopped = false;
  /** @type {string[]} */
  #steering = [];
  #sentAt = 0;
  #timer = 0;

  /**
   * @param {AbortSignal} signal @param {Cell<GameView | null>} view
   * @param {(error: unknown) => void} report Gets why a move failed, and null when one has worked.
   */
  constructor(signal, view, report) {
    this.#view = view;
    this.#report = report;
    signal.addEventListener("abort", () => this.stop());
  }

  /**
   * Resolves to whether the game took the move.
   * @param {string} verb @param {Values} [values]
   */
  act = async (verb, values = {}) => {
    if (this.#stopped) return false;
    try {
      const fields = [...fieldsOf(verb, values), this.#view.value?.number ?? 0];
      await connection.request(Code.ACT, fields, { perishable: true });
      this.#report(null);
      return true;
    } catch (error) {
      this.#report(error);
      return false;
    }
  };

  /**
   * Sets the input of a real-time game, which is sent again and again until the next replaces it.
   * @param {string} verb @param {Values} [values]
   */
  steer = (verb, values = {}) => {
    const fields = fieldsOf(verb, values);
    if (this.#stopped || String(fields) === String(this.#steering)) return;
    this.#steering = fields;
    clearTimeout(this.#timer);
    const wait = this.#sentAt + SOONEST_MS - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.#repeat(0), wait);
    else this.#repeat(0);
  };

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  /** @param {number} count How often this input has been sent. */
  #repeat(count) {
    this.#sentAt = performance.now();
    connection.sendLatest(Code.ACT, this.#steering);
    this.#timer = setTimeout(() => this.#repeat(count + 1), REPEATS_MS[count] ?? REPEATS_MS.at(-1));
  }
}

/** @param {string} verb @param {Values} values */
function fieldsOf(verb, values) {
  const texts = Object.entries(values).map(([name, value]) => [name, String(value)]);
  return [verb, JSON.stringify(Object.fromEntries(texts))];
}
