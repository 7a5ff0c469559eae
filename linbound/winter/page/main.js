// The winter page.

import { Memory } from "/app/state/storage.js";
import { h } from "/app/ui/dom.js";
import { ARROWS, animate, connect, element, isForGame, show, showStatus } from "/arcade/page.js";
import { decodeNews, encodeShot, Op, SUBSCRIBE_TO_ALL } from "./codec.js";
import { Field } from "./field.js";

/** @import { News } from "./codec.js" */

const SILENCE_MS = 15_000;
const RENEW_MS = 5000;
const NEWS_LINES = 4;
const VERDICT_MS = 5000;

const canvas = element("stage", HTMLCanvasElement);
const nameInput = element("name", HTMLInputElement);
const games = element("games", HTMLSelectElement);
const newsList = element("news", HTMLOListElement);
const field = new Field(canvas);
const score = { hits: 0, misses: 0, breaches: 0 };
const { recall, remember } = /** @type {Memory<{archer: string}>} */ (new Memory());
const defaultName = `Archer ${100 + Math.floor(Math.random() * 900)}`;
const archer = () => nameInput.value.trim() || defaultName;
nameInput.placeholder = defaultName;
nameInput.value = recall("archer") ?? "";

/** @type {{name: string, x: number, y: number, at: number}[]} Shots from this page that await a verdict. */
let inFlight = [];
/** The game that the archer chose, which a server that has restarted may or may not have. */
let favourite = "";

const socket = await connect("winter", SILENCE_MS, {
  opened() {
    if (!games.length) showStatus("Waiting for a zombie", true);
    subscribe();
  },
  received: (datagram) => hear(decodeNews(datagram)),
  lost() {
    field.zombie = null;
    favourite ||= games.value;
    games.replaceChildren();
  },
});
setInterval(subscribe, RENEW_MS);

function subscribe() {
  socket?.send(SUBSCRIBE_TO_ALL);
}

/** Names are not unique, so a verdict must also fit a shot. @param {News} verdict */
function takeOwnShot({ name, x, y }) {
  inFlight = inFlight.filter(({ at }) => performance.now() - at < VERDICT_MS);
  const index = inFlight.findIndex((shot) => shot.name === name && shot.x === x && shot.y === y);
  return index >= 0 && inFlight.splice(index, 1);
}

/** @param {News} news */
function hear(news) {
  const { op, game, name, x, y } = news;
  if (![...games.options].some((option) => option.value === game))
    games.add(new Option(game, game, false, game === favourite));
  if (game !== games.value) return;
  if (op === Op.ANNOUNCE) {
    field.zombie = { x, y };
    showStatus(`${name} is coming`, true);
  } else if (op === Op.LOSE) {
    field.breachedAt = performance.now();
    count("breaches");
    endZombie("The zombie reached the Wall.", false);
  } else {
    field.arrows = [
      ...field.arrows.slice(-50),
      { x, y, hit: op === Op.HIT, at: performance.now() },
    ];
    if (takeOwnShot(news)) count(op === Op.HIT ? "hits" : "misses");
    if (op === Op.HIT) endZombie(`${name} shot the zombie.`, true);
  }
}

/** @param {keyof typeof score} figure */
function count(figure) {
  score[figure] += 1;
  show(figure, score[figure]);
}

/** @param {string} sentence @param {boolean} stopped */
function endZombie(sentence, stopped) {
  field.zombie = null;
  showStatus(stopped ? "All is quiet" : "The Wall is breached", stopped);
  newsList.prepend(h("li", {}, sentence));
  newsList.children[NEWS_LINES]?.remove();
}

function shoot() {
  if (!games.value) return;
  inFlight.push({ name: archer(), ...field.aim, at: performance.now() });
  socket?.send(encodeShot(games.value, archer(), field.aim));
}

canvas.addEventListener("pointermove", (event) => field.aimAt(event));
canvas.addEventListener("click", (event) => {
  field.aimAt(event);
  shoot();
});
games.addEventListener("change", () => {
  field.zombie = null;
  favourite = games.value;
  showStatus("Waiting for a zombie", true);
  games.blur();
  subscribe();
});
nameInput.addEventListener("input", () => remember("archer", nameInput.value));
nameInput.addEventListener("keyup", (event) => event.key === "Enter" && nameInput.blur());
addEventListener("keydown", (event) => {
  const step = ARROWS[event.code];
  if (!isForGame(event) || !(step || event.code === "Space" || event.code === "Enter")) return;
  event.preventDefault();
  if (step) field.moveAim(step);
  else if (!event.repeat) shoot();
});
animate(canvas, (context, now) => field.draw(context, now));
