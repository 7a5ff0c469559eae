// The operator's page: how the server is doing, and what moderators and admins can do about it.

import { makeInvitation } from "../parts/secret-links.js";
import { role } from "../state/account.js";
import { Cell, watch } from "../state/cell.js";
import { site } from "../state/server.js";
import { button, heading, panel, tabs } from "../ui/controls.js";
import { fill, h, live } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { addUser, announce, cancelDrain, drain } from "./operator/actions.js";
import { auditList, playerList, reportList, roomList, sanctionList } from "./operator/lists.js";
import { accountList, announcementList, codeList } from "./operator/members.js";
import { plots } from "./operator/plots.js";
import { findTarget, styled } from "./operator/targets.js";
import { followVitals } from "./operator/vitals.js";

/** @import { Reading } from "./operator/vitals.js" */

const MODERATORS_TABS = {
  reports: "Reports",
  bans: "Bans",
  codes: "Codes",
  announcements: "Announcements",
  audit: "Audit",
};
const ADMINS_TABS = {
  players: "Players",
  rooms: "Rooms",
  accounts: "Accounts",
  ...MODERATORS_TABS,
};

/** @param {AbortSignal} signal @param {string} tab The list to open on. */
export async function show(signal, tab) {
  const isAdmin = role.value === "admin";
  const [readings] = await Promise.all([isAdmin && followVitals(signal), styled]);
  const tools = h(
    "div",
    "actions",
    !isAdmin && button("Find a player", findTarget, "button small"),
    button("Announce", announce, "button small"),
    isAdmin && button("Add a user", addUser, "button small"),
    button("Invite", makeInvitation, "button small"),
    isAdmin && button("Drain", drain, "button small danger"),
  );
  const top = panel("stack", heading(site.name, tools), readings && vitals(signal, readings));
  const offered = isAdmin ? ADMINS_TABS : MODERATORS_TABS;
  return h("div", "stack operator", top, lists(signal, offered, tab));
}

/** @param {AbortSignal} signal @param {Cell<Reading[]>} readings */
function vitals(signal, readings) {
  return live(signal, [readings], h("div", "stack"), () => {
    const latest = /** @type {Reading} */ (readings.value.at(-1));
    return [latest.draining && drainNotice(latest.matches), plots(readings.value), counts(latest)];
  });
}

/** @param {number} matches */
function drainNotice(matches) {
  const when = matches ? `when the last match ends; ${matches} under way` : "in a few seconds";
  const cancel = button("Call it off", cancelDrain, "button small");
  return h("p", "callout draining", `Draining. The server stops ${when}. `, cancel);
}

/** @param {Reading} reading */
function counts({ rooms, matches, queued, connections }) {
  const facts = [
    counted(rooms, "room"),
    `${matches} ${matches === 1 ? "match" : "matches"}`,
    `${queued} queued`,
    counted(connections, "connection"),
  ];
  return h("p", "note", facts.join(" · "));
}

/** @param {AbortSignal} signal @param {Record<string, string>} offered @param {string} wanted */
function lists(signal, offered, wanted) {
  const tab = Object.hasOwn(offered, wanted) ? wanted : Object.keys(offered)[0];
  /** `room` narrows the list of players. */
  const view = new Cell({ tab, room: 0 });
  const lookInto = (/** @type {number} */ room) => view.set({ tab: "players", room });
  /** @type {Record<string, (signal: AbortSignal) => HTMLElement>} */
  const makers = {
    players: (signal) => playerList(signal, view.value.room, () => lookInto(0)),
    rooms: (signal) => roomList(signal, lookInto),
    accounts: accountList,
    codes: codeList,
    announcements: announcementList,
    reports: reportList,
    bans: sanctionList,
    audit: auditList,
  };
  const element = panel("stack lists");
  let shown = new AbortController();
  signal.addEventListener("abort", () => shown.abort());
  watch(signal, [view], () => {
    shown.abort();
    shown = new AbortController();
    const strip = tabs("List", offered, view.value.tab, (tab) => view.set({ tab, room: 0 }));
    fill(element, strip, makers[view.value.tab](shown.signal));
  });
  return element;
}
