/** The battle's phrases. */

/** @import { Penalty, PlayerResult, Results, Reward } from "../wire/events.js" */

/** @type {Record<string, string>} */
const SUDDEN_DEATHS = {
  bigbomb: "Bigger craters",
  double: "Every shot twice",
  ss: "Unlimited super shots",
};

/** @param {string} kind */
export function suddenDeathName(kind) {
  return SUDDEN_DEATHS[kind] ?? kind;
}

/** @param {number} amount */
export function signed(amount) {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Reward | Penalty} payment */
export function gains({ event, gold, points }) {
  const sign = event === "Reward" ? "+" : "−";
  return [gold && `${sign}${gold} gold`, points && sign + counted(points, "point")]
    .filter(Boolean)
    .join(", ");
}

/** @param {Results} results @param {PlayerResult} [mine] */
export function verdict({ players }, mine) {
  const winner = players.find((player) => player.won);
  if (!players.length) return "Called off";
  if (!winner) return "Nobody wins";
  if (!mine) return `Team ${winner.team} wins`;
  return mine.won ? "Victory!" : "Defeat";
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
