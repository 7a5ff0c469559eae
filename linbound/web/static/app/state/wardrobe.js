// The shop's catalogue, which also says in which slot each worn item goes.

import { Code } from "../../wire/events.js";
import { Cell } from "./cell.js";
import { ask, list, on } from "./server.js";

/** @import { Offer } from "../../wire/events.js" */

export const catalogue = new Cell(/** @type {Offer[]} */ ([]));

export async function loadCatalogue() {
  catalogue.set(await list("Offer", Code.CATALOGUE));
}

// If this fails, the connection is lost, and the next login loads it.
on("Notice", ({ kind }) => kind === "reloaded" && loadCatalogue().catch(() => {}));

/** A player's items by slot. @param {{wornItems: string}} player */
export function wornBy({ wornItems }) {
  const items = wornItems.split(",");
  const worn = catalogue.value.filter(({ item }) => items.includes(item));
  return Object.fromEntries(worn.map(({ slot, item }) => [slot, item]));
}

/** Clothes are only decoration, so a player who cannot be looked up wears none. @param {string} login */
export function lookUpWorn(login) {
  return ask("PlayerInfo", Code.PLAYER_INFO, login).then(wornBy, () => ({}));
}
