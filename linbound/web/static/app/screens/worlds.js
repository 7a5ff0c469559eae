// The world list.

import { goToWorld } from "../parts/travel.js";
import { me } from "../state/account.js";
import { contacts, contactsWho } from "../state/contacts.js";
import { hasPage, isHere, loadWorlds, worlds } from "../state/worlds.js";
import { bar, button, heading, panel } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { figure } from "../ui/words.js";

/** @import { World } from "../../wire/events.js" */

const REFRESH_MS = 5000;
const TOP_LEVEL = 255;

/** @param {AbortSignal} signal */
export async function show(signal) {
  await loadWorlds();
  // A lost connection has its own banner.
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), REFRESH_MS);
  const refresh = () => loadWorlds().catch(() => {});
  return live(signal, [worlds, contacts, me], panel("stack"), () => [
    heading("Worlds"),
    h("p", "note", "Each world has its own rooms. Your account, friends and guild come with you."),
    h("ul", "worlds", worlds.value.map(card)),
  ]);
}

/** @param {World} world */
function card(world) {
  const { name, load, players } = world;
  const friends = contactsWho("friend").filter(
    (friend) => friend.place !== "offline" && friend.world === (isHere(world) ? "" : name),
  );
  const crowd = [count(players, "player"), friends.length > 0 && count(friends.length, "friend")];
  return h(
    "li",
    isHere(world) ? "world here" : "world",
    h("h3", {}, name),
    h("small", {}, levels(world)),
    bar(`Load of ${name}`, load, 100),
    h("span", {}, crowd.filter(Boolean).join(" · ")),
    way(world),
  );
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {World} world */
function levels({ minLevel, maxLevel }) {
  if (maxLevel < TOP_LEVEL) return `Levels ${minLevel} to ${maxLevel}`;
  return minLevel ? `Level ${minLevel} and up` : "All levels";
}

/** @param {World} world */
function way(world) {
  const { level } = me.value;
  if (isHere(world)) return h("b", "way", "You are here");
  if (level < world.minLevel || level > world.maxLevel) return h("b", "way", "Not for your level");
  if (world.load >= 100) return h("b", "way", "Full");
  if (!hasPage(world)) return h("b", "way", "Not for browsers");
  const properties = { className: "button primary", ariaLabel: `Enter ${world.name}` };
  return button("Enter", () => goToWorld(world.name), properties);
}
