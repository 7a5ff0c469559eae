// Every screen. To add one, write a module that exports `show` and give it a row in SCREENS.

import { role } from "../state/account.js";
import { match, outcome, room } from "../state/room.js";
import { route } from "../state/route.js";
import { worlds } from "../state/worlds.js";

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {string} [label] For the menu, where a phone has no room for the title.
 * @property {() => Promise<{show: Show}>} load
 * @property {import("../art/icons.js").IconName} [icon] With one, the screen is in the menu.
 * @property {string[]} [roles] Only these can open it. The server guards its requests.
 * @property {() => boolean} [isOffered] Whether it is in the menu just now.
 * @property {boolean} [fillsWindow]
 * @property {boolean} [showsGame] Whether it is shown anew when another game is chosen.
 */

/**
 * The signal ends when the screen is left. The argument is what follows `=` in the address.
 * @typedef {(signal: AbortSignal, argument: string) => HTMLElement | Promise<HTMLElement>} Show
 */

/** @type {Record<string, Screen>} By the name after the # in the address. */
export const SCREENS = {
  shop: { title: "Shop", icon: "shop", load: () => import("./shop.js") },
  leaders: {
    title: "Leaders",
    icon: "trophy",
    showsGame: true,
    load: () => import("./leaders.js"),
  },
  tournaments: {
    title: "Tournaments",
    label: "Cups",
    icon: "bracket",
    load: () => import("./tournaments.js"),
  },
  guild: { title: "Guild", icon: "guild", load: () => import("./guild.js") },
  profile: {
    title: "Profile",
    icon: "person",
    showsGame: true,
    load: () => import("./profile.js"),
  },
  operate: {
    title: "Operate",
    icon: "gauge",
    roles: ["moderator", "admin"],
    load: () => import("./operator.js"),
  },
  worlds: {
    title: "Worlds",
    icon: "globe",
    isOffered: () => worlds.value.length > 1,
    load: () => import("./worlds.js"),
  },
  replay: { title: "Replay", fillsWindow: true, load: () => import("./replay.js") },
};

/** @type {Record<string, Screen>} These have no address: the server says where the player is. */
const PLAY = {
  lobby: { title: "Lobby", showsGame: true, load: () => import("./lobby.js") },
  room: { title: "Room", load: () => import("./room.js") },
  match: { title: "Match", fillsWindow: true, load: () => import("./match.js") },
  results: { title: "Results", load: () => import("./results.js") },
};

/** @param {Screen} screen */
export function mayOpen({ roles }) {
  return roles?.includes(role.value) ?? true;
}

/** A screen is shown anew when its subject changes. @returns {{screen: Screen, subject: unknown}} */
export function chooseScreen() {
  const { name, argument } = route.value;
  if (match.value) return { screen: PLAY.match, subject: match.value };
  if (Object.hasOwn(SCREENS, name) && mayOpen(SCREENS[name])) {
    return {
      screen: SCREENS[name],
      subject: SCREENS[name].roles ? `${role.value} ${argument}` : argument,
    };
  }
  if (outcome.value) return { screen: PLAY.results, subject: outcome.value };
  return { screen: room.value ? PLAY.room : PLAY.lobby, subject: room.value };
}
