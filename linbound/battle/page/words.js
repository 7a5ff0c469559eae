// The game's phrases.

import { counted, teamName } from "/app/ui/words.js";

/** @import { Penalty, Reward, Score } from "/wire/events.js" */

/** @type {Record<string, string>} */
export const ROOM_TYPES = { solo: "Solo", duo: "Duo", multi: "Shared lives", points: "Targets" };

/** @type {Record<string, string>} */
export const ROOM_TYPE_HINTS = {
  solo: "One life each. The last team standing wins.",
  duo: "Bring two mobiles, and switch between them.",
  multi: "The fallen drop back in while their team has lives.",
  points: "Burst targets, and race to the winning score.",
};

/** @type {Record<string, string>} */
export const SUDDEN_DEATHS = { bigbomb: "Big craters", double: "Double shots", ss: "Super shots" };

/** @type {Record<string, string>} Each is worded so that more is better. */
export const EFFECTS = {
  energy: "Life",
  delay: "Speed",
  item_delay: "Item speed",
  pit: "Craters",
  popularity: "Gold earned",
};

/** @param {string} kind */
export function suddenDeathName(kind) {
  return SUDDEN_DEATHS[kind] ?? kind;
}

/** @param {Reward | Penalty} payment */
export function gains({ event, gold, points }) {
  const sign = event === "Reward" ? "+" : "−";
  return [gold && `${sign}${gold} gold`, points && sign + counted(points, "point")]
    .filter(Boolean)
    .join(", ");
}

/** @param {Score} score @param {string} team @param {number} amount */
export function scoreInWords({ unit }, team, amount) {
  const lives = `${amount} ${amount === 1 ? "life" : "lives"} left`;
  return `${teamName(team)}: ${unit === "lives" ? lives : counted(amount, "point")}`;
}

/** @param {{power: number, angle: number}} wind */
export function windInWords({ power, angle }) {
  const ways = [
    "right",
    "up and right",
    "up",
    "up and left",
    "left",
    "down and left",
    "down",
    "down and right",
  ];
  return power ? `Wind ${power}, blowing ${ways[Math.round(angle / 45) % 8]}` : "No wind";
}
