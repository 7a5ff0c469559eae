// Friends with their whereabouts, requests, and blocked players.

import { Code } from "../../wire/events.js";
import { portrait } from "../art/avatar.js";
import { contacts, contactsWho } from "../state/contacts.js";
import { door, room } from "../state/room.js";
import { send } from "../state/server.js";
import { button, form, iconButton, submit } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { goToRoom } from "./joining.js";
import { befriend, invite, playerName } from "./player.js";
import { goToWorld } from "./travel.js";

/** @import { Contact } from "../../wire/events.js" */
/** @import { Child } from "../ui/dom.js" */

const SMALL = "button small";

/** @param {AbortSignal} signal */
export function friendsPanel(signal) {
  const name = h("input", { name: "login", ariaLabel: "Friend's name", required: true });
  Object.assign(name, { placeholder: "Add by name", autocomplete: "off", autocapitalize: "off" });
  const add = form("compose", ({ login }) => befriend(login.trim()), name, submit("Add"));
  return h("div", "friends", live(signal, [contacts, room, door], h("div", "people"), groups), add);
}

function groups() {
  if (!contacts.value.size) {
    return h("p", "note", "Add a friend to see when they are online, and to join their games.");
  }
  const drop = (/** @type {string} */ verb, /** @type {string} */ login) =>
    iconButton("close", `${verb} ${login}`, () => send(Code.REMOVE_FRIEND, login));
  return [
    group("Requests", "incoming", ({ login }) => [
      button("Accept", () => befriend(login), `${SMALL} primary`),
      drop("Decline", login),
    ]),
    group("Friends", "friend", friendAction),
    group("Asked", "outgoing", ({ login }) => drop("Stop asking", login)),
    group("Blocked", "blocked", ({ login }) =>
      button("Unblock", () => send(Code.BLOCK, login, false), SMALL),
    ),
  ];
}

/** @param {string} title @param {string} relation @param {(contact: Contact) => Child} actions */
function group(title, relation, actions) {
  const away = (/** @type {Contact} */ { place }) => Number(place === "offline");
  const people = contactsWho(relation)
    .sort((one, other) => away(one) - away(other) || one.login.localeCompare(other.login))
    .map((contact) => {
      const who = h("span", "who", playerName(contact.login), whereabouts(contact));
      return h("li", "person", portrait(contact.login, 34), who, actions(contact));
    });
  return people.length > 0 && [h("h3", {}, title), h("ul", {}, people)];
}

/** @param {Contact} contact */
function whereabouts({ place, room: number, world }) {
  /** @type {Record<string, string>} */
  const words = {
    offline: "Offline",
    lobby: "In the lobby",
    room: `In room ${number}`,
    match: "In a match",
  };
  const text = `${words[place] ?? place}${world && ` on ${world}`}`;
  return place && h("small", `presence at-${place}`, text);
}

/** @param {Contact} contact */
function friendAction({ login, place, room: number, world }) {
  if (place === "offline" || (room.value && !world && number === door.value.number)) return null;
  if (room.value) return button("Invite", () => invite(login), SMALL);
  if (world) return button("Join", () => goToWorld(world, number), SMALL);
  const watching = place === "match";
  return number > 0 && button(watching ? "Watch" : "Join", () => goToRoom(number, watching), SMALL);
}
