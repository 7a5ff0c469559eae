/** Short-lived sights: smoke, fire, debris, lightning and floating figures. */

import { TAU, WHITE } from "/app/art/pen.js";
import { between } from "./maths.js";

/** @import { Point } from "./maths.js" */
/** @import { Pen } from "/app/art/pen.js" */

/**
 * @typedef {object} Particle
 * @property {number} x
 * @property {number} y
 * @property {number} vx
 * @property {number} vy
 * @property {number} gravity
 * @property {number} drag
 * @property {number} age
 * @property {number} span In seconds.
 * @property {(pen: Pen, x: number, y: number, spent: number) => void} draw `spent` goes from 0 to 1.
 */

const MOST_PARTICLES = 320;

/** @param {string} colour @param {number} radius @returns {Particle["draw"]} */
const puff = (colour, radius) => (pen, x, y, spent) =>
  pen.dot(x, y, radius * Math.min(0.55 + spent * 4, 1) * (1 - spent * spent), colour);

export class Effects {
  /** @type {Particle[]} */
  #particles = [];
  /** @type {Particle[]} */
  #figures = [];

  /** @param {{matches: boolean}} calm Whether the user wants little motion. */
  constructor(calm) {
    this.calm = calm;
  }

  clear() {
    this.#particles = [];
    this.#figures = [];
  }

  /** @param {Point} at @param {string} colour @param {number} radius */
  smoke(at, colour, radius, span = 0.7, rise = 8) {
    this.#add(at, span, puff(colour, radius), { vx: between(-6, 6), vy: between(-6, 6) - rise });
  }

  /** @param {Point} at @param {number} radius @param {string[]} colours From rim to core. */
  blast(at, radius, colours) {
    this.#scatter(7, radius * 3.2, (motion) => {
      const draw = puff("#4d4560b0", radius * between(0.35, 0.55));
      this.#add(at, between(0.8, 1.2), draw, { ...motion, drag: 4, gravity: -150 });
    });
    colours.forEach((colour, layer) => {
      const size = radius * (1 - (0.62 * layer) / colours.length);
      this.#add(at, 0.45, puff(colour, size * 0.7));
      this.#scatter(8, size * 7.5, (motion) => {
        const draw = puff(colour, size * between(0.3, 0.55));
        this.#add(at, between(0.45, 0.62) - layer * 0.03, draw, { ...motion, drag: 8 });
      });
    });
    this.ring(at, radius * 2.1, WHITE);
    if (!this.calm.matches) this.#add(at, 0.13, puff(WHITE, radius * 1.1));
    this.sparkle(at, colours, radius * 9);
  }

  /** @param {Point} at @param {number} radius @param {string} colour */
  ring(at, radius, colour) {
    this.#add(at, 0.38, ({ context }, x, y, spent) => {
      context.beginPath();
      context.arc(x, y, radius * Math.sqrt(spent), 0, TAU);
      context.strokeStyle = colour;
      context.lineWidth = 7 * (1 - spent);
      context.stroke();
    });
  }

  /** @param {Point} at @param {string[]} colours */
  sparkle(at, colours, speed = 150) {
    this.#scatter(12, speed, (motion, n) => {
      const draw = puff(colours[n % colours.length] ?? WHITE, between(2, 4));
      this.#add(at, between(0.5, 0.9), draw, { ...motion, drag: 2.5, gravity: 90 });
    });
  }

  /** @param {Point} at @param {string[]} colours */
  debris(at, colours) {
    if (this.calm.matches) return;
    for (const colour of [...colours, ...colours, ...colours]) {
      const [size, spin] = [between(0.6, 1.4), between(-14, 14)];
      const motion = { vx: between(-210, 210), vy: between(-430, -130), gravity: 850 };
      /** @type {Particle["draw"]} */
      const draw = (pen, x, y, spent) => {
        const scale = size * Math.min(1, 5 * (1 - spent));
        pen.at(x, y, spent * spin, () => pen.shape("M-4-3l5-2 4 4-2 5-6-1Z", colour), scale);
      };
      this.#add(at, between(0.7, 1.2), draw, motion);
    }
  }

  /** Lightning from the sky. @param {Point} at */
  bolt(at) {
    const path = new Path2D(`M${at.x} ${at.y}`);
    for (let y = at.y - 40; y > at.y - 2000; y -= 45) path.lineTo(at.x + between(-18, 18), y);
    this.#add(at, 0.4, ({ context }, _x, _y, spent) => {
      context.strokeStyle = "#ffe14d";
      context.lineWidth = 13 * (1 - spent);
      context.stroke(path);
      context.strokeStyle = WHITE;
      context.lineWidth = 5 * (1 - spent);
      context.stroke(path);
    });
  }

  /** Text that rises from a point, clear of any that is there. @param {Point} at @param {string} text @param {string} colour */
  figure(at, text, colour, size = 28) {
    let y = at.y - 62;
    for (const other of [...this.#figures].sort((a, b) => b.y - a.y)) {
      if (Math.abs(other.x - at.x) < 60 && Math.abs(other.y - y) < 34) y = other.y - 34;
    }
    /** @type {Particle["draw"]} */
    const draw = (pen, x, y, spent) => {
      const pop = this.calm.matches ? 1 : 1 + Math.max(0, 0.6 - spent * 6);
      const scale = pop * Math.min(1, 9 * (1 - spent));
      pen.at(x, y, 0, () => pen.text(text, 0, 0, Math.round(size), colour), scale);
    };
    this.#figures.push({
      x: at.x,
      y,
      vx: 0,
      vy: -30,
      gravity: 0,
      drag: 0,
      age: 0,
      span: 1.7,
      draw,
    });
  }

  /** @param {number} seconds */
  advance(seconds) {
    /** @param {Particle} each */
    const lives = (each) => {
      const kept = Math.exp(-each.drag * seconds);
      each.vx *= kept;
      each.vy = each.vy * kept + each.gravity * seconds;
      each.x += each.vx * seconds;
      each.y += each.vy * seconds;
      each.age += seconds;
      return each.age < each.span;
    };
    this.#particles = this.#particles.filter(lives).slice(-MOST_PARTICLES);
    this.#figures = this.#figures.filter(lives);
  }

  /** @param {Pen} pen In map coordinates. */
  draw(pen) {
    for (const each of this.#particles) each.draw(pen, each.x, each.y, each.age / each.span);
  }

  /** @param {Pen} pen In screen coordinates. @param {import("./camera.js").Camera} camera */
  drawFigures(pen, camera) {
    for (const each of this.#figures) {
      const { x, y } = camera.toScreen(each);
      each.draw(pen, x, y, each.age / each.span);
    }
  }

  /** @param {Point} at @param {number} span @param {Particle["draw"]} draw @param {Partial<Particle>} [motion] */
  #add({ x, y }, span, draw, motion) {
    this.#particles.push({
      x,
      y,
      vx: 0,
      vy: 0,
      gravity: 0,
      drag: 0,
      age: 0,
      span,
      draw,
      ...motion,
    });
  }

  /** @param {number} count @param {number} speed @param {(motion: Partial<Particle>, n: number) => void} emit */
  #scatter(count, speed, emit) {
    for (let n = 0; n < count; n++) {
      const [heading, pace] = [((n + Math.random()) / count) * TAU, speed * between(0.6, 1)];
      emit({ vx: Math.cos(heading) * pace, vy: Math.sin(heading) * pace }, n);
    }
  }
}
