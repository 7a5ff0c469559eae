// One page of the server's rooms, kept current.

import { Code } from "../../wire/events.js";
import { ANY_GAME } from "../games/index.js";
import { Cell } from "./cell.js";
import { room } from "./room.js";
import { connection, send } from "./server.js";

/** @import { RoomListed, ServerEvent } from "../../wire/events.js" */

export class RoomList {
  /** @type {Cell<Map<number, RoomListed>>} */
  rooms = new Cell(new Map());
  page = 0;
  pages = 1;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const stop = connection.onEvent((event) => this.#apply(event));
    signal.addEventListener("abort", () => {
      stop();
      // Entering a room has ended the changes already, as has losing the connection.
      if (!room.value) send(Code.ROOM_UPDATE).catch(() => {});
    });
  }

  /** @param {number} page */
  async turnTo(page) {
    const { rows } = await connection.request(Code.ROOM_UPDATE, [page, ANY_GAME]);
    this.page = page;
    this.rooms.set(new Map());
    for (const row of rows) this.#apply(row);
  }

  /** @param {ServerEvent} event */
  #apply(event) {
    if (event.event === "RoomListed") this.rooms.value.set(event.number, event);
    else if (event.event === "RoomGone") this.rooms.value.delete(event.number);
    else if (event.event === "PageCount") {
      this.pages = event.count;
      // If that page has gone too, another count is on its way.
      if (this.page >= this.pages) this.turnTo(this.pages - 1).catch(() => {});
    } else return;
    this.rooms.changed();
  }
}
