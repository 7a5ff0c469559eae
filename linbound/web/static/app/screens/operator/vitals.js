// The server's recent overviews.

import { Code } from "../../../wire/events.js";
import { Cell } from "../../state/cell.js";
import { ask } from "../../state/server.js";
import { poll } from "./polling.js";

/** @typedef {import("../../../wire/events.js").Overview & {at: number}} Reading `at` is in seconds. */

const KEPT_SECONDS = 120;

/** @returns {Promise<Reading>} */
async function read() {
  return { ...(await ask("Overview", Code.OVERVIEW)), at: performance.now() / 1000 };
}

/** The readings are oldest first, and there is always one. @param {AbortSignal} signal */
export async function followVitals(signal) {
  const readings = new Cell([await read()]);
  poll(signal, async () => {
    const latest = await read();
    readings.set([...readings.value.filter(({ at }) => latest.at - at <= KEPT_SECONDS), latest]);
  });
  return readings;
}
