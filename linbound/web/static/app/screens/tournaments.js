// The list of tournaments, or with a number one of them.

import { Code } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { role } from "../state/account.js";
import { Cell } from "../state/cell.js";
import { linkTo } from "../state/route.js";
import { list, on } from "../state/server.js";
import { button, heading, pager, panel } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { attempt } from "../ui/toasts.js";
import { askForTournament, isReferee } from "./tournaments/referee.js";
import { showTournament } from "./tournaments/tournament.js";
import { stageTag, styled, summary } from "./tournaments/words.js";

const PAGE_SIZE = 20;

/** @param {number} page */
async function read(page) {
  return { page, rows: await list("TournamentInfo", Code.LIST_TOURNAMENTS, page) };
}

/** @param {AbortSignal} signal @param {string} number */
export async function show(signal, number) {
  await styled;
  if (number) return showTournament(signal, number);
  const shown = new Cell(await read(0));
  const turn = async (/** @type {number} */ page) => shown.set(await read(page));
  on(
    "Notice",
    ({ kind }) => kind === "tournament" && attempt(() => turn(shown.value.page)),
    signal,
  );
  return live(signal, [shown, role], panel("stack tournament"), () => {
    const { page, rows } = shown.value;
    const items = rows.map((info) => {
      const link = h("a", { href: linkTo("tournaments", info.number) }, h("bdi", {}, info.name));
      const detail = [summary(info), info.winner && ` · Won by ${info.winner}`];
      return h("li", "callout", h("span", "who", link, h("small", {}, detail)), stageTag(info));
    });
    const none = "There is none yet. A moderator or the host can open one.";
    return [
      heading("Tournaments", isReferee() && button([icon("plus"), "New"], askForTournament)),
      items.length ? h("ul", "stack", items) : h("p", "empty note", page ? "That is all." : none),
      pager(page, rows.length === PAGE_SIZE, turn),
    ];
  });
}
