// A player's name, and the card of things to do that it opens.

import { Code } from "../../wire/events.js";
import { avatar } from "../art/avatar.js";
import { isMe, role } from "../state/account.js";
import { startWhisper } from "../state/chat.js";
import { contacts } from "../state/contacts.js";
import { room } from "../state/room.js";
import { linkTo } from "../state/route.js";
import { ask, send } from "../state/server.js";
import { wornBy } from "../state/wardrobe.js";
import { button, field } from "../ui/controls.js";
import { askFor, closeDialog, confirmThat, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";
import { counted } from "../ui/words.js";

/** @typedef {[label: string, action: () => unknown] | false} Option */

/** @param {string} login @param {() => Option[]} [extras] What the screen adds to the card. */
export function playerName(login, extras = () => []) {
  return button(h("bdi", {}, login), () => openCard(login, extras()), "name");
}

/** @param {{program: boolean}} account */
export function programTag({ program }) {
  return program && h("span", "tag", "Program");
}

/** @param {string} login */
export async function befriend(login) {
  const { fields } = await send(Code.ADD_FRIEND, login);
  if (fields[0] === "outgoing") toast(`You have asked ${login} to be friends.`);
}

/** @param {string} login */
export async function invite(login) {
  await send(Code.INVITE, login);
  toast(`${login} is invited to your room.`);
}

/** @param {string} login @param {Option[]} extras */
async function openCard(login, extras) {
  const player = await ask("PlayerInfo", Code.PLAYER_INFO, login);
  const facts = h(
    "div",
    {},
    h("h3", "big", `Level ${player.level}`),
    h("p", {}, `${counted(player.wins, "win")} in ${counted(player.games, "game")}`),
    programTag(player),
    player.guild && h("p", "note", `Guild: ${player.guild}`),
  );
  /** @type {Option[]} */
  const options = [
    ["Profile", () => location.assign(linkTo("profile", login))],
    ...extras,
    ...(isMe(login) ? [] : dealingsWith(login)),
  ];
  const buttons = options.map(
    (option) =>
      option &&
      button(option[0], () => {
        closeDialog();
        return option[1]();
      }),
  );
  const card = h(
    "div",
    "player-card",
    h("div", "stand", avatar(login, wornBy(player), 120)),
    facts,
  );
  openDialog(login, card, h("div", "options", buttons));
}

/** @param {string} login @returns {Option[]} */
function dealingsWith(login) {
  const relation = contacts.value.get(login)?.relation;
  const here = room.value;
  const elsewhere =
    here !== null && !here.seats.value.has(login) && !here.spectators.value.has(login);
  return [
    ["Whisper", () => startWhisper(login)],
    (!relation || relation === "incoming") && ["Add friend", () => befriend(login)],
    relation === "friend" && ["Remove friend", () => send(Code.REMOVE_FRIEND, login)],
    elsewhere && ["Invite to room", () => invite(login)],
    relation === "blocked"
      ? ["Unblock", () => send(Code.BLOCK, login, false)]
      : ["Block", () => block(login)],
    ["Report", () => report(login)],
    role.value !== "player" && ["Moderate", () => moderate(login)],
  ];
}

/** @param {string} login */
async function moderate(login) {
  const { openCard } = await import("../screens/operator/targets.js");
  await openCard({ kind: "account", target: login });
}

/** @param {string} login */
function block(login) {
  const text =
    "Their chat, invitations and requests will not reach you, and any friendship ends. They are not told.";
  confirmThat(`Block ${login}?`, text, "Block", () => send(Code.BLOCK, login, true));
}

/** @param {string} login */
function report(login) {
  const fields = [
    field("What happened?", "reason", { spellcheck: true }),
    h("p", "note", "The moderators also get what this player lately said to you."),
  ];
  askFor(`Report ${login}`, fields, "Send report", async ({ reason }) => {
    await send(Code.REPORT, login, reason);
    toast("Your report is with the moderators.");
  });
}
