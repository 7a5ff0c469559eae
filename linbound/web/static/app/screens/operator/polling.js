// The server pushes nothing to the operator's page, so the page keeps asking.

import { Disconnected } from "../../../wire/connection.js";
import { attempt } from "../../ui/toasts.js";

const PAUSE_MS = 2000;

/**
 * Runs `work` after each pause, never twice at once, until the signal ends.
 * @param {AbortSignal} signal @param {() => Promise<unknown>} work
 */
export async function poll(signal, work) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (signal.aborted) return;
    await attempt(() =>
      work().catch((error) => {
        // The page has a banner for a lost connection.
        if (!(signal.aborted || error instanceof Disconnected)) throw error;
      }),
    );
  }
}
