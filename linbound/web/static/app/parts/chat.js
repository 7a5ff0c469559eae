// The chat at the side of every screen.

import { Scope } from "../../wire/events.js";
import { labelOf, onLine, SCOPES, whispers } from "../state/chat.js";
import { h } from "../ui/dom.js";
import { Composer } from "./composer.js";
import { playerName } from "./player.js";

/** @import { Line } from "../state/chat.js" */

const LINES_KEPT = 200;

/** @param {AbortSignal} signal @param {() => void} reveal Brings the chat into view. */
export function chatPanel(signal, reveal) {
  const hint = h("p", "note", "Click a name to whisper, or type /w name and your message.");
  const lines = h("div", {}, hint);
  const log = h("div", { className: "log", role: "log", ariaLabel: "Chat", tabIndex: 0 }, lines);
  onLine(signal, (line) => {
    lines.append(lineOf(line));
    if (lines.children.length > LINES_KEPT) lines.firstElementChild?.remove();
  });

  const composer = new Composer(signal);
  /** @param {Event} event */
  const startWhisper = (event) => {
    composer.recipient.set(/** @type {CustomEvent<string>} */ (event).detail);
    reveal();
    requestAnimationFrame(() => composer.input.focus());
  };
  whispers.addEventListener("start", startWhisper, { signal });
  return h("div", "chat", log, composer.element);
}

/** @param {Line} line */
function lineOf(line) {
  const { author, text, to } = line;
  if (!author) return h("p", "note", text);
  const tag = to !== Scope.CHANNEL && h("span", "tag", labelOf(line));
  const className = `line ${SCOPES.get(to)?.toLowerCase() ?? "whisper"}-line`;
  return h("p", className, tag, playerName(author), " ", h("bdi", {}, text));
}
