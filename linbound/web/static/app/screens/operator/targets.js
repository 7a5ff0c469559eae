// The cards of things that an admin can do to an account or an address.

import { Code } from "../../../wire/events.js";
import { ask, list } from "../../state/server.js";
import { button, field } from "../../ui/controls.js";
import { askFor, openDialog } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { moment } from "../../ui/words.js";
import { deleteAccount, exportAccount, grant, impose, kick, resetPassword } from "./actions.js";
import { listing } from "./listing.js";

/** @import { Target } from "./actions.js" */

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
  askFor("Find offline", field("Name, address or CIDR block", "text"), "Find", async (values) => {
    const text = values.text.trim();
    if (/^\d+(\.\d+){3}(\/\d+)?$|:/.test(text)) return openCard({ kind: "address", target: text });
    const { login } = await ask("PlayerInfo", Code.PLAYER_INFO, text);
    openCard({ kind: "account", target: login });
  });
}

/** @param {Target} whom */
function openCard(whom) {
  const { kind, target } = whom;
  const options = [
    button("Kick", () => kick(whom)),
    button("Mute", () => impose("mute", whom)),
    button("Ban", () => impose("ban", whom)),
    button("Addresses", () => showAddresses(whom)),
    kind === "account" && [
      button("Set role", () => grant(target)),
      button("Reset password", () => resetPassword(target)),
      button("Export", () => exportAccount(target)),
      button("Delete", () => deleteAccount(target), "button danger"),
    ],
  ];
  openDialog(target, h("div", "options", options));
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
