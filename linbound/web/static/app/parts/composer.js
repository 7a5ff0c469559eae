// The line in which chat is typed, in every chat box. Nothing in it reaches more people than it was meant for.

import { Refusal } from "../../wire/connection.js";
import { Scope, Status } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { me } from "../state/account.js";
import { Cell, watch } from "../state/cell.js";
import { GUILD, SCOPES, say } from "../state/chat.js";
import { door, room } from "../state/room.js";
import { on } from "../state/server.js";
import { phase } from "../state/session.js";
import { select } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { sentenceFor } from "../ui/toasts.js";

const HOW_TO_WHISPER = "To whisper, type /w name and your message.";
/** Keyboards also give a wide slash, and pasted text may begin with what cannot be seen. */
const COMMAND = /^[\s\p{Cf}]*[/／](\S*)\s*(\S*)\s*(.*)$/su;
/** @type {string[]} */
const NEARBY = [Scope.CHANNEL, Scope.ROOM, Scope.TEAM];

export class Composer {
  input = h("input", {
    ariaLabel: "Message",
    placeholder: "Say something",
    autocomplete: "off",
    enterKeyHint: "send",
  });
  /** A scope or a login. */
  recipient = new Cell(/** @type {string} */ (room.value ? Scope.ROOM : Scope.CHANNEL));
  /** Called when a line has been sent, or an empty one entered. */
  onDone = () => {};
  #refusal = h("p", { className: "refusal", role: "alert" });
  /** The room that the recipient was chosen in, or 0. */
  #place = placeNow();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const { recipient } = this;
    const scope = live(signal, [recipient, room, me], h("div", "scope"), () =>
      select("Say to", recipients(recipient.value), recipient.value, (to) => {
        this.#place = placeNow();
        recipient.set(to);
      }),
    );
    const go = h("button", { className: "button primary", ariaLabel: "Send" }, icon("send"));
    this.element = h("form", "compose", scope, this.input, go, this.#refusal);
    this.element.oninput = () => this.#refusal.replaceChildren();
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    watch(signal, [room, door, phase], () => this.#followPlayer());
    on(
      "Renamed",
      ({ oldLogin, login }) => recipient.value === oldLogin && recipient.set(login),
      signal,
    );
  }

  /** The box is emptied at once. Later, it would cut the `/w` off a line that is being typed. */
  async #submit() {
    const typed = this.input.value;
    this.input.value = "";
    this.#refusal.replaceChildren();
    try {
      const { to, text } = readLine(typed, this.recipient.value);
      if (text) await say(text, to);
      else this.recipient.set(to);
      if (text || !typed.trim()) this.onDone();
      this.#followPlayer();
    } catch (error) {
      this.input.value ||= typed;
      this.#refusal.textContent = sentenceFor(error);
    }
  }

  /** Chat goes along from lobby to room, but a line that has been begun keeps its audience. */
  #followPlayer() {
    if (this.input.value || phase.value.stage !== "inside" || this.#place === placeNow()) return;
    this.#place = placeNow();
    if (NEARBY.includes(this.recipient.value)) {
      this.recipient.set(room.value ? Scope.ROOM : Scope.CHANNEL);
    }
  }
}

function placeNow() {
  return room.value ? door.value.number : 0;
}

/** @param {string} typed @param {string} chosen The recipient of a line that names none. */
function readLine(typed, chosen) {
  const [isCommand, verb, login, text] = COMMAND.exec(typed) ?? [];
  if (!isCommand) return { to: chosen, text: typed.trim() };
  if (!/^w(hisper)?$/i.test(verb.normalize("NFKC"))) {
    throw new Refusal(Status.INVALID, `There is no such command. ${HOW_TO_WHISPER}`);
  }
  if (!login || SCOPES.has(login)) throw new Refusal(Status.INVALID, HOW_TO_WHISPER);
  return { to: login, text };
}

/** One that is out of reach stays while it is chosen, and the server refuses it. @param {string} current */
function recipients(current) {
  const labels = Object.fromEntries(SCOPES);
  if (!room.value) delete labels[Scope.ROOM];
  if (!room.value?.settings.value.teams) delete labels[Scope.TEAM];
  if (!me.value.guild) delete labels[GUILD];
  return { ...labels, [current]: SCOPES.get(current) ?? `To ${current}` };
}
