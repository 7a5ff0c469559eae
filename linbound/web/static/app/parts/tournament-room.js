// What is different in a room that a tournament has made.

import { isMe } from "../state/account.js";
import { watch } from "../state/cell.js";
import { leaveRoom, match, outcome, room } from "../state/room.js";
import { goHome, linkTo, route } from "../state/route.js";
import { on } from "../state/server.js";
import { Tournament } from "../state/tournament.js";
import { button } from "../ui/controls.js";
import { fill, h, live } from "../ui/dom.js";
import { countdown } from "./countdown.js";

/** @import { Room } from "../state/room.js" */

/** The tournament whose room the player was last in, until they enter another. */
let lastNumber = 0;

/** Brings a called player to their room, and back to the bracket if it closes unplayed. */
export function followCalls() {
  on("Owner", () => {
    lastNumber = 0;
  });
  on("TournamentRoom", ({ tournament }) => {
    lastNumber = tournament;
    if (room.value?.mySeat) goHome();
  });
  on("Left", ({ login }) => {
    const isBusy = match.value || outcome.value || route.value.name;
    if (isMe(login) && lastNumber && !isBusy) location.assign(linkTo("tournaments", lastNumber));
  });
}

/** Such a room closes as a matter of course. */
export function wasInTournament() {
  return lastNumber > 0;
}

/** @param {number} number */
export function backToTournament(number) {
  const go = () => {
    location.assign(linkTo("tournaments", number));
    return leaveRoom();
  };
  return button("Back to the tournament", go, "button primary");
}

/** Empty in any other room. @param {AbortSignal} signal @param {Room} here */
export function deadlineNote(signal, here) {
  const element = h("p", { className: "callout", hidden: true });
  watch(signal, [here.pairing], async () => {
    const called = here.pairing.value;
    if (!called || !element.hidden) return;
    const link = h("a", { href: linkTo("tournaments", called.tournament) }, "Tournament");
    element.hidden = false;
    fill(element, link);
    const tournament = await Tournament.follow(signal, called.tournament).catch(() => null);
    if (!tournament) return;
    live(signal, [tournament], element, () => {
      const pairing = tournament.pairings[called.pairing - 1];
      const rule = ["It starts when both are ready. Time left: ", countdown(tournament, pairing)];
      return [h("span", {}, pairing.state === "called" && rule), link];
    });
  });
  return element;
}
