// Who won a match, and what each player got.

import { isMe } from "../state/account.js";
import { gold, row, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { figure, signed, verdict } from "../ui/words.js";
import { playerName } from "./player.js";

/** @import { PlayerResult, Results } from "../../wire/events.js" */
/** @import { Match } from "../state/room.js" */

/** @param {Match} match @param {Results} results @param {PlayerResult} [own] The reader's result. */
export function verdictOn(match, results, own) {
  const { players } = results;
  if (match.settings.teams || !players.length) return verdict(results, own);
  const winners = players.filter(({ won }) => won).map(({ login }) => login);
  if (!winners.length) {
    const shareFirst = players.length > 1 && players.every(({ login }) => match.placeOf(login));
    return shareFirst ? "A draw" : "Game over";
  }
  const place = own && !own.won && players.length > 2 && match.placeOf(own.login);
  if (place) return `${place}${["st", "nd", "rd"][place - 1] ?? "th"} place`;
  if (own) return verdict(results, own);
  return `${winners.join(" and ")} ${winners.length > 1 ? "win" : "wins"}`;
}

/**
 * @param {Match} match @param {Results} results
 * @param {(login: string) => string | undefined} [presentLogin] For a match of long ago.
 */
export function scoreboard(match, { players }, presentLogin = (login) => login) {
  const { columns, playerPicture } = match.game.results;
  const scores = Object.values(columns);
  const [merit = () => 0] = scores;
  const place = (/** @type {PlayerResult} */ { login }) => match.placeOf(login) || 1000;
  const rows = players
    .toSorted((one, other) => place(one) - place(other))
    .toSorted((one, other) => Number(other.won) - Number(one.won) || merit(other) - merit(one))
    .map((player) => {
      const { login, won } = player;
      const computer = match.seats.some((seat) => seat.login === login && seat.strength);
      const now = computer ? undefined : presentLogin(login);
      const was = now && now !== login && h("small", {}, "then ", h("bdi", {}, login));
      const name = now ? h("span", "who", playerName(now), was) : h("b", {}, login);
      const tag = won && h("span", "tag good", "Won");
      const who = h("span", "person", playerPicture(match, player), name, tag);
      const figures = scores.map((score) => figure(score(player)));
      const pay = computer ? ["–", "–"] : [gold(signed(player.gold)), signed(player.points)];
      return row([who, ...figures, ...pay], now && isMe(now) ? "own" : "");
    });
  return rows.length > 0 && table(["Player", ...Object.keys(columns), "Gold", "Points"], rows);
}
