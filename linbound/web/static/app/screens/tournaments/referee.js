// What moderators and admins can do to tournaments.

import { Code } from "../../../wire/events.js";
import { icon } from "../../art/icons.js";
import { currentGameId, gameInfo } from "../../games/index.js";
import { shareLink } from "../../parts/sharing.js";
import { role } from "../../state/account.js";
import { linkTo } from "../../state/route.js";
import { send, site } from "../../state/server.js";
import { button, field } from "../../ui/controls.js";
import { askFor, confirmThat, openDialog } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { FORMATS, roundName } from "./words.js";

/** @import { TournamentPairing } from "../../../wire/events.js" */
/** @import { Tournament } from "../../state/tournament.js" */
/** @import { Field } from "../../../wire/envelope.js" */

export function isReferee() {
  return role.value !== "player";
}

/** Sends a request about a tournament, and shows its effect at once.
 * @param {Tournament} tournament @param {number} code @param {Field[]} fields
 */
export async function act(tournament, code, ...fields) {
  await send(code, tournament.info.number, ...fields);
  await tournament.refresh();
}

/** @param {string} label @param {string} name @param {[string, string][]} choices */
function choiceField(label, name, choices, current = "") {
  const options = choices.map(([value, text]) => new Option(text, value, false, value === current));
  return h("label", "field", h("span", {}, label), h("select", { name }, options));
}

/** @param {string} label @param {string} name */
function checkField(label, name) {
  return h("label", "check", h("input", { type: "checkbox", name }), label);
}

export function askForTournament() {
  const games = site.room_games.filter(({ id }) => {
    const info = gameInfo(id);
    return info?.rated && info.minSeats <= 2;
  });
  const fields = [
    field("Name", "name", { maxLength: 48 }),
    choiceField(
      "Game",
      "game",
      games.map(({ id, title }) => [id, title]),
      currentGameId(),
    ),
    choiceField("Format", "format", Object.entries(FORMATS)),
    field("Minutes to get ready", "minutes", { type: "number", min: "1", max: "60", value: "3" }),
    field("The game's options, as name=value with commas", "options", { required: false }),
  ];
  askFor("New tournament", fields, "Create", async ({ name, game, format, minutes, options }) => {
    const terms = [name.trim(), game, format, 60 * Number(minutes), options.trim()];
    const { fields } = await send(Code.CREATE_TOURNAMENT, ...terms);
    location.assign(linkTo("tournaments", fields[0]));
  });
}

/** @param {Tournament} tournament */
export function refereeTools(tournament) {
  const { stage, name, number } = tournament.info;
  const enter = () =>
    askFor("Enter a player", field("Name", "login"), "Enter", ({ login }) =>
      act(tournament, Code.ENTER_TOURNAMENT, login.trim()),
    );
  const cancel = () =>
    confirmThat(`Cancel ${name}?`, "It cannot be taken up again.", "Cancel it", () =>
      act(tournament, Code.CANCEL_TOURNAMENT),
    );
  const project = () =>
    openDialog(
      "Projector",
      h("p", "note", "This link shows the tournament on a whole screen, and needs no login."),
      shareLink(linkTo("projector", `${number}-${tournament.key}`)),
    );
  return h(
    "div",
    { className: "actions", role: "group", ariaLabel: "Referee" },
    button([icon("eye"), "Projector"], project, "button small"),
    stage === "open" && button("Enter a player", enter, "button small"),
    (stage === "open" || stage === "running") && button("Cancel", cancel, "button small"),
    stage === "open" && button("Start", () => askToStart(tournament), "button small primary"),
  );
}

/** @param {Tournament} tournament */
function askToStart(tournament) {
  const here = tournament.entrants.filter(({ checkedIn }) => checkedIn).length;
  const absent = tournament.entrants.length - here;
  const fields = [
    h("p", {}, `Checked in: ${counted(here, "player")}.`),
    absent > 0 && checkField(`Also include the ${absent} who have not`, "everyone"),
  ];
  askFor("Start the tournament", fields, "Start", ({ everyone }) =>
    act(tournament, Code.START_TOURNAMENT, Boolean(everyone)),
  );
}

/** @param {Tournament} tournament @param {TournamentPairing} pairing */
export function askForResult(tournament, pairing) {
  const names = [pairing.first, pairing.second].map((seed) => tournament.nameOf(seed));
  /** @type {[string, string][]} */
  const results = names.map((name) => [`win ${name}`, `${name} wins`]);
  if (!tournament.isKnockout) results.push(["draw", "A draw"]);
  results.push(["again", "Play it again"]);
  const mayUndo =
    tournament.isKnockout && pairing.state === "decided" && pairing.round < tournament.rounds;
  const fields = [
    choiceField("Result", "result", results, `win ${tournament.nameOf(pairing.winner)}`),
    mayUndo && checkField("Undo later matches that depend on the old result", "undo"),
  ];
  const title = `${roundName(tournament, pairing.round)}: ${names.join(" v ")}`;
  askFor(title, fields, "Set the result", ({ result, undo }) => {
    const [kind, winner = ""] = result.split(" ");
    return act(tournament, Code.SET_RESULT, pairing.number, kind, winner, Boolean(undo));
  });
}

/** For a player's menu. @param {Tournament} tournament @param {string} login
 * @returns {([string, () => unknown] | false)[]}
 */
export function entrantActions(tournament, login) {
  const { stage } = tournament.info;
  const entrant = tournament.entrants.find((each) => each.login === login);
  if (!isReferee() || !entrant || (stage !== "open" && stage !== "running")) return [];
  const enter = () => act(tournament, Code.ENTER_TOURNAMENT, login);
  const remove = () => act(tournament, Code.WITHDRAW, login);
  return [
    !entrant.checkedIn && ["Check in", enter],
    entrant.removed ? ["Let back in", enter] : ["Remove from the tournament", remove],
  ];
}
