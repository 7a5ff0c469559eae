// The leaderboards.

import { Code } from "../../wire/events.js";
import { avatar, portrait } from "../art/avatar.js";
import { gamePage } from "../games/index.js";
import { gamePicker } from "../parts/game-picker.js";
import { playerName, programTag } from "../parts/player.js";
import { isMe, me } from "../state/account.js";
import { Cell } from "../state/cell.js";
import { ask, list } from "../state/server.js";
import { lookUpWorn } from "../state/wardrobe.js";
import { button, heading, pager, panel, row, table, tabs } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { figure, share } from "../ui/words.js";

/** @type {Record<string, string>} */
const BOARDS = { points: "Points", rating: "Rating" };
/** @type {Record<string, string>} */
const WAYS_ON = {
  points: "Finish any match to get on this board.",
  rating: "Finish a match against people to get on this board.",
};

/** @param {string} board @param {number} page */
async function read(board, page) {
  const [leaders, own] = await Promise.all([
    list("Leader", Code.LEADERBOARD, board, page, gamePage().id),
    ask("Rank", Code.RANK, board, "", gamePage().id),
  ]);
  const best = page ? [] : leaders.slice(0, 3);
  const podium = await Promise.all(
    best.map(async (each) => ({ ...each, worn: await lookUpWorn(each.login) })),
  );
  return { board, page, leaders, own, podium };
}

/** @param {AbortSignal} signal */
export async function show(signal) {
  const shown = new Cell(await read("points", 0));
  return live(signal, [shown], panel("stack leaders"), () => {
    const { board, page, leaders, own, podium } = shown.value;
    const steps = podium.map(({ login, rank, worn }) =>
      h("div", {}, avatar(login, worn, 104), h("b", `step rank-${rank}`, rank)),
    );
    const turn = async (/** @type {number} */ to, which = board) =>
      shown.set(await read(which, to));
    const rows = leaders.map(({ rank, login, level, rating, points, wins, games, program }) => {
      const place = h("span", `rank rank-${rank}`, figure(rank));
      const who = h(
        "span",
        "person",
        place,
        portrait(login, 32),
        playerName(login),
        programTag({ program }),
      );
      const score = h("b", {}, figure(board === "rating" ? rating : points));
      return row([who, score, level, share(wins, games)], isMe(login) ? "own" : "");
    });
    const standing = own.rank
      ? `You are number ${figure(own.rank)} of ${figure(own.players)}.`
      : me.value.program
        ? "This account is marked as a program, and is not on this board."
        : WAYS_ON[board];
    const find =
      own.rank > 0 && own.page !== page && button("Find me", () => turn(own.page), "button small");
    return [
      heading(
        "Leaders",
        tabs("Board", BOARDS, board, (which) => turn(0, which)),
      ),
      gamePicker(),
      steps.length > 0 && h("div", { className: "podium stand", ariaHidden: "true" }, steps),
      h("p", "callout", h("span", {}, standing), find),
      rows.length > 0 && table(["Player", BOARDS[board], "Level", "Won"], rows),
      pager(page, page + 1 < own.pages, turn),
    ];
  });
}
