// A tournament's pairings, as a bracket or as a list.

import { icon } from "../../art/icons.js";
import { countdown } from "../../parts/countdown.js";
import { isMe } from "../../state/account.js";
import { h } from "../../ui/dom.js";
import { decision, roundName } from "./words.js";

/** @import { TournamentPairing } from "../../../wire/events.js" */
/** @import { Tournament } from "../../state/tournament.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @typedef {(pairing: TournamentPairing) => Child} Tools */

/** @param {Tournament} tournament @param {TournamentPairing} pairing @param {Tools} [tools] */
export function pairingCard(tournament, pairing, tools) {
  const { first, second, state, winner, decidedBy } = pairing;
  const sides = [first, second].map((seed) => {
    const name = tournament.nameOf(seed);
    const hasLost = state === "decided" && seed !== winner && decision(pairing) !== "Draw";
    const classes = ["rival", hasLost && "lost", name && isMe(name) && "own"];
    return h(
      "p",
      classes.filter(Boolean).join(" "),
      h("small", {}, seed > 0 && seed),
      h("bdi", {}, name || (seed === 0 && "Bye")),
      seed > 0 && seed === winner && icon("check", "Won"),
    );
  });
  const status = {
    called: ["Called ", state === "called" && countdown(tournament, pairing)],
    playing: "Playing",
  }[state];
  const isBye = decidedBy === "bye";
  const note = h("small", {}, status ?? (!isBye && decision(pairing)));
  const foot = h("footer", {}, note, tools?.(pairing));
  const ariaLabel = `Pairing ${pairing.number}`;
  const className = `pairing ${state}${isBye ? " bye" : ""}`;
  return h("article", { className, ariaLabel }, sides, foot);
}

/**
 * Rounds go from left to right, or if `mirrored` from both sides to a final in the middle.
 * @param {Tournament} tournament
 * @param {{from?: number, mirrored?: boolean, tools?: Tools}} options `from` is the first round.
 */
export function bracket(tournament, { from = 1, mirrored = false, tools }) {
  const depth = tournament.rounds - from + 1;
  const columns = mirrored ? 2 * depth - 1 : depth;
  const rows = Math.max(1, 2 ** (depth - (mirrored ? 2 : 1)));
  const element = h("div", "bracket");
  element.style.setProperty("--columns", String(columns));
  element.style.setProperty("--rows", String(rows));
  /** @param {HTMLElement} cell @param {number} column @param {string} row */
  const place = (cell, column, row) => {
    Object.assign(cell.style, { gridColumn: column, gridRow: row });
    element.append(cell);
  };
  for (let column = 1; column <= depth; column++) {
    const round = from + column - 1;
    const span = Math.min(rows, 2 ** (column - 1));
    const title = () => h("h3", {}, roundName(tournament, round));
    place(title(), column, "1");
    if (mirrored && column < depth) place(title(), columns + 1 - column, "1");
    for (const [index, pairing] of inRound(tournament, round).entries()) {
      const isRight = index * span >= rows;
      const classes = [
        "slot",
        column > 1 && "fed",
        column < depth ? "feeds" : mirrored && "middle",
        isRight && "right",
      ];
      const cell = h(
        "div",
        classes.filter(Boolean).join(" "),
        pairingCard(tournament, pairing, tools),
      );
      const row = `${((index * span) % rows) + 2} / span ${span}`;
      place(cell, isRight ? columns + 1 - column : column, row);
    }
  }
  return element;
}

/** @param {Tournament} tournament @param {number} round */
export function inRound(tournament, round) {
  return tournament.pairings.filter((pairing) => pairing.round === round);
}
