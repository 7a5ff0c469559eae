// The chat at the side of every screen.

import { Scope } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { isMe, me } from "../state/account.js";
import { Cell, watch } from "../state/cell.js";
import { GUILD, onLine, SCOPES, say, whispers } from "../state/chat.js";
import { room } from "../state/room.js";
import { form, select } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { playerName } from "./player.js";

/** @import { Line } from "../state/chat.js" */

const LINES_KEPT = 200;

/** @param {AbortSignal} signal @param {() => void} reveal Brings the chat into view. */
export function chatPanel(signal, reveal) {
  const recipient = new Cell(/** @type {string} */ (Scope.CHANNEL));
  const hint = h("p", "note", "Click a name to whisper, or type /w name and your message.");
  const lines = h("div", {}, hint);
  const log = h("div", { className: "log", role: "log", ariaLabel: "Chat", tabIndex: 0 }, lines);
  onLine(signal, (line) => {
    lines.append(lineOf(line));
    if (lines.children.length > LINES_KEPT) lines.firstElementChild?.remove();
  });

  const input = h("input", { name: "text", ariaLabel: "Message", placeholder: "Say something" });
  Object.assign(input, { autocomplete: "off", enterKeyHint: "send" });
  watch(signal, [room], () => recipient.set(room.value ? Scope.ROOM : Scope.CHANNEL));
  watch(signal, [me], () => {
    if (recipient.value === GUILD && !me.value.guild) recipient.set(Scope.CHANNEL);
  });
  /** @param {Event} event */
  const startWhisper = (event) => {
    recipient.set(/** @type {CustomEvent<string>} */ (event).detail);
    reveal();
    requestAnimationFrame(() => input.focus());
  };
  whispers.addEventListener("start", startWhisper, { signal });

  const scope = live(signal, [recipient, room, me], h("div", "scope"), () =>
    select("Say to", recipients(recipient.value), recipient.value, (to) => recipient.set(to)),
  );
  /** @param {Record<string, string>} values */
  const post = ({ text }) => {
    const [, login, whispered] = /^\/w\s+(\S+)\s*(.*)/.exec(text) ?? [];
    if (login) return say(whispered, login);
    return text.trim() && say(text, recipient.value);
  };
  const go = h("button", { className: "button primary", ariaLabel: "Send" }, icon("send"));
  return h("div", "chat", log, form("compose", post, scope, input, go));
}

/** @param {string} current */
function recipients(current) {
  const labels = Object.fromEntries(SCOPES);
  if (!room.value) delete labels[Scope.ROOM];
  if (!room.value?.settings.value.teams) delete labels[Scope.TEAM];
  if (!me.value.guild) delete labels[GUILD];
  return SCOPES.has(current) ? labels : { ...labels, [current]: `To ${current}` };
}

/** @param {Line} line */
function lineOf({ author, text, to }) {
  if (!author) return h("p", "note", text);
  const scope = SCOPES.get(to);
  const label = scope ?? (isMe(author) ? `To ${to}` : "Whisper");
  const tag = to !== Scope.CHANNEL && h("span", "tag", label);
  const className = `line ${scope?.toLowerCase() ?? "whisper"}-line`;
  return h("p", className, tag, playerName(author), " ", h("bdi", {}, text));
}
