// The installed room games, and the loading of their pages.

import { site } from "../state/server.js";
import { PLAIN } from "./plain.js";

/** @import { Cover, GamePage } from "./interface.js" */

/** @type {Map<string, GamePage>} By id. */
const pages = new Map();

function playable() {
  return site.room_games.filter(({ page }) => page).map(({ id }) => id);
}

/** The id of the game whose rooms and records are shown, if any can be played here. */
export function currentGameId() {
  return playable().at(0);
}

export function gamePage(id = currentGameId()) {
  return (id && pages.get(id)) || PLAIN;
}

export function allGamePages() {
  return [...pages.values()];
}

/** A game whose page does not load is shown plainly, and harms no other. */
export function loadGamePages() {
  /** @param {string} id */
  const load = async (id) => {
    pages.set(id, { ...PLAIN, ...(await importDefault(id, "game.js")) });
  };
  return Promise.all(playable().map((id) => load(id).catch(reportError)));
}

export function prepareGames() {
  return Promise.all(allGamePages().map((game) => game.prepare()));
}

/** @returns {Promise<Cover | null>} */
export async function loadCover(id = currentGameId()) {
  return id ? importDefault(id, "cover.js") : null;
}

/** @param {string} id @param {string} file */
async function importDefault(id, file) {
  return (await import(`/games/${encodeURIComponent(id)}/${file}`)).default;
}

/**
 * How a room's matches are played, as phrases for a list.
 * @param {GamePage} game @param {string} mode @param {string} map
 */
export function describeSetup(game, mode, map) {
  return [game.modeTitle(mode), game.mapTitle(map)].filter(Boolean);
}
