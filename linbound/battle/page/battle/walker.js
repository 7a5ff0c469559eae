/**
 * Turns a held direction into requests: to walk, or while dead, to move the place to drop in.
 * The mobile is drawn a little ahead of the server's answers, so that it starts at once.
 */

import { clamp } from "./maths.js";
import { WALK_SPEED } from "./unit.js";

/** @import { Field } from "./field.js" */
/** @import { Mask } from "./mask.js" */
/** @import { Unit } from "./unit.js" */

/** Well within the server's limit of messages, with room for acknowledgements. */
const REQUEST_SECONDS = 1 / 14;
/** A tap that turns the mobile round does not move it. */
const TURNING_SECONDS = 0.14;
const MOST_LEAD = 24;
const DROP_SPEED = 420;

export class Walker {
  #direction = 0;
  #hesitation = 0;
  #sinceRequest = REQUEST_SECONDS;
  #unanswered = 0;
  /** @type {number | null} */
  #goal = null;
  /** @type {number | null} */
  #asked = null;
  #blocked = false;
  #field;
  #actions;
  #sound;
  #attempt;

  /**
   * @param {Field} field @param {import("./options.js").Actions} actions
   * @param {import("./sound.js").Sound} sound
   * @param {(request: Promise<unknown>) => Promise<boolean>} attempt
   */
  constructor(field, actions, sound, attempt) {
    this.#field = field;
    this.#actions = actions;
    this.#sound = sound;
    this.#attempt = attempt;
  }

  /** Start going right (1) or left (-1), or stop (0). @param {number} direction */
  steer(direction) {
    const { mine } = this.#field;
    this.#direction = direction;
    if (!direction || !mine) return;
    this.#blocked = false;
    this.#hesitation = mine.facing === direction || mine.dead ? 0 : TURNING_SECONDS;
    if (!mine.dead) mine.facing = direction;
  }

  /** @param {number} x */
  dropAt(x) {
    if (this.#field.mine?.respawn) this.#goal = x;
  }

  /** @param {number} seconds @param {Mask} mask @param {boolean} mayWalk */
  advance(seconds, mask, mayWalk) {
    const { mine } = this.#field;
    this.#sinceRequest += seconds;
    this.#hesitation -= seconds;
    if (!mine) return;
    mine.lead = null;
    const direction = this.#hesitation > 0 || this.#blocked ? 0 : this.#direction;
    if (mine.respawn) {
      if (direction) this.#goal = (this.#goal ?? mine.respawn.x) + direction * DROP_SPEED * seconds;
      if (this.#goal !== null) this.#goal = clamp(this.#goal, 0, mask.width - 1);
      const passingAGap = direction && mask.floor(this.#goal ?? 0, 0) === mask.height;
      if (!passingAGap) this.#ask((x) => this.#actions.chooseDrop(x));
    } else if (mayWalk) {
      this.#walk(mine, mask, direction * WALK_SPEED * seconds);
    } else {
      this.#goal = this.#asked = null;
    }
    const answered = !this.#unanswered && Math.round(this.#goal ?? 0) === this.#asked;
    if (answered && !direction) this.#goal = this.#asked = null;
  }

  /** @param {Unit} mine @param {Mask} mask @param {number} distance */
  #walk(mine, mask, distance) {
    const { place, state } = mine;
    if (!place) return;
    if (!this.#unanswered && this.#asked !== null && this.#asked !== place.x) {
      // The server stopped short: a wall, a fall, or the end of the allowance.
      this.#blocked = true;
      this.#goal = this.#asked = null;
      return;
    }
    if (distance && state?.walkLeft) {
      const reach = Math.min(MOST_LEAD, state.walkLeft);
      this.#goal = clamp((this.#goal ?? place.x) + distance, place.x - reach, place.x + reach);
    }
    if (this.#goal === null) return;
    const y = mask.surface(this.#goal, mine.y);
    if (y !== null && Math.abs(place.y - mine.y) < MOST_LEAD * 2) mine.lead = { x: this.#goal, y };
    this.#ask((x) => {
      this.#sound.play("step");
      return this.#actions.walk(x);
    });
  }

  /** @param {(x: number) => Promise<unknown>} request */
  #ask(request) {
    if (this.#goal === null || this.#sinceRequest < REQUEST_SECONDS) return;
    const x = Math.round(this.#goal);
    if (x === this.#asked) return;
    this.#asked = x;
    this.#sinceRequest = 0;
    this.#unanswered++;
    void this.#attempt(request(x)).then((granted) => {
      this.#unanswered--;
      this.#blocked ||= !granted;
    });
  }
}
