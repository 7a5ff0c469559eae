// With `?seat=NAME` in its address, the page is a guest of that name who is always ready.
// That lets one browser play every side of a game that is being written.

import { Code } from "../../wire/events.js";
import { isMe } from "../state/account.js";
import { FOREVER, watch } from "../state/cell.js";
import { match } from "../state/room.js";
import { on, send } from "../state/server.js";
import { logInAsGuest, phase } from "../state/session.js";
import { sentenceFor } from "../ui/toasts.js";

/** @param {string} name */
export function fillSeat(name) {
  watch(FOREVER, [phase], () => {
    if (phase.value.stage === "outside") {
      logInAsGuest(name).catch((error) => phase.set({ stage: "stopped", why: sentenceFor(error) }));
    }
  });
  on("Seat", ({ login, team, ready }) => {
    if (ready || !isMe(login) || match.value?.isOver === false) return;
    // A seat in a match that is under way needs no readying, and is refused it.
    send(Code.SEAT, team, true).catch(() => {});
  });
}
