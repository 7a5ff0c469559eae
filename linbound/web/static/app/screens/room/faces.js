// The portraits of a room's members. A seat does not say what its player wears, so each is asked for.

import { portrait } from "../../art/avatar.js";
import { icon } from "../../art/icons.js";
import { Cell, watch } from "../../state/cell.js";
import { on } from "../../state/server.js";
import { lookUpWorn, wornBy } from "../../state/wardrobe.js";
import { h } from "../../ui/dom.js";

export class Faces {
  /** @type {Cell<Map<string, Record<string, string>>>} */
  outfits = new Cell(new Map());

  /** @param {AbortSignal} signal @param {import("../../state/room.js").Room} room */
  constructor(signal, room) {
    watch(signal, [room.seats], () => {
      for (const { login, strength } of room.seats.value.values()) {
        if (!strength && !this.outfits.value.has(login)) this.#lookUp(login);
      }
    });
    /** @param {import("../../../wire/events.js").Dressed} news */
    const redress = (news) => {
      this.outfits.value.set(news.login, wornBy(news));
      this.outfits.changed();
    };
    on("Dressed", redress, signal);
    // They may come back in other clothes.
    on("Left", ({ login }) => this.outfits.value.delete(login), signal);
  }

  /** @param {import("../../../wire/events.js").Seat} seat */
  of({ login, strength }) {
    if (strength) return h("span", "robot", icon("robot"));
    return portrait(login, 40, this.outfits.value.get(login));
  }

  /** @param {string} login */
  async #lookUp(login) {
    this.outfits.value.set(login, {});
    this.outfits.value.set(login, await lookUpWorn(login));
    this.outfits.changed();
  }
}
