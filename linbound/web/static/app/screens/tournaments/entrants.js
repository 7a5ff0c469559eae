// A tournament's entrants, before the start and as a table.

import { icon } from "../../art/icons.js";
import { isMe } from "../../state/account.js";
import { row, table } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";

/** @import { TournamentEntrant } from "../../../wire/events.js" */
/** @import { Tournament } from "../../state/tournament.js" */
/** @typedef {(entrant: TournamentEntrant) => Node} Name */

/** @type {Name} */
const plainName = ({ login }) => h("bdi", "name", login || "(deleted)");

/** @param {Tournament} tournament @param {Name} [name] */
export function entryList(tournament, name = plainName) {
  const isOpen = tournament.info.stage === "open";
  const entries = tournament.entrants.map((entrant) =>
    h(
      "li",
      isMe(entrant.login) ? "own" : "",
      h("small", {}, entrant.seed),
      name(entrant),
      isOpen && entrant.checkedIn && icon("check", "Checked in"),
      entrant.removed && h("span", "tag hot", "Out"),
    ),
  );
  return h("ul", { className: "entrants", ariaLabel: "Entrants" }, entries);
}

/** @param {Tournament} tournament */
export function byPlace(tournament) {
  return [...tournament.entrants].sort((one, other) => one.place - other.place);
}

/** @param {TournamentEntrant[]} entrants @param {Name} [name] */
export function standings(entrants, name = plainName) {
  const rows = entrants.map((entrant) => {
    const { login, place, removed, wins, draws, losses, points } = entrant;
    const out = removed && h("span", "tag hot", "Out");
    const who = h("span", "person", h("small", {}, place), name(entrant), out);
    return row([who, wins, draws, losses, h("b", {}, points)], login && isMe(login) ? "own" : "");
  });
  return table(["Player", "Won", "Drew", "Lost", "Points"], rows);
}
