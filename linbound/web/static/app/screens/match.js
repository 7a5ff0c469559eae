// A live match, played or watched.

import { leaveRoom, match, outcome } from "../state/room.js";
import { goHome } from "../state/route.js";
import { h } from "../ui/dom.js";
import { attempt } from "../ui/toasts.js";
// Fetched now, since the network may be down by the end.
import "./results.js";

/** @import { Match } from "../state/room.js" */

/** @param {AbortSignal} signal */
export async function show(signal) {
  const played = /** @type {Match} */ (match.value);
  const container = h("div", "arena");
  await played.game.showMatch(signal, container, played, {
    replay: false,
    onLeave: () => attempt(leaveRoom),
    onFinished(results) {
      goHome();
      match.set(null);
      outcome.set({ match: played, results });
    },
  });
  return container;
}
