// Who is playing on this page.

import { Code } from "../../wire/events.js";
import { Cell } from "./cell.js";
import { ask, on } from "./server.js";

/** @import { PlayerInfo } from "../../wire/events.js" */

/** @type {Cell<Omit<PlayerInfo, "event">>} */
export const me = new Cell({
  login: "",
  level: 0,
  guild: "",
  points: 0,
  gold: 0,
  wins: 0,
  games: 0,
  wornItems: "",
  program: false,
});
export const isGuest = new Cell(false);
export const role = new Cell("player");

/** @param {string} login */
export function isMe(login) {
  return login === me.value.login;
}

export async function refreshMe() {
  me.set(await ask("PlayerInfo", Code.PLAYER_INFO));
}

on("OwnRole", (event) => role.set(event.role));
