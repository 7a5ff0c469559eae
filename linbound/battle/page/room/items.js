// The items that a room allows, and those that its members carry.

import { Cell } from "/app/state/cell.js";
import { room } from "/app/state/room.js";
import { connection } from "/app/state/server.js";

/** @import { Room } from "/app/state/room.js" */

class RoomItems {
  /** @type {Cell<Map<string, string[]>>} By login. */
  loadouts = new Cell(new Map());
  /** Null allows all. */
  allowed = new Cell(/** @type {string[] | null} */ (null));
}

/** @type {WeakMap<Room, RoomItems>} */
const byRoom = new WeakMap();

/** @param {Room} here */
export function itemsIn(here) {
  const items = byRoom.get(here) ?? new RoomItems();
  byRoom.set(here, items);
  return items;
}

connection.onEvent((event) => {
  if (!room.value) return;
  const { loadouts, allowed } = itemsIn(room.value);
  if (event.event === "AllowedItems") allowed.set(event.items);
  else if (event.event === "Loadout") {
    loadouts.value.set(event.login, event.items);
    loadouts.changed();
  } else if (event.event === "Left" && loadouts.value.delete(event.login)) loadouts.changed();
});
