// A tournament on a whole screen. It never logs in, so it can share a browser with a player.

import { Refusal } from "../../wire/connection.js";
import { Status } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { FOREVER } from "../state/cell.js";
import { linkTo } from "../state/route.js";
import { site } from "../state/server.js";
import { Tournament } from "../state/tournament.js";
import { h, live } from "../ui/dom.js";
import { sentenceFor } from "../ui/toasts.js";
import { byPlace, entryList, standings } from "./tournaments/entrants.js";
import { bracket, inRound, pairingCard } from "./tournaments/pairings.js";
import { roundName, styled, summary } from "./tournaments/words.js";

/** More than these could not be read from across a room. */
const MOST_ROUNDS = 6;
const TABLE_ROWS = 16;
const MOST_TABLES = 3;
const MOST_CARDS = 12;
const STALE_MS = 10_000;

/** @param {string} argument The tournament's number and key, with a hyphen. */
export async function project(argument) {
  const [number, key] = argument.split("-");
  await styled;
  /** @type {Tournament} */
  let tournament;
  try {
    tournament = await Tournament.follow(FOREVER, number, key || "none");
  } catch (error) {
    const isFinal = error instanceof Refusal && error.status !== Status.BUSY;
    if (!isFinal) setTimeout(() => location.reload(), STALE_MS);
    return h("p", { className: "empty", role: "alert" }, sentenceFor(error));
  }
  document.title = tournament.info.name;
  const stale = h("span", { className: "tag hot", hidden: true }, "Reconnecting…");
  setInterval(() => {
    stale.hidden = Date.now() - tournament.heardAt < STALE_MS;
  }, 1000);
  const way = h(
    "figure",
    {},
    h("img", { src: `/qr.svg?tournaments=${tournament.info.number}`, alt: "" }),
    h("figcaption", {}, site.share_url + linkTo("tournaments", number)),
  );
  return live(FOREVER, [tournament], h("div", "projector"), () => {
    const { info } = tournament;
    const top = h(
      "header",
      {},
      h("div", {}, h("h1", {}, h("bdi", {}, info.name)), h("p", {}, summary(info))),
      stale,
      h("p", "champion", headline(tournament)),
    );
    return [top, h("div", "stage", stage(tournament, way))];
  });
}

/** @param {Tournament} tournament */
function headline(tournament) {
  const { stage, winner } = tournament.info;
  if (winner) return [icon("trophy"), `${winner} wins`];
  if (stage !== "running") return { open: "Open for entries", cancelled: "Cancelled" }[stage];
  const pairings = inRound(tournament, tournament.currentRound).filter(
    ({ decidedBy }) => decidedBy !== "bye",
  );
  const decided = pairings.filter(({ state }) => state === "decided").length;
  const progress = pairings.length > 1 && `: ${decided} of ${pairings.length} decided`;
  return [roundName(tournament, tournament.currentRound), progress];
}

/** @param {Tournament} tournament @param {HTMLElement} way To the page on which to enter. */
function stage(tournament, way) {
  const { entrants } = tournament.info;
  if (!tournament.rounds) {
    return sized("entries", Math.ceil(Math.sqrt(3 * entrants)), way, entryList(tournament));
  }
  if (tournament.isKnockout) {
    const from = Math.max(1, tournament.rounds - MOST_ROUNDS + 1);
    return bracket(tournament, { from, mirrored: tournament.rounds > 3 });
  }
  const places = byPlace(tournament).slice(0, TABLE_ROWS * MOST_TABLES);
  const count = Math.ceil(places.length / TABLE_ROWS);
  const rows = Math.ceil(places.length / count);
  const tables = Array.from({ length: count }, (_, at) =>
    standings(places.slice(at * rows, (at + 1) * rows)),
  );
  const cards = tournament.pairings
    .filter(({ state }) => state === "called" || state === "playing")
    .slice(0, MOST_CARDS)
    .map((pairing) => pairingCard(tournament, pairing));
  const element = sized("league", rows, tables, cards.length > 0 && h("div", "pairings", cards));
  element.style.setProperty("--columns", String(count + 1));
  element.style.setProperty("--cards", String(cards.length));
  return element;
}

/** @param {string} className @param {number} rows @param {import("../ui/dom.js").Child[]} children */
function sized(className, rows, ...children) {
  const element = h("div", className, ...children);
  element.style.setProperty("--rows", String(rows));
  return element;
}
