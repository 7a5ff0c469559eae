// A guild's members; or, for a player who has none, invitations and founding one.

import { Refusal } from "../../wire/connection.js";
import { Code, Status } from "../../wire/events.js";
import { avatar, portrait } from "../art/avatar.js";
import { icon } from "../art/icons.js";
import { allGamePages } from "../games/index.js";
import { playerName } from "../parts/player.js";
import { isMe, refreshMe } from "../state/account.js";
import { Cell } from "../state/cell.js";
import { linkTo } from "../state/route.js";
import { on, only, send } from "../state/server.js";
import { lookUpWorn } from "../state/wardrobe.js";
import { button, field, form, panel, submit } from "../ui/controls.js";
import { confirmThat } from "../ui/dialogs.js";
import { h, live } from "../ui/dom.js";
import { attempt, toast } from "../ui/toasts.js";
import { counted } from "../ui/words.js";

/** @import { GuildInvitation, GuildMember } from "../../wire/events.js" */
/** @typedef {(code: number, ...fields: string[]) => Promise<void>} Act */

const ON_PARADE = 6;

/** @param {AbortSignal} signal @param {string} name Empty for one's own. */
export async function show(signal, name) {
  const rows = new Cell((await send(Code.GUILD, name)).rows);
  const reload = async () => {
    try {
      rows.set((await send(Code.GUILD, name)).rows);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === Status.NOT_FOUND)) throw error;
      // The guild on show has gone with its last member.
      if (!signal.aborted) location.replace(linkTo("guild"));
    }
  };
  /** @type {Act} */
  const act = async (code, ...fields) => {
    await send(code, ...fields);
    await Promise.all([reload(), refreshMe()]);
  };
  for (const kind of /** @type {const} */ (["GuildChange", "GuildInvitation", "Renamed"])) {
    on(kind, () => attempt(reload), signal);
  }
  return live(signal, [rows], h("div", "stack"), () => {
    const members = only(rows.value, "GuildMember");
    return members.length ? hall(members, act) : outside(only(rows.value, "GuildInvitation"), act);
  });
}

/** @param {string} title @param {string} text @param {import("../ui/dom.js").Child} [tools] */
function crest(title, text, tools) {
  const words = h("div", "who", h("h2", {}, h("bdi", {}, title)), h("p", "note", text));
  return h("header", "crest", icon("guild"), words, tools);
}

/** @param {GuildInvitation[]} invitations @param {Act} act */
function outside(invitations, act) {
  const found = form(
    "inline",
    ({ name }) => act(Code.CREATE_GUILD, name.trim()),
    field("Guild name", "name"),
    submit("Create guild"),
  );
  const offers = invitations.map(({ guild, inviter }) =>
    h(
      "li",
      "person card",
      h(
        "span",
        "who",
        h("a", { href: linkTo("guild", guild) }, guild),
        h("small", {}, `Invited by ${inviter}`),
      ),
      button("Join", () => act(Code.JOIN_GUILD, guild), "button primary small"),
      button("Decline", () => act(Code.LEAVE_GUILD, guild), "button small"),
    ),
  );
  const text = "A guild has its own chat. Create one, or ask a guild's leader to invite you.";
  const figures = allGamePages().flatMap((game) => game.parade(110));
  const parade = figures.length > 0 && h("div", "stand parade", figures);
  return [
    panel("stack", parade, crest("You are in no guild", text), found),
    offers.length > 0 && panel("stack", h("h2", {}, "Invitations"), h("ul", "members", offers)),
  ];
}

/** @param {GuildMember[]} members @param {Act} act */
function hall(members, act) {
  const [{ guild }] = members;
  const own = members.find(({ login }) => isMe(login));
  /** @param {Record<string, string>} values */
  const invite = async ({ login }) => {
    await send(Code.GUILD_INVITE, login.trim());
    toast(`${login} is invited to ${guild}.`);
  };
  const cards = members.map(({ login, level, leads, online }) => {
    const mayRule = Boolean(own?.leads) && !leads;
    const name = playerName(login, () => [
      mayRule && ["Make leader", () => handOver(guild, login, act)],
      mayRule && ["Expel", () => expel(guild, login, act)],
    ]);
    const presence = own ? `presence at-${online ? "lobby" : "offline"}` : "";
    const state = h("small", presence, `Level ${level}`, online && " · online");
    return h(
      "li",
      "person card",
      portrait(login, 42),
      h("span", "who", name, state),
      leads && icon("crown", "Leader"),
    );
  });
  return panel(
    "stack",
    h("div", "stand parade", members.slice(0, ON_PARADE).map(figureOf)),
    crest(
      guild,
      counted(members.length, "member"),
      own && button("Leave", () => leave(members, act)),
    ),
    h("ul", "members", cards),
    own?.leads && form("inline", invite, field("Invite a player", "login"), submit("Invite")),
  );
}

/** @param {GuildMember[]} members The leader is first. @param {Act} act */
function leave([{ guild, login: leader }, ...others], act) {
  const go = () => act(Code.LEAVE_GUILD);
  if (!others.length) {
    const text = "You are its last member, so leaving deletes the guild and frees its name.";
    return confirmThat(`Delete ${guild}?`, text, "Leave and delete it", go);
  }
  const heir = isMe(leader) ? " Another member becomes its leader." : "";
  confirmThat(`Leave ${guild}?`, `You need an invitation to come back.${heir}`, "Leave", go);
}

/** @param {string} guild @param {string} login @param {Act} act */
function handOver(guild, login, act) {
  const text = `You stay in ${guild} as a member, and only ${login} can make you its leader again.`;
  confirmThat(`Make ${login} the leader?`, text, "Hand over", () => act(Code.GUILD_LEADER, login));
}

/** @param {string} guild @param {string} login @param {Act} act */
function expel(guild, login, act) {
  const text = `They need a new invitation to come back to ${guild}.`;
  confirmThat(`Expel ${login}?`, text, "Expel", () => act(Code.GUILD_EXPEL, login));
}

/** @param {GuildMember} member */
function figureOf({ login }) {
  const place = h("div", {}, avatar(login, {}, 140));
  lookUpWorn(login).then((worn) => place.replaceChildren(avatar(login, worn, 140)));
  return place;
}
