// The time that a called pairing has left, which counts down wherever it is shown.

import { h } from "../ui/dom.js";

/** @import { TournamentPairing } from "../../wire/events.js" */
/** @import { Tournament } from "../state/tournament.js" */

/** @param {Tournament} tournament @param {TournamentPairing} pairing */
export function countdown(tournament, pairing) {
  const element = h("span", "countdown");
  const show = () => {
    const seconds = tournament.secondsLeft(pairing);
    element.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    setTimeout(() => element.isConnected && show(), 500);
  };
  show();
  return element;
}
