// The page's one connection, and what it knows of the server.

import { Connection } from "../../wire/connection.js";

/** @import { Field } from "../../wire/envelope.js" */
/** @import { ServerEvent } from "../../wire/events.js" */
/** @typedef {ServerEvent["event"]} Kind */
/**
 * @template {Kind} K
 * @typedef {Extract<ServerEvent, {event: K}>} EventOf
 */

/** @typedef {{id: string, title: string, files: string[]}} RoomGame */

export const connection = new Connection();

/** @type {{name: string, share_url: string, account_url: string, https_url: string | null, secure: boolean, games: string[], room_games: RoomGame[]}} */
export const site = {
  name: "",
  share_url: "",
  account_url: "",
  https_url: null,
  secure: false,
  games: [],
  room_games: [],
};

export async function loadSite() {
  Object.assign(site, await (await fetch("/site.json")).json());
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
