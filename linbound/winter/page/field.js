// Draws the field, with the Wall on the right, or at the bottom of a tall screen.

import { fillBox, fillDisc } from "/arcade/page.js";
import { LENGTH, WIDTH } from "./codec.js";

/** @typedef {{x: number, y: number}} Cell */
/** @typedef {Cell & {hit: boolean, at: number}} Arrow */

const ARROW_MS = 1200;
const BREACH_MS = 900;
const FLAKES = 70;

export class Field {
  /** @type {Cell | null} */
  zombie = null;
  /** @type {Cell} */
  aim = { x: 4, y: 8 };
  /** @type {Arrow[]} */
  arrows = [];
  breachedAt = Number.NEGATIVE_INFINITY;

  #canvas;
  #stillness = matchMedia("(prefers-reduced-motion: reduce)");

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @param {MouseEvent} event */
  aimAt({ offsetX, offsetY }) {
    const [right, down] = [offsetX / this.#canvas.clientWidth, offsetY / this.#canvas.clientHeight];
    const [across, along] = this.#turned(right, down);
    this.#setAim(Math.floor(across * WIDTH), Math.floor(along * LENGTH));
  }

  /** @param {[number, number]} step On the screen. */
  moveAim(step) {
    const [across, along] = this.#turned(...step);
    this.#setAim(this.aim.x + across, this.aim.y + along);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} now
   */
  draw(context, now) {
    this.arrows = this.arrows.filter((arrow) => now - arrow.at < ARROW_MS);
    context.save();
    this.#drawGround(context, now);
    context.restore();
    for (const arrow of this.arrows) {
      this.#at(context, arrow, () => drawArrow(context, arrow.hit, (now - arrow.at) / ARROW_MS));
    }
    const time = this.#stillness.matches ? 0 : now;
    if (this.zombie) this.#at(context, this.zombie, () => drawZombie(context, time));
    this.#at(context, this.aim, () => drawSight(context));
    drawSnow(context, time);
  }

  /**
   * Between the screen's axes and the field's, either way.
   * @param {number} first
   * @param {number} second
   */
  #turned(first, second) {
    return this.#canvas.width > this.#canvas.height ? [second, first] : [first, second];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #setAim(x, y) {
    this.aim = { x: Math.max(0, Math.min(WIDTH - 1, x)), y: Math.max(0, Math.min(LENGTH - 1, y)) };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} now
   */
  #drawGround(context, now) {
    const { width, height } = this.#canvas;
    if (width > height) context.transform(0, height / WIDTH, width / LENGTH, 0, 0, 0);
    else context.scale(width / WIDTH, height / LENGTH);
    const snow = context.createLinearGradient(0, 0, 0, LENGTH);
    snow.addColorStop(0, "#101b3c");
    snow.addColorStop(1, "#3a5794");
    context.fillStyle = snow;
    context.fillRect(0, 0, WIDTH, LENGTH);
    context.fillStyle = "#ffffff0a";
    for (let y = 0; y < LENGTH; y++) {
      for (let x = y % 2; x < WIDTH; x += 2) context.fillRect(x, y, 1, 1);
    }
    fillBox(context, "#8fb8e6", 0, LENGTH - 0.7, WIDTH, 0.7, 0);
    for (let x = 0; x < WIDTH; x++) {
      fillBox(context, "#d9edff", x + 0.12, LENGTH - 1, 0.76, 0.62, 0.1);
      if (x % 3) continue;
      fillDisc(context, "#ff9f4350", x + 0.5, LENGTH - 0.68, 0.3);
      fillDisc(context, "#ff8a1f", x + 0.5, LENGTH - 0.68, 0.13);
    }
    context.globalAlpha = Math.max(0, 0.45 * (1 - (now - this.breachedAt) / BREACH_MS));
    fillBox(context, "#ff5d6c", 0, 0, WIDTH, LENGTH, 0);
  }

  /**
   * Draws something upright, one unit across, in the middle of a cell.
   * @param {CanvasRenderingContext2D} context
   * @param {Cell} cell
   * @param {() => void} draw
   */
  #at(context, { x, y }, draw) {
    const { width, height } = this.#canvas;
    const [right, down] = this.#turned((x + 0.5) / WIDTH, (y + 0.5) / LENGTH);
    const unit = Math.max(width, height) / LENGTH;
    context.save();
    context.translate(right * width, down * height);
    context.scale(unit, unit);
    draw();
    context.restore();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} time
 */
function drawZombie(context, time) {
  fillDisc(context, "#7df0c026", 0, 0, 0.8);
  context.rotate(Math.sin(time / 260) * 0.12);
  fillBox(context, "#7de0a8", -0.52, 0.08, 1.04, 0.14, 0.07);
  for (const x of [-0.22, 0.05]) fillBox(context, "#7de0a8", x, 0.3, 0.17, 0.26, 0.05);
  fillBox(context, "#7566c4", -0.28, 0.02, 0.56, 0.38, 0.08);
  fillBox(context, "#9af0bd", -0.29, -0.52, 0.58, 0.56, 0.18);
  fillDisc(context, "#0b1226", -0.12, -0.28, 0.09);
  fillDisc(context, "#0b1226", 0.13, -0.29, 0.06);
  fillBox(context, "#0b1226", -0.12, -0.11, 0.26, 0.05, 0.02);
}

/** @param {CanvasRenderingContext2D} context */
function drawSight(context) {
  context.strokeStyle = "#ff9f43";
  context.lineWidth = 0.08;
  context.beginPath();
  context.arc(0, 0, 0.44, 0, 2 * Math.PI);
  context.stroke();
  for (let tick = 0; tick < 4; tick++) {
    context.rotate(Math.PI / 2);
    fillBox(context, "#ff9f43", 0.28, -0.04, 0.34, 0.08, 0.04);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {boolean} hit
 * @param {number} progress
 */
function drawArrow(context, hit, progress) {
  context.globalAlpha = 1 - progress;
  fillDisc(
    context,
    hit ? "#ffd166" : "#ffffff55",
    0,
    0,
    0.2 + Math.sqrt(progress) * (hit ? 1.8 : 0.4),
  );
  context.rotate(-0.7);
  fillBox(context, "#f3dfc1", 0, -0.035, 0.85, 0.07, 0.03);
  fillBox(context, "#ff5d6c", 0.6, -0.11, 0.26, 0.22, 0.05);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} time
 */
function drawSnow(context, time) {
  const { width, height } = context.canvas;
  for (let flake = 0; flake < FLAKES; flake++) {
    const depth = 1 + (flake % 3);
    const x = ((Math.sin(flake * 91) * 1e3 + 1e3 + (time * depth) / 3e5) % 1) * width;
    const y = ((flake * 0.618 + (time * depth) / 4e4) % 1) * height;
    fillDisc(context, "#ffffff55", x, y, depth * 0.7 * devicePixelRatio);
  }
}
