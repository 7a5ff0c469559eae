// How a tournament is put to people.

import { site } from "../../state/server.js";
import { h, loadStyles } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";

/** @import { TournamentInfo, TournamentPairing } from "../../../wire/events.js" */
/** @import { Tournament } from "../../state/tournament.js" */

export const styled = loadStyles(import.meta.resolve("./tournaments.css"));

/** @type {Record<string, string>} */
export const FORMATS = { knockout: "Knockout", "round-robin": "Round robin" };
/** @type {Record<string, [string, string]>} */
const STAGES = {
  open: ["Open", "good"],
  running: ["Under way", "cool"],
  finished: ["Finished", ""],
  cancelled: ["Cancelled", "hot"],
};
/** @type {Record<string, string>} */
const DECISIONS = {
  bye: "Bye",
  "no-show": "No-show",
  removal: "Withdrawal",
  referee: "Referee",
  seed: "Better seed",
};
const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @param {TournamentInfo} info */
export function stageTag({ stage }) {
  const [label, tone] = STAGES[stage];
  return h("span", `tag ${tone}`, label);
}

/** @param {TournamentInfo} info */
export function summary({ game, format, entrants, options }) {
  const title = site.room_games.find(({ id }) => id === game)?.title ?? game;
  const chosen = options.split(",").map((each) => each.replace("=", ": ").trim());
  return [title, FORMATS[format], counted(entrants, "entrant"), ...chosen]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Tournament} tournament @param {number} round */
export function roundName(tournament, round) {
  return (tournament.isKnockout && LAST_ROUNDS[tournament.rounds - round]) || `Round ${round}`;
}

/** How it was decided, unless somebody simply won. @param {TournamentPairing} pairing */
export function decision({ state, decidedBy, winner, draws }) {
  const isDrawn = !winner && (decidedBy === "play" || decidedBy === "referee");
  if (state === "decided" && isDrawn) return "Draw";
  return DECISIONS[decidedBy] ?? (draws ? `After ${counted(draws, "draw")}` : "");
}
