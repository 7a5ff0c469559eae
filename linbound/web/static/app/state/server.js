// The page's one connection, and what it knows of the server.

import { Connection } from "../../wire/connection.js";
import { Code } from "../../wire/events.js";

/** @import { Field } from "../../wire/envelope.js" */
/** @import { ItemInfo, MapInfo, MobileInfo, ServerEvent, WeaponInfo } from "../../wire/events.js" */
/** @typedef {ServerEvent["event"]} Kind */
/**
 * @template {Kind} K
 * @typedef {Extract<ServerEvent, {event: K}>} EventOf
 */

export const connection = new Connection();

/** @type {{name: string, share_url: string, https_url: string | null, secure: boolean, games: string[]}} */
export const site = { name: "", share_url: "", https_url: null, secure: false, games: [] };

/** @type {{maps: MapInfo[], arsenal: (MobileInfo | WeaponInfo | ItemInfo)[]}} */
export const game = { maps: [], arsenal: [] };

export async function loadSite() {
  Object.assign(site, await (await fetch("/site.json")).json());
}

export async function loadGame() {
  const [maps, { rows }] = await Promise.all([list("MapInfo", Code.MAPS), send(Code.ARSENAL)]);
  game.maps = maps;
  game.arsenal = only(rows, "MobileInfo", "WeaponInfo", "ItemInfo");
}

/** @param {string} map @param {string} side */
export function fetchGround(map, side) {
  return list("MapRow", Code.MAP, map, side);
}

export function mobileChoices() {
  return [...only(game.arsenal, "MobileInfo").map(({ mobile }) => mobile), "random"];
}

/** @param {string} name */
export function mapTitle(name) {
  return game.maps.find((map) => map.name === name)?.title ?? name;
}

/** @param {number} code @param {Field[]} fields */
export function send(code, ...fields) {
  return connection.request(code, fields);
}

/**
 * Sends a request that is answered by one event.
 * @template {Kind} K
 * @param {K} kind @param {number} code @param {Field[]} fields
 */
export async function ask(kind, code, ...fields) {
  const { event } = await send(code, ...fields);
  if (event?.event !== kind) throw new TypeError(`Request ${code} was not answered by a ${kind}.`);
  return /** @type {EventOf<K>} */ (event);
}

/**
 * Sends a request that is answered by rows.
 * @template {Kind} K
 * @param {K} kind @param {number} code @param {Field[]} fields
 */
export async function list(kind, code, ...fields) {
  return only((await send(code, ...fields)).rows, kind);
}

/**
 * @template {Kind} K
 * @param {readonly ServerEvent[]} events @param {K[]} kinds
 */
export function only(events, ...kinds) {
  const wanted = events.filter(({ event }) => kinds.some((kind) => kind === event));
  return /** @type {EventOf<K>[]} */ (wanted);
}

/**
 * Hears one kind of event, until the signal ends.
 * @template {Kind} K
 * @param {K} kind @param {(event: EventOf<K>) => void} listener @param {AbortSignal} [signal]
 */
export function on(kind, listener, signal) {
  if (signal?.aborted) return;
  const stop = connection.onEvent((event) => {
    if (event.event === kind) listener(/** @type {EventOf<K>} */ (event));
  });
  signal?.addEventListener("abort", stop);
}
