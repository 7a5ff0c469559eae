// The world list, and taking a login along to another world's page, or to this one's secure address.

import { Code } from "../../wire/events.js";
import { Cell } from "./cell.js";
import { connection, list, send, site } from "./server.js";

/** @import { World } from "../../wire/events.js" */

/** @type {Cell<World[]>} */
export const worlds = new Cell([]);

export async function loadWorlds() {
  worlds.set(await list("World", Code.WORLDS));
}

/** @param {World} world */
export function isHere({ name }) {
  return name === site.name;
}

/** @param {World} world */
export function hasPage({ url }) {
  return /^https?:\/\//.test(url);
}

/**
 * Each address has its own storage. A link is kept in the browser's history, so this one carries
 * a code that works once, and never the ticket.
 * @param {string} world Its name. @param {string} page Its address.
 * @param {{login: string, ticket: string} | null} pass @param {string} route Where to go there.
 */
export async function leaveFor(world, page, pass, route) {
  const rest = new URLSearchParams(route);
  if (pass) {
    const { fields } = await send(Code.SEND_TICKET, world, pass.login, pass.ticket);
    rest.set("arrive", fields[0]);
  }
  location.assign(new URL(`#${rest}`, page));
}

/** The login that the address brings from another, if it brings one. */
export async function collectPass() {
  const rest = new URLSearchParams(location.hash.slice(1));
  const code = rest.get("arrive");
  if (!code) return null;
  rest.delete("arrive");
  location.replace(`#${rest}`);
  await connection.open();
  const [login, ticket, guest] = (await send(Code.COLLECT_TICKET, code)).fields;
  return { login, ticket, guest: guest === "1" };
}
