/** The user's intentions, whichever device they come from: aiming, charging and the requests. */

import { counted } from "/app/ui/words.js";
import { Refusal } from "/wire/connection.js";
import { Status } from "/wire/events.js";
import { clamp } from "./maths.js";
import { Walker } from "./walker.js";

/** @import { Field } from "./field.js" */
/** @import { Actions } from "./options.js" */

export const FULL_POWER = 1000;
export const SUPER_SHOT = 55;
const CHARGE_MS = 2600;
/** A weaker shot was a click, and would only hit the shooter. */
const LEAST_POWER = 50;
const HOLD_LONGER = "Hold FIRE to build up power, then let go.";
const BLIP_MS = 90;
/** A charge is let go this long before the turn would be lost. */
const LAST_MOMENT_SECONDS = 0.4;
const REPEAT_AFTER_SECONDS = 0.25;
const DEGREES_PER_SECOND = 36;

export class Pilot {
  weapon = 1;
  /** @type {number | null} */
  #chargedSince = null;
  #lastBlip = 0;
  /** The turn that the user has asked to end. @type {Field["turn"]} */
  #ended = null;
  #aiming = { direction: 0, held: 0 };
  #field;
  #actions;
  #sound;
  #attempt;

  /**
   * @param {Field} field @param {Actions} actions @param {import("./sound.js").Sound} sound
   * @param {(request: Promise<unknown>) => Promise<boolean>} attempt Shows a refusal.
   */
  constructor(field, actions, sound, attempt) {
    this.#field = field;
    this.#actions = actions;
    this.#sound = sound;
    this.#attempt = attempt;
    this.walker = new Walker(field, actions, sound, attempt);
  }

  get mayAct() {
    return this.#field.myTurn && this.#field.turn !== this.#ended;
  }

  get charging() {
    return this.#chargedSince !== null;
  }

  /** From 0 to 1. */
  get charge() {
    return this.#chargedSince === null
      ? 0
      : Math.min((performance.now() - this.#chargedSince) / CHARGE_MS, 1);
  }

  /** Start raising (1) or lowering (-1) the gun, or stop (0). @param {number} direction */
  raise(direction) {
    this.#aiming = { direction, held: 0 };
    this.#elevate(direction);
  }

  /** @param {number} dx @param {number} dy Any distance along the line of fire, y down. */
  aimTowards(dx, dy) {
    const { mine } = this.#field;
    if (!mine || mine.dead) return;
    mine.angle = Math.round((Math.atan2(Math.max(-dy, 0), dx) * 180) / Math.PI);
    this.#elevate(0);
  }

  /** @param {number} weapon */
  choose(weapon) {
    const wait = weapon === SUPER_SHOT && this.#field.mine?.state?.superWait;
    if (wait) return this.#refuse(`Your super shot is ready in ${counted(wait, "turn")}.`);
    this.weapon = weapon;
    this.#field.changed = true;
    this.#sound.play("click");
  }

  beginCharge() {
    if (this.mayAct) this.#chargedSince ??= performance.now();
    this.#field.changed = true;
  }

  /** @param {boolean} fire False to call the shot off. */
  endCharge(fire) {
    const { mine } = this.#field;
    const power = Math.round(this.charge * FULL_POWER);
    if (fire && this.charging && this.mayAct && mine) {
      if (power < LEAST_POWER) this.#refuse(HOLD_LONGER);
      else void this.#endTurn(this.#actions.shoot(power, mine.angle, this.weapon));
    }
    this.#chargedSince = null;
    this.#field.changed = true;
  }

  skip() {
    if (this.mayAct) void this.#endTurn(this.#actions.skip());
  }

  /** @param {number} slot */
  useItem(slot) {
    const item = this.#field.mine?.state?.items[slot];
    if (item && this.mayAct) void this.#attempt(this.#actions.useItem(item));
  }

  switchMobile() {
    if (this.mayAct && this.#field.mine?.state?.reserve)
      void this.#attempt(this.#actions.switchMobile());
  }

  /** Let go of everything, as when the window loses the keyboard. */
  relax() {
    this.endCharge(false);
    this.raise(0);
    this.walker.steer(0);
  }

  /** @param {number} seconds @param {import("./mask.js").Mask} mask */
  advance(seconds, mask) {
    const { secondsLeft, mine } = this.#field;
    const now = performance.now();
    const steps = () =>
      Math.floor(Math.max(this.#aiming.held - REPEAT_AFTER_SECONDS, 0) * DEGREES_PER_SECOND);
    const before = steps();
    this.#aiming.held += seconds;
    this.#elevate(this.#aiming.direction * (steps() - before));
    this.walker.advance(seconds, mask, this.mayAct && !this.charging);
    if (this.weapon === SUPER_SHOT && mine?.state?.superWait) this.choose(1);
    if (!this.charging) return;
    if (!this.mayAct || secondsLeft < LAST_MOMENT_SECONDS) this.endCharge(true);
    else if (now - this.#lastBlip > BLIP_MS) {
      this.#lastBlip = now;
      this.#sound.charge(this.charge);
    }
  }

  /** @param {string} sentence */
  #refuse(sentence) {
    void this.#attempt(Promise.reject(new Refusal(Status.INVALID, sentence)));
  }

  /** @param {number} degrees */
  #elevate(degrees) {
    const { mine } = this.#field;
    if (!mine?.state) return;
    mine.elevation = clamp(mine.elevation + degrees, mine.state.minAngle, mine.state.maxAngle);
  }

  /** @param {Promise<unknown>} request */
  async #endTurn(request) {
    this.#ended = this.#field.turn;
    if (!(await this.#attempt(request))) this.#ended = null;
    this.#field.changed = true;
  }
}
