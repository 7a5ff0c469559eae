// The player's own paddle, which follows the keys, the mouse or a finger with no delay.

import { clamp, HEIGHT, PADDLE_SPEED, REACH, TICK_MS } from "./motion.js";

/** @type {Record<string, number>} */
const KEYS = { ArrowUp: -1, ArrowLeft: -1, KeyW: -1, ArrowDown: 1, ArrowRight: 1, KeyS: 1 };
const KEY_SPEED = 28;

export class Controls {
  y = HEIGHT / 2;
  aim = HEIGHT / 2;
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {HTMLElement} board @param {SVGGraphicsElement} field @param {AbortSignal} signal */
  constructor(board, field, signal) {
    board.onpointerdown = board.onpointermove = ({ clientX, clientY }) => {
      const { y } = new DOMPoint(clientX, clientY).matrixTransform(field.getScreenCTM()?.inverse());
      this.aim = y;
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (
        !(event.code in KEYS) ||
        /** @type {Element} */ (event.target).closest("input, select, dialog")
      )
        return;
      event.preventDefault();
      this.#held.add(event.code);
    };
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
  }

  /** Moves as the server will, once it has the aim. @param {number} elapsedMs */
  move(elapsedMs) {
    const ticks = elapsedMs / TICK_MS;
    const push = [...this.#held].reduce((sum, code) => sum + KEYS[code], 0);
    if (push) this.aim = this.y + Math.sign(push) * KEY_SPEED * ticks;
    this.aim = Math.round(clamp(this.aim, REACH, HEIGHT - REACH));
    this.y += clamp(this.aim - this.y, -PADDLE_SPEED * ticks, PADDLE_SPEED * ticks);
  }
}
