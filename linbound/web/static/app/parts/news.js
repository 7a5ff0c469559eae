// Tells the player of what happens unasked.

import { Code } from "../../wire/events.js";
import { gamePage } from "../games/index.js";
import { isMe, me, refreshMe } from "../state/account.js";
import { FOREVER, watch } from "../state/cell.js";
import { note } from "../state/chat.js";
import { contactsWho } from "../state/contacts.js";
import { match, room } from "../state/room.js";
import { linkTo } from "../state/route.js";
import { list, on, send } from "../state/server.js";
import { phase } from "../state/session.js";
import { attempt, toast } from "../ui/toasts.js";
import { moment } from "../ui/words.js";
import { goToRoom } from "./joining.js";
import { wasInTournament } from "./tournament-room.js";
import { goToWorld } from "./travel.js";

/** These notices are about a match's clock, and the match shows them. */
const SHOWN_WHILE_TRUE = ["turn", "paused", "resumed"];

const MOST_MISSED = 2;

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
function offerRoom({ inviter, room: number, roomName, world }, purpose) {
  const join = () => (world ? goToWorld(world, number) : goToRoom(number));
  const where = world && ` on ${world}`;
  toast(`${inviter} invites you to ${purpose}“${roomName}”${where}.`, "question", ["Join", join]);
}

/** @type {Map<string, () => void>} Those that have been pointed out, and how to take each away. */
const friendRequests = new Map();
/** @type {Set<string>} The guilds whose invitations have been pointed out. */
const guildInvitations = new Set();
/** @type {Set<string>} The announcements that have come with a login. */
const greetings = new Set();
/** @type {unknown} The login whose news has been caught up on. */
let caughtUp = null;

/** @param {string} login */
function offerFriendship(login) {
  const accept = () => send(Code.ADD_FRIEND, login);
  const text = `${login} would like to be friends.`;
  friendRequests.set(login, toast(text, "question", ["Accept", accept]));
}

/** @param {import("../../wire/events.js").GuildInvitation} invitation */
function offerGuild({ guild, inviter }) {
  guildInvitations.add(guild);
  const look = () => location.assign(linkTo("guild"));
  toast(`${inviter} invites you to the guild ${guild}.`, "question", ["Look", look]);
}

/** Points out the latest of what came while the player was away. Its own screen has the rest. */
async function catchUp() {
  if (caughtUp === phase.value) return;
  caughtUp = phase.value;
  const asking = contactsWho("incoming").slice(-MOST_MISSED);
  for (const { login } of asking) if (!friendRequests.has(login)) offerFriendship(login);
  const invitations = me.value.guild ? [] : await list("GuildInvitation", Code.GUILD);
  for (const each of invitations.slice(-MOST_MISSED)) {
    if (!guildInvitations.has(each.guild)) offerGuild(each);
  }
}

/** The day's message comes with each login, also one that only ends an outage. @param {string} text */
function isGreetedAgain(text) {
  if (phase.value.stage === "inside") return false;
  const isAgain = phase.value.stage === "arriving" && greetings.has(text);
  greetings.add(text);
  return isAgain;
}

export function announceNews() {
  let dismissTournament = () => {};
  on("WhisperWaited", ({ time }) => note(`While you were away, ${moment(time)}:`));
  on("Notice", ({ kind, text }) => {
    if (SHOWN_WHILE_TRUE.includes(kind)) return;
    if (kind === "announcement" && isGreetedAgain(text)) return;
    note(text);
    if (kind === "tournament") {
      // A step outdates the one before, and a phone has little room.
      dismissTournament();
      dismissTournament = toast(text, "notice");
      return;
    }
    if (kind === "waiting") return;
    // These two end the session, and the page that follows shows them.
    if (kind === "kicked" || kind === "banned") return;
    const read = () => location.assign(linkTo("operate", "reports"));
    toast(text, "notice", kind === "report" ? ["Read", read] : undefined);
  });
  on("RoomInvitation", (invitation) => offerRoom(invitation, ""));
  on("GameInvitation", (invitation) =>
    offerRoom(invitation, `play ${gamePage(invitation.game).title} in `),
  );
  on("Contact", ({ login, relation }) => {
    friendRequests.get(login)?.();
    friendRequests.delete(login);
    if (relation === "friend") note(`You and ${login} are now friends.`);
    if (relation === "incoming") offerFriendship(login);
  });
  on("GuildInvitation", offerGuild);
  watch(FOREVER, [phase, match], () => {
    if (phase.value.stage === "inside" && !match.value) catchUp().catch(() => {});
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
    if (!isMe(login) || wasInTournament()) return;
    // One who moves between a seat and the spectators is back in the room before this is answered.
    send(Code.PING).then(
      () => room.value || toast("The room has closed.", "notice"),
      () => {},
    );
  });
}
