// Who won a match, and what each player got.

import { framedMobile } from "../art/pictures.js";
import { isMe } from "../state/account.js";
import { gold, row, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { figure, signed } from "../ui/words.js";
import { playerName } from "./player.js";

/** @import { Results } from "../../wire/events.js" */
/** @import { Match } from "../state/room.js" */

/** @param {Match} match @param {Results} results */
export function scoreboard(match, { players }) {
  const rows = players
    .toSorted((one, other) => Number(other.won) - Number(one.won) || other.damage - one.damage)
    .map(({ login, team, won, damage, gold: earned, points }) => {
      const computer = match.seats.some((seat) => seat.login === login && seat.strength);
      const picture = framedMobile(match.mobiles.get(login) ?? "random", 40, team);
      const name = computer ? h("b", {}, login) : playerName(login);
      const who = h("span", "person", picture, name, won && h("span", "tag good", "Won"));
      const pay = computer ? ["–", "–"] : [gold(signed(earned)), signed(points)];
      return row([who, figure(damage), ...pay], isMe(login) ? "own" : "");
    });
  return rows.length > 0 && table(["Player", "Damage", "Gold", "Points"], rows);
}
