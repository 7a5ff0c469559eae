// Holds a place on a board, and turns presses into one action a turn.

import { decodeState, encodeDo, locate, Op, SHOOT, WALK } from "./codec.js";

/** @import { State } from "./codec.js" */

const RESPAWN_MS = 1500;
const KEEPALIVE_MS = 5000;
const MOST_QUEUED = 2;

export class Pilot {
  /** @type {number | null} */
  player = null;
  /** @type {State | null} */
  state = null;
  /** @type {State | null} */
  previous = null;
  stateAt = 0;
  full = false;
  /** @type {number[]} Directions and SHOOT, in the order in which they were held down. */
  held = [];

  #send;
  /** @type {number[]} */
  #presses = [];
  /** @type {Uint8Array<ArrayBuffer> | null} */
  #thisTurn = null;
  /** @type {number | null} Ahead of the board, which shows a turn late. */
  #facing = null;
  #lockstep = false;
  #justShot = false;
  #aliveAt = 0;
  #greetedAt = Number.NEGATIVE_INFINITY;

  /** @param {(datagram: Uint8Array<ArrayBuffer>) => void} send */
  constructor(send) {
    this.#send = send;
  }

  get me() {
    return locate(this.state, this.player);
  }

  /** @param {number} action A direction or SHOOT. */
  press(action) {
    if (this.me && this.#presses.length < MOST_QUEUED) this.#presses.push(action);
    this.#act();
  }

  /**
   * Asks for a player when there is none, and otherwise breaks the silence.
   * @param {number} now
   */
  tick(now) {
    if (this.me) this.#aliveAt = now;
    const ready = this.player === null || now - this.#aliveAt >= RESPAWN_MS;
    if (now - this.#greetedAt >= (ready ? RESPAWN_MS : KEEPALIVE_MS)) {
      this.#greetedAt = now;
      this.#send(Uint8Array.of(ready ? Op.PLAY : Op.HI));
    }
  }

  /**
   * @param {Uint8Array} datagram
   * @param {number} now
   */
  receive(datagram, now) {
    if (datagram[0] === Op.STATE) this.#observe(decodeState(datagram), now);
    else if (datagram[0] === Op.PLACE) {
      this.player = datagram[1] ?? null;
      this.full = false;
    } else {
      if (datagram[0] === Op.END) this.player = null;
      this.full = true;
    }
  }

  /**
   * @param {State} state
   * @param {number} now
   */
  #observe(state, now) {
    if (state.timestamp === this.state?.timestamp) {
      // Only a server that waits for everyone repeats itself.
      this.#lockstep = true;
      if (this.#thisTurn) this.#send(this.#thisTurn);
    } else {
      [this.previous, this.state, this.stateAt] = [this.state, state, now];
      this.#thisTurn = null;
      if (!this.me) [this.#facing, this.#presses] = [null, []];
    }
    this.#act();
  }

  /** Driving and firing take turns while both are held. */
  #repeat() {
    const direction = this.held.findLast((action) => action !== SHOOT) ?? null;
    return this.held.includes(SHOOT) && (direction === null || !this.#justShot) ? SHOOT : direction;
  }

  #act() {
    const me = this.me;
    if (!me || !this.state || this.#thisTurn) return;
    const facing = this.#facing ?? me.direction;
    const wish = this.#presses.shift() ?? this.#repeat();
    this.#justShot = wish === SHOOT;
    if (wish === null && !this.#lockstep) {
      this.#facing = null;
      return;
    }
    if (wish !== null && wish !== SHOOT) this.#facing = wish;
    const action = wish === facing ? WALK : (wish ?? facing);
    this.#thisTurn = encodeDo(this.state.timestamp, me.number, action);
    this.#send(this.#thisTurn);
  }
}
