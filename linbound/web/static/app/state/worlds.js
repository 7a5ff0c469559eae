// The world list, and taking a login along to another world's page.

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
 * Each world's page has its own storage. A link is kept in the browser's history, so this one
 * carries a code that works once, and never the ticket.
 * @param {World} world @param {{login: string, ticket: string} | null} pass
 */
export async function leaveFor(world, pass, room = 0) {
  if (!hasPage(world)) throw new TypeError(`${world.name} has no page.`);
  const rest = new URLSearchParams(room ? { room: String(room) } : {});
  if (pass) {
    const { fields } = await send(Code.SEND_TICKET, world.name, pass.login, pass.ticket);
    rest.set("arrive", fields[0]);
  }
  location.assign(`${world.url}/#${rest}`);
}

/** The login that the address brings from another world, if it brings one. */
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
