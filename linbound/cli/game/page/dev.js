// Shows the real client once for each seat, and follows the daemon through its restarts.

import { h } from "/app/ui/dom.js";

/**
 * @typedef {object} Status
 * @property {number} run Changes when the daemon has restarted.
 * @property {number} page Changes when one of the game's browser files has.
 * @property {string} game
 * @property {string} title
 * @property {number} players
 * @property {number | null} room
 * @property {string} problem The latest.
 * @property {number} problems
 */

const NAMES = "Ann Bob Cat Dan Eve Fay Gus Hal Ida Jon Kim Lou".split(" ");
const SPECTATOR = "Spectator";
const POLL_MS = 250;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const watching = /** @type {HTMLInputElement} */ (find("#spectator"));

/** @type {Map<string, HTMLElement>} */
const seats = new Map();
let seatedFor = "";
let problemShown = "";

/** @param {Status} status */
function show(status) {
  document.title = `${status.title} · linbound game dev`;
  find("h1").textContent = status.title;
  find("[role=status]").textContent = "Save a file, and this page follows.";
  if (seatedFor !== `${status.run} ${status.page}`) clear();
  seatedFor = `${status.run} ${status.page}`;
  if (problemShown !== `${status.run} ${status.problems}`) showProblem(status.problem);
  problemShown = `${status.run} ${status.problems}`;
  for (const [index, name] of NAMES.slice(0, status.players).entries()) {
    if (status.room) seat(name, `room=${status.room}`);
    else if (index === 0) seat(name, `create=${status.game}`);
  }
  if (watching.checked && status.room) seat(SPECTATOR, `watch=${status.room}`);
  else unseat(SPECTATOR);
}

/** @param {string} name @param {string} hash */
function seat(name, hash) {
  if (seats.has(name)) return;
  const frame = h("iframe", { title: name, src: `/?seat=${name}#${hash}` });
  frame.addEventListener("load", () => frame.contentWindow?.addEventListener("error", showError));
  const figure = h("figure", {}, h("figcaption", {}, name), frame);
  seats.set(name, figure);
  find("main").append(figure);
}

/** @param {string} name */
function unseat(name) {
  seats.get(name)?.remove();
  seats.delete(name);
}

function clear() {
  for (const name of seats.keys()) unseat(name);
  showProblem("");
}

/** @param {ErrorEvent} event */
function showError({ message, filename, lineno }) {
  showProblem(`${message}\n${filename.replace(location.origin, "")}, line ${lineno}`);
}

/** @param {string} text */
function showProblem(text) {
  find("#problem pre").textContent = text;
  find("#problem").hidden = !text;
}

async function poll() {
  try {
    show(await (await fetch("/dev/status.json")).json());
  } catch {
    clear();
    find("[role=status]").textContent = "Waiting for linbound game dev…";
  }
  setTimeout(poll, POLL_MS);
}

find("#problem button").addEventListener("click", () => showProblem(""));
poll();
