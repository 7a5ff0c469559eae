// Friends, requests and blocks, kept current.

import { Code } from "../../wire/events.js";
import { Cell } from "./cell.js";
import { list, on } from "./server.js";

/** @import { Contact } from "../../wire/events.js" */

/** @type {Cell<Map<string, Contact>>} */
export const contacts = new Cell(new Map());

export async function loadContacts() {
  const rows = await list("Contact", Code.FRIENDS);
  contacts.set(new Map(rows.map((row) => [row.login, row])));
}

/** @param {string} relation */
export function contactsWho(relation) {
  return [...contacts.value.values()].filter((contact) => contact.relation === relation);
}

/** @param {string} known @param {Partial<Contact>} changes */
function amend(known, changes) {
  const old = contacts.value.get(known);
  if (!old) return;
  contacts.value.delete(known);
  contacts.value.set(changes.login ?? known, { ...old, ...changes });
  contacts.changed();
}

on("Contact", (contact) => {
  if (contact.relation === "none") contacts.value.delete(contact.login);
  else contacts.value.set(contact.login, contact);
  contacts.changed();
});
on("Location", ({ login, place, room, world }) => amend(login, { place, room, world }));
on("Renamed", ({ oldLogin, login }) => amend(oldLogin, { login }));
