/** The keyboard, and mouse and touch on the field. */

import { SUPER_SHOT } from "./pilot.js";
import { GUIDE_LENGTH } from "./scene.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./maths.js" */
/** @import { Pilot } from "./pilot.js" */

const TAP_PIXELS = 8;

/**
 * @param {Pilot | null} pilot @param {Record<string, () => void>} shortcuts By `KeyboardEvent.code`.
 * @param {AbortSignal} signal
 */
export function listenToKeys(pilot, shortcuts, signal) {
  /** @type {Set<string>} */
  const down = new Set();
  const axis = (/** @type {string} */ plus, /** @type {string} */ minus) =>
    Number(down.has(plus)) - Number(down.has(minus));
  const steer = () => pilot?.walker.steer(axis("ArrowRight", "ArrowLeft"));
  const raise = () => pilot?.raise(axis("ArrowUp", "ArrowDown"));
  /** @type {Record<string, () => void>} */
  const held = {
    ArrowLeft: steer,
    ArrowRight: steer,
    ArrowUp: raise,
    ArrowDown: raise,
    Space: () => (down.has("Space") ? pilot?.beginCharge() : pilot?.endCharge(true)),
  };
  /** @type {Record<string, () => void>} */
  const pressed = {
    Digit1: () => pilot?.choose(1),
    Digit2: () => pilot?.choose(2),
    Digit3: () => pilot?.choose(SUPER_SHOT),
    KeyS: () => pilot?.switchMobile(),
    Escape: () => pilot?.endCharge(false),
    ...shortcuts,
  };
  for (let slot = 0; slot < 6; slot++) pressed[`Digit${slot + 4}`] = () => pilot?.useItem(slot);

  /** @param {KeyboardEvent} event */
  function press(event) {
    const target = event.target instanceof Element ? event.target : null;
    const act = (pilot && held[event.code]) ?? pressed[event.code];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target?.closest("input, textarea, select, dialog")) return;
    if (event.code === "Enter" && target?.closest("button, a")) return;
    event.preventDefault();
    if (event.repeat) return;
    down.add(event.code);
    act();
  }

  /** @param {KeyboardEvent} event */
  function release(event) {
    if (!down.delete(event.code)) return;
    event.preventDefault();
    held[event.code]?.();
  }

  function releaseAll() {
    down.clear();
    pilot?.relax();
  }

  addEventListener("keydown", press, { signal });
  addEventListener("keyup", release, { signal });
  addEventListener("blur", releaseAll, { signal });
}

/**
 * Drag to pan, wheel or pinch to zoom, drag the arrow to aim, tap to choose where to drop in.
 * @param {HTMLCanvasElement} canvas @param {Camera} camera
 * @param {import("./field.js").Field} field @param {Pilot | null} pilot
 */
export function listenToPointers(canvas, camera, field, pilot) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let travelled = 0;
  let aiming = false;
  const pointOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
  const gap = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a.x - b.x, a.y - b.y);

  /** @param {Point} point */
  function onGuide(point) {
    const { mine } = field;
    if (!mine || !field.myTurn) return false;
    return [0, 0.5, 1].some(
      (share) => gap(point, camera.toScreen(mine.along(GUIDE_LENGTH * share))) < 36,
    );
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    travelled = pointers.size > 1 ? TAP_PIXELS : 0;
    aiming = pointers.size === 1 && onGuide(pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
    if (!from) return void canvas.classList.toggle("bt-aimable", onGuide(to));
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    travelled += gap(from, to);
    if (other) {
      camera.magnify(gap(to, other) / (gap(from, other) || 1), other);
    } else if (aiming && field.mine) {
      const muzzle = camera.toScreen(field.mine.muzzle);
      pilot?.aimTowards(to.x - muzzle.x, to.y - muzzle.y);
    } else if (travelled >= TAP_PIXELS) {
      camera.pan(to.x - from.x, to.y - from.y);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < TAP_PIXELS) {
      pilot?.walker.dropAt(camera.toMap(pointOf(event)).x);
    }
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.magnify(Math.exp(-event.deltaY / 600), pointOf(event));
    },
    { passive: false },
  );
}
