/** The battle's phrases. */

import { counted, SUDDEN_DEATHS } from "../app/ui/words.js";

/** @import { Penalty, Reward } from "../wire/events.js" */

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

/** Why a request failed. @param {unknown} error */
export function reasonOf(error) {
  const { sentence, message } = Object(error);
  return String(sentence || message || "The server refused that.");
}
