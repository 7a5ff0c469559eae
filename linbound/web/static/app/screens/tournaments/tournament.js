// One tournament, as a player or a referee sees it.

import { Code } from "../../../wire/events.js";
import { icon } from "../../art/icons.js";
import { countdown } from "../../parts/countdown.js";
import { playerName } from "../../parts/player.js";
import { shareLink } from "../../parts/sharing.js";
import { goToWorld } from "../../parts/travel.js";
import { isMe, role } from "../../state/account.js";
import { Cell } from "../../state/cell.js";
import { door, room } from "../../state/room.js";
import { goHome, linkTo } from "../../state/route.js";
import { send, site } from "../../state/server.js";
import { Tournament } from "../../state/tournament.js";
import { button, heading, iconButton, panel } from "../../ui/controls.js";
import { confirmThat, openDialog } from "../../ui/dialogs.js";
import { h, live } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { byPlace, entryList, standings } from "./entrants.js";
import { bracket, inRound, pairingCard } from "./pairings.js";
import { act, askForResult, entrantActions, isReferee, refereeTools } from "./referee.js";
import { roundName, stageTag, summary } from "./words.js";

/** @import { TournamentEntrant, TournamentPairing } from "../../../wire/events.js" */

/** The width that a bracket needs for each round. With less, it is shown a round at a time. */
const ROUND_PIXELS = 175;

/** @param {AbortSignal} signal @param {string} number */
export async function showTournament(signal, number) {
  const tournament = await Tournament.follow(signal, number);
  const [chosenRound, roundsThatFit] = [new Cell(0), new Cell(0)];
  const element = panel("stack tournament");
  const resizing = new ResizeObserver(() =>
    roundsThatFit.set(Math.floor(element.clientWidth / ROUND_PIXELS)),
  );
  resizing.observe(element);
  signal.addEventListener("abort", () => resizing.disconnect());
  const name = (/** @type {TournamentEntrant} */ { login }) =>
    login ? playerName(login, () => entrantActions(tournament, login)) : h("i", {}, "(deleted)");
  const share = () => openDialog("Share this tournament", shareLink(linkTo("tournaments", number)));
  return live(signal, [tournament, role, room, chosenRound, roundsThatFit], element, () => {
    const { info } = tournament;
    const hasBegun = tournament.rounds > 0;
    const isTable = hasBegun && !tournament.isKnockout;
    return [
      heading(h("bdi", {}, info.name), stageTag(info), iconButton("link", "Share", share)),
      h("p", "note", summary(info)),
      info.winner && h("p", "callout champion", icon("trophy"), h("b", {}, `${info.winner} wins`)),
      ownPart(tournament),
      isReferee() && refereeTools(tournament),
      isTable && standings(byPlace(tournament), name),
      hasBegun && rounds(tournament, chosenRound, roundsThatFit.value),
      !isTable && info.entrants > 0 && [h("h3", {}, "Entrants"), entryList(tournament, name)],
    ];
  });
}

/** @param {Tournament} tournament @param {Cell<number>} chosen @param {number} fit */
function rounds(tournament, chosen, fit) {
  const tools = (/** @type {TournamentPairing} */ pairing) => pairingTools(tournament, pairing);
  const last = tournament.rounds;
  if (tournament.isKnockout && last <= fit) return bracket(tournament, { tools });
  const round = chosen.value || tournament.currentRound;
  const turn = (/** @type {"back" | "forward"} */ way, /** @type {number} */ to) =>
    Object.assign(
      iconButton(way, way === "back" ? "Earlier round" : "Later round", () => chosen.set(to)),
      { disabled: to < 1 || to > last },
    );
  const title = h("h3", {}, roundName(tournament, round));
  const pager = h("div", "pager", turn("back", round - 1), title, turn("forward", round + 1));
  if (tournament.isKnockout && fit > 1 && last - round < fit) {
    return [pager, bracket(tournament, { from: round, tools })];
  }
  const played = inRound(tournament, round).filter(({ decidedBy }) => decidedBy !== "bye");
  const cards = played.map((pairing) => pairingCard(tournament, pairing, tools));
  // Nobody waits for the rest of their round, so matches of others may be on as well.
  const others = tournament.pairings
    .filter((each) => each.round !== round && ["called", "playing"].includes(each.state))
    .map((pairing) => pairingCard(tournament, pairing, tools));
  return [
    pager,
    h("div", "pairings", cards),
    others.length > 0 && h("h3", {}, "Now on in other rounds"),
    others.length > 0 && h("div", "pairings", others),
  ];
}

