// The choice among the server's games.

import { chooseGame, currentGameId } from "../games/index.js";
import { queue } from "../state/room.js";
import { site } from "../state/server.js";
import { select, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { leaveQueue } from "./quick-play.js";

/** With one game there is nothing to choose. The styles show the tabs if they fit, or the menu. */
export function gamePicker() {
  const games = site.room_games;
  if (games.length < 2) return null;
  const titles = Object.fromEntries(games.map(({ id, title }) => [id, title]));
  const menu = h("label", {}, "Game", select("Game", titles, currentGameId(), pickGame));
  return h("div", "game-picker", tabs("Game", titles, currentGameId(), pickGame), menu);
}

/** @param {string} id */
export async function pickGame(id) {
  if (queue.value && id !== currentGameId()) await leaveQueue();
  chooseGame(id);
}
