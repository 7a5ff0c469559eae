/** One shot in flight: its projectiles, and what is due to happen as they go. */

import { between, pointsOf } from "./maths.js";
import { lookOf } from "./projectiles.js";

/** @import { Path, Projectile } from "/wire/events.js" */
/** @import { Effects } from "./effects.js" */
/** @import { Point } from "./maths.js" */
/** @import { Pen } from "/app/art/pen.js" */

const TRAIL_MS = 22;

class Flight {
  /** @type {Point[]} */
  points = [];
  startMs = 0;
  stepMs = 1;
  look = lookOf("shell");
  ending = "burst";
  /** @type {number | null} */
  statedEndMs = null;
  puffs = 0;
  ended = false;

  get endMs() {
    return this.statedEndMs ?? this.startMs + (this.points.length - 1) * this.stepMs;
  }

  /** Where it is at a time, and which way it is going. @param {number} ms */
  at(ms) {
    const index = Math.max(
      0,
      Math.min(Math.floor((ms - this.startMs) / this.stepMs), this.points.length - 2),
    );
    const from = this.points[index] ?? { x: 0, y: 0 };
    const to = this.points[index + 1] ?? from;
    const left = this.startMs + index * this.stepMs;
    // The last step is cut short by whatever the projectile meets.
    const share = Math.min((ms - left) / Math.max(Math.min(this.stepMs, this.endMs - left), 1), 1);
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    return { x: from.x + dx * share, y: from.y + dy * share, heading: Math.atan2(dy, dx) };
  }
}

export class Volley {
  /** Whether the server has said all that happens in it. */
  told = false;
  #ms = 0;
  /** @type {Map<number, Flight>} */
  #flights = new Map();
  /** @type {{ms: number, happen: () => void}[]} */
  #due = [];

  get finished() {
    const flights = [...this.#flights.values()];
    return (
      this.told &&
      !this.#due.length &&
      flights.every((flight) => flight.ended || !flight.points.length)
    );
  }

  /** The first projectile's whole path. */
  get path() {
    return this.#flight(0).points;
  }

  /** The leading projectile, and where it will end. */
  get leader() {
    const [flight] = this.#airborne();
    return flight && { at: flight.at(this.#ms), end: flight.at(flight.endMs) };
  }

  /** @param {Path} path */
  extend({ projectile, startMs, stepMs, coordinates }) {
    const flight = this.#flight(projectile);
    if (!flight.points.length) Object.assign(flight, { startMs, stepMs });
    flight.points.push(...pointsOf(coordinates));
    flight.ended = false;
  }

  /** @param {Projectile} description */
  describe({ projectile, kind, ending, endMs }) {
    Object.assign(this.#flight(projectile), { look: lookOf(kind), ending, statedEndMs: endMs });
  }

  /** @param {number} ms @param {() => void} happen */
  schedule(ms, happen) {
    this.#due.push({ ms, happen });
    this.#due.sort((a, b) => a.ms - b.ms);
  }

  /** The colours of the projectile that ends nearest to a time. @param {number} ms */
  blastColours(ms) {
    const gap = (/** @type {Flight} */ flight) => Math.abs(flight.endMs - ms);
    return ([...this.#flights.values()].sort((a, b) => gap(a) - gap(b))[0] ?? new Flight()).look
      .blast;
  }

  /** @param {number} seconds @param {Effects} effects */
  advance(seconds, effects) {
    this.#ms += seconds * 1000;
    for (const flight of this.#airborne()) {
      const { trail } = flight.look;
      const until = Math.min(this.#ms, flight.endMs);
      const puffsDue = (until - flight.startMs) / TRAIL_MS;
      for (; flight.puffs < puffsDue; flight.puffs++) {
        const at = flight.at(flight.startMs + flight.puffs * TRAIL_MS);
        effects.smoke(at, trail[flight.puffs % trail.length], between(3, 5.5));
      }
      flight.ended = this.#ms >= flight.endMs;
      if (flight.ended && flight.ending === "split") effects.ring(flight.at(until), 34, "#fff");
    }
    while (this.#due[0] && this.#due[0].ms <= this.#ms) this.#due.shift()?.happen();
  }

  /** @param {Pen} pen In map coordinates. */
  draw(pen) {
    for (const flight of this.#airborne()) {
      const { x, y, heading } = flight.at(this.#ms);
      const { motion, draw } = flight.look;
      const turn =
        motion === "spin" ? this.#ms / 90 : motion ? Math.sin(this.#ms / 45) / 5 : heading;
      const mirror = motion === "upright" && Math.cos(heading) < 0 ? -1 : 1;
      pen.at(x, y, turn, () => {
        pen.context.scale(mirror * 1.15, 1.15);
        draw(pen);
      });
    }
  }

  #airborne() {
    return [...this.#flights.values()].filter(
      (each) => !each.ended && each.startMs <= this.#ms && each.points.length,
    );
  }

  /** @param {number} number */
  #flight(number) {
    const flight = this.#flights.get(number) ?? new Flight();
    this.#flights.set(number, flight);
    return flight;
  }
}
