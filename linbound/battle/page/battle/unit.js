/** One player's mobile: what the server last said of it, and where it is drawn on its way there. */

import { ease, radians } from "./maths.js";

/** @import { MobileState, Respawn } from "/wire/events.js" */
/** @import { Mask } from "./mask.js" */
/** @import { Point } from "./maths.js" */

/** In pixels a second. */
export const WALK_SPEED = 80;
/** How far above its feet a mobile's shots begin. */
const MUZZLE_HEIGHT = 16;
const GRAVITY = 1100;
const PARACHUTE_SPEED = 420;

export class Unit {
  /** Where it is drawn. */
  x = 0;
  y = 0;
  /** Where the server has it. @type {Point | null} */
  place = null;
  /** Where its own player has asked to walk, ahead of the server's answer. @type {Point | null} */
  lead = null;
  /** @type {MobileState | null} */
  state = null;
  /** @type {Respawn | null} */
  respawn = null;
  life = 0;
  /** Trails the life, to show what was just lost. */
  shownLife = 0;
  dead = false;
  /** False for one that was already dead when the user came. */
  seenAlive = false;
  absent = false;
  parachuting = false;
  /** Whether it has been turned towards its quarry, or by its player. */
  aimed = false;
  facing = 1;
  elevation = 45;
  tilt = 0;
  stride = 0;
  recoil = 0;
  flash = 0;
  /** @type {Point[]} */
  #route = [];
  #fallSpeed = 0;

  /** @param {string} login @param {string} team @param {string} mobile */
  constructor(login, team, mobile) {
    this.login = login;
    this.team = team;
    this.mobile = mobile;
  }

  get maxLife() {
    return Math.max(this.state?.maxLife ?? 0, this.life, 1);
  }

  get moving() {
    return this.#route.length > 0;
  }

  get muzzle() {
    return { x: this.x, y: this.y - MUZZLE_HEIGHT };
  }

  /** The direction of fire: 0 is right, 90 up. */
  get angle() {
    return this.facing > 0 ? this.elevation : 180 - this.elevation;
  }

  set angle(degrees) {
    if (degrees !== 90) this.facing = degrees < 90 ? 1 : -1;
    this.elevation = Math.min(degrees, 180 - degrees);
  }

  /** A point on the line of fire. @param {number} distance @param {number} [angle] */
  along(distance, angle = this.angle) {
    const { x, y } = this.muzzle;
    const turn = radians(angle);
    return { x: x + Math.cos(turn) * distance, y: y - Math.sin(turn) * distance };
  }

  /** @param {Point} point */
  jumpTo({ x, y }) {
    Object.assign(this, { x, y, place: { x, y }, lead: null });
    this.#route = [];
  }

  /** @param {Point} point */
  goTo({ x, y }) {
    if (!this.place) return this.jumpTo({ x, y });
    if (x === this.place.x && y === this.place.y) return;
    this.place = { x, y };
    this.#route.push(this.place);
  }

  /** Take this way to the place last given. @param {Point[]} way */
  goBy(way) {
    if (this.moving && !this.lead) this.#route.splice(-1, 1, ...way.slice(1));
  }

  /** Finish whatever movement is left. */
  settle() {
    if (this.place) this.jumpTo(this.place);
    this.parachuting = false;
  }

  /** @param {number} seconds @param {Mask} mask @param {boolean} steered Its player faces it. */
  advance(seconds, mask, steered) {
    const from = this.x;
    if (this.lead) this.#route = [this.lead];
    else if (this.place && !this.moving) {
      // A wreck drops when its ground goes, though the server has done with it.
      if (this.dead) this.place = { x: this.place.x, y: mask.floor(this.place.x, this.place.y) };
      if (this.x !== this.place.x || this.y !== this.place.y) this.#route = [this.place];
    }
    this.#travel(seconds);
    const walked = this.x - from;
    if (walked && !steered) this.facing = Math.sign(walked);
    this.stride = walked ? this.stride + Math.abs(walked) : this.moving ? this.stride : 0;
    this.tilt = ease(this.tilt, mask.tilt(this), 12, seconds);
    this.shownLife = ease(this.shownLife, this.life, 2.5, seconds);
    this.recoil = ease(this.recoil, 0, 8, seconds);
    this.flash = Math.max(this.flash - seconds, 0);
  }

  /** @param {number} seconds */
  #travel(seconds) {
    const remaining = Math.abs((this.#route.at(-1)?.x ?? this.x) - this.x);
    let reach = (WALK_SPEED + remaining * 1.5) * seconds;
    for (let next = this.#route[0]; next; next = this.#route[0]) {
      const [dx, dy] = [next.x - this.x, next.y - this.y];
      const cliff = dy > 14 && dy > Math.abs(dx) * 2;
      if (Math.abs(dx) > reach) {
        this.x += Math.sign(dx) * reach;
        if (!cliff) this.y += (dy * reach) / Math.abs(dx);
        return;
      }
      reach -= Math.abs(dx);
      this.x = next.x;
      if (cliff || this.#fallSpeed) {
        this.#fallSpeed = this.parachuting ? PARACHUTE_SPEED : this.#fallSpeed + GRAVITY * seconds;
        this.y += this.#fallSpeed * seconds;
        if (this.y < next.y) return;
      }
      this.y = next.y;
      this.#fallSpeed = 0;
      this.parachuting = false;
      this.#route.shift();
    }
  }
}
