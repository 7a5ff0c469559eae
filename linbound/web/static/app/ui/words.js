// How the protocol's words and numbers are put to people.

/** @import { PlayerResult, Results } from "../../wire/events.js" */

export const DAY = 86_400;
export const STRENGTHS = { easy: "Easy", normal: "Normal", hard: "Hard" };

/** @type {Record<string, string>} */
const TEAMS = {
  A: "Red",
  B: "Blue",
  C: "Green",
  D: "Purple",
  E: "Orange",
  F: "Teal",
  G: "Pink",
  H: "Yellow",
};

export const TEAM_LETTERS = Object.keys(TEAMS);

/** @param {string} letter */
export function teamColour(letter) {
  return TEAMS[letter] ?? letter;
}

/** @param {string} letter */
export function teamName(letter) {
  return `${teamColour(letter)} team`;
}

/** @param {Results} results @param {PlayerResult} [own] The reader's result, if they played. */
export function verdict({ players }, own) {
  const winner = players.find(({ won }) => won);
  if (!winner) return players.length ? "Nobody wins" : "Called off";
  const isAlone = new Set(players.map(({ team }) => team)).size === players.length;
  if (!own) return `${isAlone && players.length > 2 ? winner.login : teamName(winner.team)} wins`;
  return own.won ? "Victory!" : "Defeat";
}

/** `item_delay` becomes `Item delay`. @param {string} name */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {number} amount */
export function figure(amount) {
  return amount.toLocaleString("en");
}

/** @param {number} amount */
export function signed(amount) {
  return amount.toLocaleString("en", { signDisplay: "exceptZero" });
}

/** @param {number} part @param {number} whole */
export function share(part, whole) {
  return whole ? `${Math.round((100 * part) / whole)}%` : "–";
}

/** @param {number} amount @param {string} noun */
export function counted(amount, noun) {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {string[]} names */
export function listed(names) {
  return new Intl.ListFormat("en-GB").format(names);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 2 * DAY) return counted(Math.round(seconds / DAY), "day");
  if (seconds >= 2 * 3600) return counted(Math.round(seconds / 3600), "hour");
  return counted(Math.ceil(seconds / 60), "minute");
}

/** @param {number} unixSeconds */
export function moment(unixSeconds) {
  const date = new Date(unixSeconds * 1000);
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
