// The server's maps and arsenal.

import { FOREVER, watch } from "/app/state/cell.js";
import { match, outcome } from "/app/state/room.js";
import { list, on, only, send } from "/app/state/server.js";
import { Code } from "/wire/events.js";

/** @import { ItemInfo, MapInfo, MobileInfo, WeaponInfo } from "/wire/events.js" */

/** @type {{maps: MapInfo[], arsenal: (MobileInfo | WeaponInfo | ItemInfo)[]}} */
export const lists = { maps: [], arsenal: [] };

/** Whoever asks during a match is given that match's arsenal, which may not be the next one's. */
let ofOneMatch = false;
const isInMatch = () => match.value !== null && !match.value.isOver;

/** If this fails, the connection is lost, and the next login loads them. */
const loadAgain = () => loadLists().catch(() => {});

on("Notice", ({ kind }) => kind === "reloaded" && loadAgain());
watch(FOREVER, [match, outcome], () => {
  if (!ofOneMatch || isInMatch()) return;
  ofOneMatch = false;
  loadAgain();
});

export async function loadLists() {
  const [maps, { rows }] = await Promise.all([list("MapInfo", Code.MAPS), send(Code.ARSENAL)]);
  ofOneMatch = isInMatch();
  lists.maps = maps;
  lists.arsenal = only(rows, "MobileInfo", "WeaponInfo", "ItemInfo");
}

/** @param {string} map @param {string} side */
export function fetchGround(map, side) {
  return list("MapRow", Code.MAP, map, side);
}

export function mobileNames() {
  return only(lists.arsenal, "MobileInfo").map(({ mobile }) => mobile);
}

export function mobileChoices() {
  return [...mobileNames(), "random"];
}

/** @param {string} name */
export function mapTitle(name) {
  return lists.maps.find((map) => map.name === name)?.title ?? name;
}
