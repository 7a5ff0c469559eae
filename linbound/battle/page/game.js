// The artillery game, as the app sees it.

import { loadStyles } from "/app/ui/dom.js";
import { loadLists, mapTitle, mobileNames } from "./lists.js";
import { lobbyParts } from "./lobby.js";
import { showMatch } from "./match.js";
import { mobilePicture } from "./pictures.js";
import { profileParts } from "./profile.js";
import { resultParts } from "./results.js";
import { roomParts } from "./room/index.js";
import { EFFECTS, ROOM_TYPES } from "./words.js";

const styled = loadStyles(import.meta.resolve("./game.css"));

/** @type {Partial<import("/app/games/interface.js").GamePage>} */
const artillery = {
  prepare: () => Promise.all([loadLists(), styled]),
  modeTitle: (mode) => ROOM_TYPES[mode] ?? mode,
  mapTitle,
  effectTitles: EFFECTS,
  mascot: (size) => mobilePicture("sheep", size),
  parade: (size) => mobileNames().map((mobile) => mobilePicture(mobile, size)),
  lobby: lobbyParts,
  room: roomParts,
  showMatch,
  results: resultParts,
  profile: profileParts,
};

export default artillery;
