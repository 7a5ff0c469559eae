// The installed room games, the one that the player has chosen, and the loading of their pages.

import { Code } from "../../wire/events.js";
import { Cell } from "../state/cell.js";
import { list, site } from "../state/server.js";
import { recall, remember } from "../state/storage.js";
import { plainPage } from "./plain.js";

/** @import { GameInfo } from "../../wire/events.js" */
/** @import { Cover, GamePage } from "./interface.js" */

/** In a request, it stands for every game. */
export const ANY_GAME = "*";
/** The game of a message that names none. */
const DEFAULT_GAME = "linbound";

/** @type {Map<string, GamePage>} By id. */
const pages = new Map();
/** @type {Map<string, GameInfo>} By id. */
const infos = new Map();

/** The id that was last chosen in this browser, which may no longer be installed. */
export const chosenGame = new Cell(recall("game") ?? "");

/** @param {string} id */
export function chooseGame(id) {
  remember("game", id);
  chosenGame.set(id);
}

/** The id of the game that the lobby offers and whose records are shown, or "" if there is none. */
export function currentGameId() {
  return (installed(chosenGame.value) ?? site.room_games.at(0))?.id ?? "";
}

/** @param {string} id Empty in a message that names no game. */
export function gamePage(id = currentGameId()) {
  const name = id || DEFAULT_GAME;
  return pages.get(name) ?? plainPage(name, installed(name)?.title ?? name);
}

/** Nothing is known of a game that has been uninstalled. @param {string} id */
export function gameInfo(id) {
  return infos.get(id || DEFAULT_GAME);
}

export function allGamePages() {
  return [...pages.values()];
}

/** A game whose page does not load is shown plainly, and harms no other. */
export function loadGamePages() {
  /** @param {import("../state/server.js").RoomGame} game */
  const load = async ({ id, title }) => {
    pages.set(id, { ...plainPage(id, title), ...(await importFrom(id, "game.js"))?.default });
  };
  return Promise.all(site.room_games.map((game) => load(game).catch(reportError)));
}

export function prepareGames() {
  return Promise.all([loadInfos(), ...allGamePages().map((game) => game.prepare())]);
}

async function loadInfos() {
  if (site.room_games.every(({ files }) => files.includes("game.js"))) return;
  for (const info of await list("GameInfo", Code.GAMES)) infos.set(info.id, info);
}

/** @returns {Promise<Cover | undefined>} */
export async function loadCover() {
  const game = site.room_games.find(({ files }) => files.includes("cover.js"));
  return game && (await importFrom(game.id, "cover.js")).default;
}

/** The address of one of a game's files, if it has that file. @param {string} id @param {string} file */
export function addressOf(id, file) {
  return installed(id)?.files.includes(file) ? `/games/${encodeURIComponent(id)}/${file}` : null;
}

/** @param {string} id @param {string} file */
export async function importFrom(id, file) {
  const address = addressOf(id, file);
  return address && import(address);
}

/** @param {string} id */
function installed(id) {
  return site.room_games.find((game) => game.id === id);
}

/**
 * How a room's matches are played, as phrases for a list.
 * @param {GamePage} game @param {string} mode @param {string} map
 */
export function describeSetup(game, mode, map) {
  const title = site.room_games.length > 1 && game.title;
  return [title, game.modeTitle(mode), game.mapTitle(map)].filter(Boolean);
}
