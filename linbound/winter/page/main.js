// The winter page.

import { ARROWS, animate, connect, element, isForGame, show, showStatus } from "/arcade/page.js";
import { decodeNews, encodeShot, Op, SUBSCRIBE_TO_ALL } from "./codec.js";
import { Field } from "./field.js";

/** @import { News } from "./codec.js" */

const SILENCE_MS = 15_000;
const RENEW_MS = 5000;
const NEWS_LINES = 4;

const canvas = element("stage", HTMLCanvasElement);
const nameInput = element("name", HTMLInputElement);
const games = element("games", HTMLSelectElement);
const newsList = element("news", HTMLOListElement);
const field = new Field(canvas);
const score = { hits: 0, misses: 0, breaches: 0 };
const defaultName = `Archer ${100 + Math.floor(Math.random() * 900)}`;
const archer = () => nameInput.value.trim() || defaultName;
nameInput.placeholder = defaultName;

let subscribedAt = 0;
const socket = await connect("winter", SILENCE_MS, {
  opened: subscribe,
  received(datagram) {
    hear(decodeNews(datagram));
    if (performance.now() - subscribedAt > RENEW_MS) subscribe();
  },
  lost() {
    field.zombie = null;
  },
});

function subscribe() {
  subscribedAt = performance.now();
  socket?.send(SUBSCRIBE_TO_ALL);
}

/** @param {News} news */
function hear({ op, game, name, x, y }) {
  if (![...games.options].some((option) => option.value === game))
    games.add(new Option(game, game));
  if (game !== games.value) return;
  if (op === Op.ANNOUNCE) {
    field.zombie = { x, y };
    showStatus(`${name} is coming`, true);
  } else if (op === Op.LOSE) {
    field.breachedAt = performance.now();
    count("breaches");
    endZombie("The zombie reached the Wall.");
  } else {
    field.arrows = [
      ...field.arrows.slice(-50),
      { x, y, hit: op === Op.HIT, at: performance.now() },
    ];
    if (name === archer()) count(op === Op.HIT ? "hits" : "misses");
    if (op === Op.HIT) endZombie(`${name} shot the zombie.`);
  }
}

/** @param {keyof typeof score} figure */
function count(figure) {
  score[figure] += 1;
  show(figure, score[figure]);
}

/** @param {string} sentence */
function endZombie(sentence) {
  field.zombie = null;
  showStatus("All is quiet", true);
  newsList.prepend(Object.assign(document.createElement("li"), { textContent: sentence }));
  newsList.children[NEWS_LINES]?.remove();
}

function shoot() {
  if (games.value) socket?.send(encodeShot(games.value, archer(), field.aim));
}

canvas.addEventListener("pointermove", (event) => field.aimAt(event));
canvas.addEventListener("click", (event) => {
  field.aimAt(event);
  shoot();
});
games.addEventListener("change", () => {
  field.zombie = null;
  subscribe();
});
nameInput.addEventListener("keyup", (event) => event.key === "Enter" && nameInput.blur());
addEventListener("keydown", (event) => {
  const step = ARROWS[event.code];
  if (!isForGame(event) || !(step || event.code === "Space" || event.code === "Enter")) return;
  event.preventDefault();
  if (step) field.moveAim(step);
  else if (!event.repeat) shoot();
});
animate(canvas, (context, now) => field.draw(context, now));
