// The server's maps and arsenal.

import { list, only, send } from "/app/state/server.js";
import { Code } from "/wire/events.js";

/** @import { ItemInfo, MapInfo, MobileInfo, WeaponInfo } from "/wire/events.js" */

/** @type {{maps: MapInfo[], arsenal: (MobileInfo | WeaponInfo | ItemInfo)[]}} */
export const lists = { maps: [], arsenal: [] };

export async function loadLists() {
  const [maps, { rows }] = await Promise.all([list("MapInfo", Code.MAPS), send(Code.ARSENAL)]);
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
