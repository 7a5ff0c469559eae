// Who won a match, and what each player got.

import { isMe } from "../state/account.js";
import { gold, row, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { figure, signed } from "../ui/words.js";
import { playerName } from "./player.js";

/** @import { Results } from "../../wire/events.js" */
/** @import { Match } from "../state/room.js" */

/** @param {Match} match @param {Results} results */
export function scoreboard(match, { players }) {
  const { columns, playerPicture } = match.game.results;
  const scores = Object.values(columns);
  const [merit = () => 0] = scores;
  const rows = players
    .toSorted((one, other) => Number(other.won) - Number(one.won) || merit(other) - merit(one))
    .map((player) => {
      const { login, won } = player;
      const computer = match.seats.some((seat) => seat.login === login && seat.strength);
      const name = computer ? h("b", {}, login) : playerName(login);
      const tag = won && h("span", "tag good", "Won");
      const who = h("span", "person", playerPicture(match, player), name, tag);
      const figures = scores.map((score) => figure(score(player)));
      const pay = computer ? ["–", "–"] : [gold(signed(player.gold)), signed(player.points)];
      return row([who, ...figures, ...pay], isMe(login) ? "own" : "");
    });
  return rows.length > 0 && table(["Player", ...Object.keys(columns), "Gold", "Points"], rows);
}
