// Past matches, rebuilt from the server's replays.

import { decodeEvent } from "../../wire/decode.js";
import { decodeMessages } from "../../wire/envelope.js";
import { Code } from "../../wire/events.js";
import { Match, Room } from "./room.js";
import { list, only } from "./server.js";

/** @param {string} id */
export async function fetchMatch(id) {
  const events = await fetchReplay(id);
  const start = events.findIndex(({ event }) => event === "MatchStarted");
  const room = new Room(only(events, "RoomSettings", "GameSettings")[0]);
  for (const event of events.slice(0, start)) room.apply(event);
  const match = new Match(room, id, true);
  for (const event of events.slice(start)) match.apply(event);
  return match;
}

/**
 * What a past match's players are called now. One who cannot be told for certain is left out.
 * @param {Match} match
 */
export async function presentLogins({ id, seats }) {
  const accounts = await list("MatchAccount", Code.MATCH_ACCOUNTS, id);
  /** @type {Map<string, string>} */
  const logins = new Map();
  for (const { login, team } of accounts) {
    const before = seats.filter((seat) => seat.team === team && !seat.strength);
    const strangers = before.filter((seat) => !accounts.some((now) => now.login === seat.login));
    if (before.some((seat) => seat.login === login)) logins.set(login, login);
    else if (strangers.length === 1) logins.set(strangers[0].login, login);
  }
  return logins;
}

/** @param {string} id */
async function fetchReplay(id) {
  const rows = await list("ReplayRow", Code.REPLAY, id);
  const packed = Uint8Array.from(atob(rows.map(({ data }) => data).join("")), (letter) =>
    letter.charCodeAt(0),
  );
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const entries = new DataView(await new Response(stream).arrayBuffer());
  const messages = [];
  for (let at = 0; at < entries.byteLength; at += 2 + entries.getUint16(at)) {
    messages.push(...decodeMessages(new Uint8Array(entries.buffer, at + 2, entries.getUint16(at))));
  }
  return messages.flatMap((message) => decodeEvent(message) ?? []);
}
