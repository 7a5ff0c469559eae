// "Play again": each player gets ready, and the owner's page starts the match once all have.

import { Code } from "../../wire/events.js";
import { Cell, FOREVER, watch } from "../state/cell.js";
import { match, outcome, room } from "../state/room.js";
import { send } from "../state/server.js";
import { attempt } from "../ui/toasts.js";
import { listed } from "../ui/words.js";

/** @import { Match, Room } from "../state/room.js" */

/** The match that this player has asked to play again. */
export const rematch = new Cell(/** @type {Match | null} */ (null));
let waiting = new AbortController();

watch(FOREVER, [room, match], endRematch);

/** @param {Room} here @param {Match} last */
export async function playAgain(here, last) {
  if (here.mySeat) await send(Code.SEAT, here.mySeat.team, true);
  if (room.value !== here || match.value) return;
  endRematch();
  waiting = new AbortController();
  rematch.set(last);
  outcome.set(null);
  watch(waiting.signal, [here.seats, here.unreachable, here.owner], () => {
    if (!here.mySeat?.ready) return endRematch();
    if (!here.isMine || leavers(here, last).length || awaited(here).length) return;
    endRematch();
    attempt(() => send(Code.MATCH, "start"));
  });
}

function endRematch() {
  waiting.abort();
  rematch.set(null);
}

/** The players of a match who no longer have seats. @param {Room} here @param {Match} last */
function leavers(here, last) {
  return last.seats.map(({ login }) => login).filter((login) => !here.seats.value.has(login));
}

/** @param {Room} here */
export function awaited(here) {
  return [...here.seats.value.values()]
    .filter(({ login, ready }) => !ready || here.unreachable.value.has(login))
    .map(({ login }) => login);
}

/** A sentence on who has left, or nothing. @param {Room} here @param {Match} last */
export function whoHasLeft(here, last) {
  const gone = leavers(here, last);
  return gone.length ? `${listed(gone)} ${gone.length > 1 ? "have" : "has"} left.` : "";
}
