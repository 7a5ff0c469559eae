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
let holding = 0;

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
  lost: release,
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
 * A tap acts once. Held for a moment, the action repeats every turn.
 * @param {number} action
 */
function press(action) {
  release();
  pilot.press(action);
  holding = setTimeout(() => {
    pilot.held = action;
  }, HOLD_MS);
}

function release() {
  clearTimeout(holding);
  pilot.held = null;
}

/** @param {KeyboardEvent} event */
function actionOf({ code }) {
  if (code === "Space") return SHOOT;
  return STEPS.findIndex(([x, y]) => x === ARROWS[code]?.[0] && y === ARROWS[code]?.[1]);
}

let lastKey = "";
addEventListener("keydown", (event) => {
  if (!isForGame(event) || actionOf(event) < 0) return;
  event.preventDefault();
  if (event.repeat) return;
  lastKey = event.code;
  press(actionOf(event));
});
addEventListener("keyup", (event) => event.code === lastKey && release());
for (const ending of ["pointerup", "pointercancel", "blur"]) addEventListener(ending, release);
for (const button of document.querySelectorAll("button")) {
  const action = Number(button.dataset.action);
  button.addEventListener("pointerdown", () => press(action));
  // A click with no pointer comes from the keyboard or a screen reader.
  button.addEventListener("click", (event) => event.detail === 0 && pilot.press(action));
}
animate(element("stage", HTMLCanvasElement), (context, now) => drawBoard(context, pilot, now));
