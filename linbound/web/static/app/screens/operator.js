// The operator's page: how the server is doing, and what an admin can do about it.

import { Cell, watch } from "../state/cell.js";
import { site } from "../state/server.js";
import { button, heading, panel, tabs } from "../ui/controls.js";
import { fill, h, live, loadStyles } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { addUser, announce, cancelDrain, drain, makeCode } from "./operator/actions.js";
import { auditList, playerList, reportList, roomList, sanctionList } from "./operator/lists.js";
import { plots } from "./operator/plots.js";
import { followVitals } from "./operator/vitals.js";

/** @import { Reading } from "./operator/vitals.js" */

const TABS = {
  players: "Players",
  rooms: "Rooms",
  reports: "Reports",
  bans: "Bans",
  audit: "Audit",
};

const styled = loadStyles(import.meta.resolve("./operator/operator.css"));

/** @param {AbortSignal} signal */
export async function show(signal) {
  const [readings] = await Promise.all([followVitals(signal), styled]);
  const latest = () => /** @type {Reading} */ (readings.value.at(-1));
  const tools = h(
    "div",
    "actions",
    button("Announce", announce, "button small"),
    button("Add a user", addUser, "button small"),
    button("Invite", makeCode, "button small"),
    button("Drain", drain, "button small danger"),
  );
  const vitals = panel(
    "stack",
    heading(site.name, tools),
    live(signal, [readings], h("div", "stack"), () => [
      latest().draining && drainNotice(latest().matches),
      plots(readings.value),
      counts(latest()),
    ]),
  );
  return h("div", "stack operator", vitals, lists(signal));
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

/** @param {AbortSignal} signal */
function lists(signal) {
  /** `room` narrows the list of players. */
  const view = new Cell({ tab: "players", room: 0 });
  const lookInto = (/** @type {number} */ room) => view.set({ tab: "players", room });
  /** @type {Record<string, (signal: AbortSignal) => HTMLElement>} */
  const makers = {
    players: (signal) => playerList(signal, view.value.room, () => lookInto(0)),
    rooms: (signal) => roomList(signal, lookInto),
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
    const strip = tabs("List", TABS, view.value.tab, (tab) => view.set({ tab, room: 0 }));
    fill(element, strip, makers[view.value.tab](shown.signal));
  });
  return element;
}
