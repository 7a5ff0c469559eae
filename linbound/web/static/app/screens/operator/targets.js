// The cards of things that can be done to an account or an address.

import { Code } from "../../../wire/events.js";
import { makePasswordLink } from "../../parts/secret-links.js";
import { role } from "../../state/account.js";
import { list } from "../../state/server.js";
import { button, field } from "../../ui/controls.js";
import { askFor, openDialog } from "../../ui/dialogs.js";
import { h, loadStyles } from "../../ui/dom.js";
import { moment } from "../../ui/words.js";
import { deleteAccount, exportAccount, grant, markProgram, resetPassword } from "./actions.js";
import { listing } from "./listing.js";
import { measures, readStanding, standingFacts } from "./standing.js";

/** @import { Target } from "./actions.js" */

export const styled = loadStyles(import.meta.resolve("./operator.css"));

/** @param {string} login */
export function accountName(login) {
  return button(h("bdi", {}, login), () => openCard({ kind: "account", target: login }), "name");
}

/** @param {string} address */
export function addressName(address) {
  return button(address, () => openCard({ kind: "address", target: address }), "name address");
}

/** Opens the card of an account or an address that no list shows. */
export function findTarget() {
  askFor("Find a player", field("Name, address or CIDR block", "text"), "Find", ({ text }) => {
    const target = text.trim();
    const isAddress = /^\d+(\.\d+){3}(\/\d+)?$|:/.test(target);
    return openCard({ kind: isAddress ? "address" : "account", target });
  });
}

/** @param {Target} whom */
export async function openCard(whom) {
  const [standing] = await Promise.all([readStanding(whom), styled]);
  const { kind, target, subject, guest } = standing;
  const mayAdminister = subject && kind === "account" && role.value === "admin";
  const options = [
    ...measures(standing),
    (subject || kind === "address") && button("Addresses", () => showAddresses(standing)),
    mayAdminister && !guest && button("Set role", () => grant(target, standing.role)),
    mayAdminister && !guest && button("Reset password", () => resetPassword(target)),
    mayAdminister && button("Password link", () => makePasswordLink(target)),
    mayAdminister && button("Program", () => markProgram(target)),
    mayAdminister && button("Export", () => exportAccount(target)),
    mayAdminister && button("Delete", () => deleteAccount(target), "button danger"),
  ];
  const limit =
    kind === "address"
      ? "This covers your own address, so only the host can act on it."
      : "You can act only on a role below your own.";
  const note = !subject && h("p", "note", limit);
  openDialog(target, standingFacts(standing), note, h("div", "options", options));
}

/** @param {Target} whom */
async function showAddresses({ kind, target }) {
  const read = (/** @type {number} */ page) =>
    list("AddressUse", Code.SHARED_ADDRESSES, kind, target, page);
  await read(0); // A refusal is shown once, and opens no dialog.
  const open = new AbortController();
  const uses = listing(open.signal, {
    read,
    empty: "No login is on record.",
    columns: {
      Player: ({ login, banned }) =>
        h("span", "person", accountName(login), banned && h("span", "tag hot", "banned")),
      Address: ({ address }) => addressName(address),
      "Last seen": ({ lastSeen }) => h("small", {}, moment(lastSeen)),
    },
  });
  openDialog(`Seen with ${target}`, uses).addEventListener("close", () => open.abort());
}
