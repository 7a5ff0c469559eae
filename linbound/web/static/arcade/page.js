// What the pages of services share: their canvas, keys, status line and connection.

import { Socket, socketUrl } from "../wire/socket.js";

/** @type {Record<string, [number, number]>} Steps on the screen, by physical key. */
export const ARROWS = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new TypeError(`The page has no #${id}.`);
}

/**
 * @param {string} id
 * @param {string | number} value
 */
export function show(id, value) {
  const target = element(id, HTMLElement);
  // A screen reader would say it again.
  if (target.textContent !== String(value)) target.textContent = String(value);
}

/** @param {string} text */
export function showStatus(text, good = false) {
  show("status", text);
  element("status", HTMLElement).classList.toggle("good", good);
}

/**
 * Whether a key is meant for the game, and not for a form field or the browser.
 * @param {KeyboardEvent} event
 */
export function isForGame(event) {
  // A list or a link keeps only the keys that open it.
  const takers = Object.hasOwn(ARROWS, event.code) ? "input" : "input, select, a";
  const typing = event.target instanceof Element && event.target.matches(takers);
  return !(typing || event.ctrlKey || event.metaKey || event.altKey);
}

/**
 * Draws every frame, on a canvas with as many pixels as it covers.
 * @param {HTMLCanvasElement} canvas
 * @param {(context: CanvasRenderingContext2D, now: number) => void} draw
 */
export function animate(canvas, draw) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const frame = () => {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.save();
    draw(context, performance.now());
    context.restore();
    requestAnimationFrame(frame);
  };
  frame();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} color
 * @param {[x: number, y: number, width: number, height: number, radius: number]} box
 */
export function fillBox(context, color, ...box) {
  context.fillStyle = color;
  context.beginPath();
  context.roundRect(...box);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} color
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function fillDisc(context, color, x, y, radius) {
  fillBox(context, color, x - radius, y - radius, 2 * radius, 2 * radius, radius);
}

/**
 * Keeps a game's WebSocket up, also when it dies without a word. Resolves to null if the game is off.
 * @param {string} game
 * @param {number} silenceMs After so long a silence, a new WebSocket shows whether the server is there.
 * @param {{opened(): void, received(datagram: Uint8Array): void, lost(): void}} handlers
 */
export async function connect(game, silenceMs, handlers) {
  const site = await fetch("/site.json").then(
    (answer) => (answer.ok ? answer.json() : null),
    () => null,
  );
  if (site && !site.games.includes(game)) {
    showStatus(`This server does not host ${game}.`);
    return null;
  }
  let heardAt = 0;
  let isChecking = false;
  const socket = new Socket(socketUrl(game), {
    opened() {
      heardAt = performance.now();
      handlers.opened();
    },
    received(datagram) {
      heardAt = performance.now();
      handlers.received(datagram);
    },
    lost() {
      if (isChecking) return;
      showStatus("Reconnecting…");
      handlers.lost();
    },
  });
  setInterval(() => {
    if (!socket.isOpen || performance.now() - heardAt <= silenceMs) return;
    // A slow game is silent too, so only a failure to get through counts as a loss.
    isChecking = true;
    socket.redial();
    isChecking = false;
  }, 1000);
  return socket;
}
