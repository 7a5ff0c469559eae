// What has been said, in every scope.

import { Code, Scope } from "../../wire/events.js";
import { isMe } from "./account.js";
import { connection, on } from "./server.js";

export const GUILD = "#guild";

/** @type {Map<string, string>} The scopes' names. Any other recipient is a login. */
export const SCOPES = new Map([
  [Scope.CHANNEL, "Lobby"],
  [Scope.ROOM, "Room"],
  [Scope.TEAM, "Team"],
  [GUILD, "Guild"],
  [Scope.SERVER, "Everyone"],
]);

/** @typedef {{author: string, text: string, to: string}} Line The server's own have no author. */

/** @type {Set<(line: Line) => void>} */
const listeners = new Set();

/** @type {Line[]} What comes with a login is heard before there is a chat to show it. */
const unshown = [];
const MOST_UNSHOWN = 250;

/** @param {AbortSignal} signal @param {(line: Line) => void} listener */
export function onLine(signal, listener) {
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  queueMicrotask(() => {
    for (const { author, text, to } of unshown.splice(0)) hear(author, text, to);
  });
}

/** They were not meant for whoever logs in next. */
export function forgetUnshownLines() {
  unshown.length = 0;
}

/** Who heard a line, in a word or two. @param {Line} line */
export function labelOf({ author, to }) {
  return SCOPES.get(to) ?? (isMe(author) ? `To ${to}` : "Whisper");
}

/** @param {string} text @param {string} recipient */
export function say(text, recipient) {
  return connection.request(Code.CHAT, ["", text], { recipient });
}

/** Tells the chat, by a `start` event, whom the player wants to whisper to. */
export const whispers = new EventTarget();

/** @param {string} login */
export function startWhisper(login) {
  whispers.dispatchEvent(new CustomEvent("start", { detail: login }));
}

/** Puts a line of the server's in the chat. @param {string} text */
export function note(text) {
  hear("", text, "");
}

/** @param {string} author @param {string} text @param {string} to */
function hear(author, text, to) {
  if (!listeners.size && unshown.length < MOST_UNSHOWN) unshown.push({ author, text, to });
  for (const listener of listeners) listener({ author, text, to });
}

on("Chat", ({ author, text, recipient }) => hear(author, text, recipient));
on("TeamChat", ({ sender, text }) => hear(sender, text, Scope.TEAM));
on("RoomChat", ({ sender, text }) => hear(sender, text, Scope.ROOM));
on("ServerChat", ({ sender, text }) => hear(sender, text, Scope.SERVER));
