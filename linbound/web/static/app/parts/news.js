// Tells the player of what happens unasked.

import { Code } from "../../wire/events.js";
import { gamePage } from "../games/index.js";
import { isMe, refreshMe } from "../state/account.js";
import { note } from "../state/chat.js";
import { linkTo } from "../state/route.js";
import { on, send } from "../state/server.js";
import { attempt, toast } from "../ui/toasts.js";
import { goToRoom } from "./joining.js";
import { goToWorld } from "./travel.js";

/** These notices are about a match's clock, and the match shows them. */
const SHOWN_WHILE_TRUE = ["turn", "paused", "resumed"];

/** @type {Record<string, string>} */
const GUILD_CHANGES = {
  joined: "has joined",
  left: "has left",
  expelled: "was expelled from",
  leads: "now leads",
};

/**
 * @param {Omit<import("../../wire/events.js").RoomInvitation, "event">} invitation
 * @param {string} purpose
 */
function offerRoom({ inviter, room, roomName, world }, purpose) {
  const join = () => (world ? goToWorld(world, room) : goToRoom(room));
  const where = world && ` on ${world}`;
  toast(`${inviter} invites you to ${purpose}“${roomName}”${where}.`, "question", ["Join", join]);
}

export function announceNews() {
  on("Notice", ({ kind, text }) => {
    if (SHOWN_WHILE_TRUE.includes(kind)) return;
    note(text);
    // These two end the session, and the page that follows shows them.
    if (kind !== "kicked" && kind !== "banned") toast(text, "notice");
  });
  on("RoomInvitation", (invitation) => offerRoom(invitation, ""));
  on("GameInvitation", (invitation) =>
    offerRoom(invitation, `play ${gamePage(invitation.game).title} in `),
  );
  /** @type {Map<string, () => void>} */
  const requests = new Map();
  on("Contact", ({ login, relation }) => {
    requests.get(login)?.();
    requests.delete(login);
    if (relation === "friend") note(`You and ${login} are now friends.`);
    if (relation !== "incoming") return;
    const accept = () => send(Code.ADD_FRIEND, login);
    requests.set(
      login,
      toast(`${login} would like to be friends.`, "question", ["Accept", accept]),
    );
  });
  on("GuildInvitation", ({ guild, inviter }) => {
    const look = () => location.assign(linkTo("guild"));
    toast(`${inviter} invites you to the guild ${guild}.`, "question", ["Look", look]);
  });
  on("GuildChange", ({ guild, login, change }) => {
    note(`${login} ${GUILD_CHANGES[change] ?? change} ${guild}.`);
    if (isMe(login)) attempt(refreshMe);
  });
  on("Renamed", ({ oldLogin, login }) => note(`${oldLogin} is now called ${login}.`));
  on("Kicked", ({ login }) => {
    if (isMe(login)) toast("The room's owner has put you out.", "notice");
  });
  on("Left", ({ login }) => {
    if (isMe(login)) toast("The room has closed.", "notice");
  });
}
