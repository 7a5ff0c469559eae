// The netgame page.

import { ARROWS, animate, connect, element, isForGame, show, showStatus } from "/arcade/page.js";
import { Kind, SHOOT, STEPS } from "./codec.js";
import { drawBoard } from "./drawing.js";
import { Pilot } from "./pilot.js";

const SILENCE_MS = 4000;
const HOLD_MS = 220;

let pilot = new Pilot(() => {});
let bornAt = 0;
let best = 0;
/** @type {Map<string | number, {action: number, timer: number}>} The keys and fingers that are down. */
const down = new Map();

const socket = await connect("netgame", SILENCE_MS, {
  opened() {
    pilot = new Pilot((datagram) => socket?.send(datagram));
    pilot.tick(performance.now());
  },
  received(datagram) {
    const now = performance.now();
    const wasAlive = pilot.me;
    pilot.receive(datagram, now);
    pilot.tick(now);
    if (!wasAlive) bornAt = now;
    report(Math.floor((now - bornAt) / 1000));
  },
  lost: releaseAll,
});

/** @param {number} streak */
function report(streak) {
  best = Math.max(best, streak);
  show("players", pilot.state?.tiles.filter((tile) => tile.kind === Kind.PLAYER).length ?? 0);
  show("streak", `${streak} s`);
  show("best", `${best} s`);
  if (pilot.me) showStatus("Playing", true);
  else showStatus(pilot.full ? "Waiting for a place" : "Joining the board…");
}

/**
 * A tap acts once. Held for a moment, the action repeats.
 * @param {string | number} source A key's code or a pointer's id. @param {number} action
 */
function press(source, action) {
  release(source);
  pilot.press(action);
  const timer = setTimeout(() => pilot.held.push(action), HOLD_MS);
  down.set(source, { action, timer });
}

/** @param {string | number} source */
function release(source) {
  const { action, timer } = down.get(source) ?? {};
  clearTimeout(timer);
  down.delete(source);
  pilot.held = pilot.held.filter((each) => each !== action);
}

function releaseAll() {
  for (const source of down.keys()) release(source);
}

/** @param {KeyboardEvent} event */
function actionOf({ code }) {
  if (code === "Space") return SHOOT;
  return STEPS.findIndex(([x, y]) => x === ARROWS[code]?.[0] && y === ARROWS[code]?.[1]);
}

addEventListener("keydown", (event) => {
  if (!isForGame(event) || actionOf(event) < 0) return;
  event.preventDefault();
  if (event.repeat) return;
  press(event.code, actionOf(event));
});
addEventListener("keyup", (event) => release(event.code));
addEventListener("pointerup", (event) => release(event.pointerId));
addEventListener("pointercancel", (event) => release(event.pointerId));
addEventListener("blur", releaseAll);
for (const button of document.querySelectorAll("button")) {
  const action = Number(button.dataset.action);
  button.addEventListener("pointerdown", (event) => press(event.pointerId, action));
  // A click with no pointer comes from the keyboard or a screen reader.
  button.addEventListener("click", (event) => event.detail === 0 && pilot.press(action));
}
animate(element("stage", HTMLCanvasElement), (context, now) => drawBoard(context, pilot, now));
