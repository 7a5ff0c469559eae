// The lists of all accounts, of invitation codes and of the announcements that last.

import { Code } from "../../../wire/events.js";
import { Cell } from "../../state/cell.js";
import { list } from "../../state/server.js";
import { button } from "../../ui/controls.js";
import { confirmThat } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";
import { act } from "./actions.js";
import { listing, quoted, searchBox, tag, when } from "./listing.js";
import { accountName } from "./targets.js";

/** @param {AbortSignal} signal */
export function accountList(signal) {
  const search = new Cell("");
  /** The server goes on from a name, so this has the one before each page that has been seen. */
  const starts = [""];
  const accounts = listing(signal, {
    filter: search,
    read: async (page) => {
      const rows = await list("AccountInfo", Code.ACCOUNTS, search.value, starts[page]);
      starts[page + 1] = rows.at(-1)?.login ?? "";
      return rows;
    },
    empty: "No account's name begins like that.",
    columns: {
      Account: ({ login }) => accountName(login),
      Marks: ({ role, guest, program, banned, muted }) =>
        h(
          "span",
          "chips",
          guest && tag("guest"),
          program && tag("program"),
          role !== "player" && tag(role, "cool"),
          banned && tag("banned", "hot"),
          muted && tag("muted", "hot"),
        ),
      "Last seen": ({ lastSeen }) =>
        h("small", {}, lastSeen ? ["seen ", when(lastSeen)] : "never seen"),
      Level: ({ level }) => h("small", {}, `Level ${level}`),
    },
  });
  return h("div", "stack", h("div", "filters", searchBox(search, "How a name begins")), accounts);
}

/** @param {AbortSignal} signal */
export function codeList(signal) {
  const text = "Nobody else can sign up with it. Those who have keep their accounts.";
  const revoke = (/** @type {string} */ id) =>
    confirmThat("Revoke this code?", text, "Revoke", () =>
      act("That code no longer works.", Code.REVOKE_CODE, id),
    );
  return listing(signal, {
    read: (page) => list("InvitationCodeInfo", Code.INVITATION_CODES, page),
    empty: "No invitation code works.",
    columns: {
      Used: ({ used, uses }) => h("b", {}, `${figure(used)} of ${figure(uses)} used`),
      Made: ({ id, maker }) => h("small", {}, `ID ${id}, by `, h("bdi", {}, maker)),
      Works: ({ until }) => h("small", {}, "until ", when(until)),
      End: ({ id }) => button("Revoke", () => revoke(id), "button small"),
    },
  });
}

/** @param {AbortSignal} signal */
export function announcementList(signal) {
  const withdraw = (/** @type {number} */ number) =>
    act("The announcement is withdrawn.", Code.WITHDRAW_ANNOUNCEMENT, number);
  return listing(signal, {
    read: () => list("Announcement", Code.ANNOUNCEMENTS),
    empty: "No announcement lasts.",
    columns: {
      Text: ({ text }) => quoted(text),
      Lasts: ({ until, maker }) =>
        h("small", {}, "until ", when(until), " by ", h("bdi", {}, maker)),
      End: ({ number }) => button("Withdraw", () => withdraw(number), "button small"),
    },
  });
}
