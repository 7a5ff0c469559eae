// The server's recent overviews.

import { Code } from "../../../wire/events.js";
import { Cell } from "../../state/cell.js";
import { ask, list } from "../../state/server.js";
import { poll } from "./polling.js";

/** @typedef {import("../../../wire/events.js").Overview & {at: number}} Reading `at` is in seconds. */

const KEPT_SECONDS = 120;

/** @returns {Promise<Reading>} */
async function read() {
  return { ...(await ask("Overview", Code.OVERVIEW)), at: performance.now() / 1000 };
}

/** The readings are oldest first, and there is always one. @param {AbortSignal} signal */
export async function followVitals(signal) {
  const [past, first] = await Promise.all([list("PastOverview", Code.PAST_OVERVIEWS), read()]);
  // A rate between two readings that are very close would be mostly noise.
  const earlier = past
    .filter(({ secondsAgo }) => secondsAgo >= 1)
    .map((then) => ({ ...first, ...then, event: first.event, at: first.at - then.secondsAgo }));
  const readings = new Cell([...earlier, first]);
  poll(signal, async () => {
    const latest = await read();
    readings.set([...readings.value.filter(({ at }) => latest.at - at <= KEPT_SECONDS), latest]);
  });
  return readings;
}
