// The lists of players, rooms, reports, bans and the audit log.

import { Refusal } from "../../../wire/connection.js";
import { Code, Status } from "../../../wire/events.js";
import { icon } from "../../art/icons.js";
import { ANY_GAME, describeSetup, gamePage } from "../../games/index.js";
import { Cell, watch } from "../../state/cell.js";
import { SCOPES } from "../../state/chat.js";
import { list, only, send } from "../../state/server.js";
import { button, field } from "../../ui/controls.js";
import { askFor } from "../../ui/dialogs.js";
import { h, live } from "../../ui/dom.js";
import { attempt } from "../../ui/toasts.js";
import { counted, titled } from "../../ui/words.js";
import { act, lift } from "./actions.js";
import { acted, listing, quoted, searchBox, tag, when } from "./listing.js";
import { measures, readStanding, standingFacts } from "./standing.js";
import { accountName, addressName, findTarget } from "./targets.js";

/** @param {string} login */
const reporterName = (login) => (login === "#deleted" ? "a deleted account" : accountName(login));

/** @param {AbortSignal} signal @param {number} room Or 0. @param {() => void} showAll */
export function playerList(signal, room, showAll) {
  const search = new Cell("");
  const tools = h(
    "div",
    "filters",
    searchBox(search, "Search by name"),
    room > 0 && button([`Room ${room}`, icon("close", "Show everyone")], showAll),
    button("Find a player", findTarget),
  );
  const players = listing(signal, {
    filter: search,
    read: (page) =>
      list("OnlinePlayer", Code.ONLINE, page, search.value, room).catch((error) => {
        if (error instanceof Refusal && error.status === Status.NOT_FOUND) return [];
        throw error;
      }),
    empty: "Nobody like that is online.",
    columns: {
      Player: ({ login, role, guest }) =>
        h(
          "span",
          "person",
          accountName(login),
          guest && tag("guest"),
          ["moderator", "admin"].includes(role) && tag(role, "cool"),
        ),
      Place: ({ place, room }) =>
        room ? `${place === "match" ? "Match in room" : "Room"} ${room}` : titled(place),
      Carrier: ({ carrier }) => tag(carrier),
      Address: ({ address }) => address && addressName(address),
    },
  });
  return h("div", "stack", tools, players);
}

/** @param {AbortSignal} signal @param {(room: number) => void} lookInto */
export function roomList(signal, lookInto) {
  return listing(signal, {
    read: (page) => list("RoomInfo", Code.ROOMS, page, 0, ANY_GAME),
    empty: "There are no rooms.",
    columns: {
      Room: ({ number, name, hasPassword }) =>
        h(
          "span",
          "person",
          h("small", {}, number),
          button(h("bdi", {}, name), () => lookInto(number), "name"),
          hasPassword && icon("lock", "Has a password"),
        ),
      Game: ({ game, type, map }) => describeSetup(gamePage(game), type, map).join(", "),
      People: ({ players, seats, spectators }) =>
        `${players} of ${seats}${spectators ? `, ${counted(spectators, "spectator")}` : ""}`,
      Status: ({ status }) => tag(status, status === "playing" ? "hot" : "good"),
    },
  });
}

/** @param {AbortSignal} signal */
export function reportList(signal) {
  return listing(signal, {
    read: (page) => list("ReportInfo", Code.REPORTS, page),
    empty: "No report is open.",
    columns: {
      About: ({ login }) => accountName(login),
      Reason: ({ reason }) => quoted(reason),
      Filed: ({ reporter, time }) => h("small", {}, when(time), " by ", reporterName(reporter)),
      Report: ({ number }) => button(`Read ${number}`, () => readReport(number), "button small"),
    },
  });
}

/** @param {number} number */
async function readReport(number) {
  const { rows } = await send(Code.REPORTS, 0, number);
  const [{ login, reporter, reason }] = only(rows, "ReportInfo");
  const lines = only(rows, "ReportLine").map(({ time, scope, text }) =>
    h(
      "li",
      {},
      when(time),
      tag(SCOPES.get(scope) ?? "Whisper", SCOPES.has(scope) ? "" : "hot"),
      " ",
      quoted(text),
    ),
  );
  const open = new AbortController();
  const standing = new Cell(await readStanding({ kind: "account", target: login }));
  const reread = () => readStanding(standing.value).then((fresh) => standing.set(fresh));
  const body = [
    h(
      "p",
      "complaint",
      reporterName(reporter),
      " says of ",
      accountName(login),
      ": ",
      quoted(reason),
    ),
    lines.length ? h("ul", "quoted-chat", lines) : h("p", "note", "It quotes no chat."),
    live(open.signal, [standing], h("div", "stack"), () => [
      standingFacts(standing.value),
      h("div", "actions", measures(standing.value)),
    ]),
    field("Note for the audit log", "note", { required: false, spellcheck: true }),
  ];
  const dialog = askFor(`Report ${number}`, body, "Close the report", ({ note }) =>
    act(`Report ${number} is closed.`, Code.CLOSE_REPORT, number, note),
  );
  dialog.classList.add("stays");
  dialog.addEventListener("close", () => open.abort());
  watch(open.signal, [acted], () => attempt(reread));
}

/** @param {AbortSignal} signal */
export function sanctionList(signal) {
  return listing(signal, {
    read: (page) => list("SanctionInfo", Code.BANS, page),
    empty: "Nobody is banned or muted.",
    columns: {
      Who: ({ measure, kind, target }) =>
        h(
          "span",
          "person",
          kind === "address" ? addressName(target) : accountName(target),
          tag(measure, measure === "ban" ? "hot" : "cool"),
        ),
      Reason: ({ reason }) => quoted(reason),
      Lasts: ({ until }) => h("small", {}, until ? ["until ", when(until)] : "for good"),
      Undo: (sanction) => button(`Un${sanction.measure}`, () => lift(sanction), "button small"),
    },
  });
}

/** @param {AbortSignal} signal */
export function auditList(signal) {
  return listing(signal, {
    read: (page) => list("AuditEntry", Code.AUDIT, page),
    empty: "The audit log is empty.",
    columns: {
      Action: ({ action, target }) => h("span", "person", tag(action), h("b", {}, quoted(target))),
      Detail: ({ detail, until }) => [
        quoted(detail),
        until > 0 && h("small", {}, " until ", when(until)),
      ],
      Done: ({ actor, time }) => h("small", {}, when(time), " by ", h("bdi", {}, actor)),
    },
  });
}