/** @param {Tournament} tournament @param {TournamentPairing} pairing */
function pairingTools(tournament, pairing) {
  const { first, second, state, world, matchId } = pairing;
  const isPlaying = [first, second].some((seed) => isMe(tournament.nameOf(seed)));
  const watch =
    world === site.name
      ? h("a", { href: linkTo("watch", pairing.room) }, "Watch")
      : button("Watch", () => goToWorld(world, pairing.room), "link");
  const mayRule = isReferee() && tournament.info.stage !== "cancelled" && first > 0 && second > 0;
  return [
    pairing.room > 0 && !isPlaying && watch,
    matchId && state !== "playing" && h("a", { href: linkTo("replay", matchId) }, "Replay"),
    mayRule && button("Result", () => askForResult(tournament, pairing), "link"),
  ];
}

/** Where the reader stands, and what they can do. @param {Tournament} tournament */
function ownPart(tournament) {
  const { stage, noShowSeconds } = tournament.info;
  const own = tournament.entrants.find(({ login }) => isMe(login));
  const step = (/** @type {string} */ label, /** @type {number} */ code, tone = "primary") =>
    button(label, () => act(tournament, code), `button small ${tone}`);
  if (stage === "open") {
    const wait =
      noShowSeconds % 60 ? counted(noShowSeconds, "second") : counted(noShowSeconds / 60, "minute");
    const leave = step("Withdraw", Code.WITHDRAW, "");
    if (!own) return note("It is open for entries.", step("Enter", Code.ENTER_TOURNAMENT));
    if (own.checkedIn) {
      return note(`You are checked in. When you are called, you have ${wait} to get ready.`, leave);
    }
    const text = "You have entered. Only those who check in will play.";
    return note(text, leave, step("Check in", Code.CHECK_IN));
  }
  if (!own || stage === "cancelled") return null;
  if (own.removed) return note("You have been withdrawn.");
  const pending = tournament.pairings.filter(
    ({ first, second, state }) => state !== "decided" && [first, second].includes(own.seed),
  );
  const next = pending.find(({ state }) => state !== "waiting") ?? pending[0];
  if (!next) return note(`You are in place ${own.place}.`);
  const withdraw = () =>
    confirmThat("Withdraw?", "You will lose the matches that you have left.", "Withdraw", () =>
      act(tournament, Code.WITHDRAW),
    );
  const leave = button("Withdraw", withdraw, "button small");
  if (next.state !== "called")
    return note("You will be seated when your next match is due.", leave);
  const opponent = tournament.nameOf(next.first + next.second - own.seed);
  const go = button("Go to your match", () => goToMatch(next), "button small primary");
  return note([`You play ${opponent} now. Time left: `, countdown(tournament, next)], leave, go);
}

/** @param {TournamentPairing} pairing */
function goToMatch({ world, room: number }) {
  if (number && world !== site.name) return goToWorld(world, number);
  return room.value?.mySeat && door.value.number === number ? goHome() : send(Code.JOIN_PAIRING);
}

/** @param {import("../../ui/dom.js").Child} text @param {HTMLElement[]} buttons */
function note(text, ...buttons) {
  return h("p", { className: "callout own-part", role: "status" }, h("span", {}, text), buttons);
}
