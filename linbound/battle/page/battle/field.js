/** The match as far as it has been shown. */

import { Unit } from "./unit.js";

/** @import { Column, Due, ItemInfo, Score, Target, WeaponInfo } from "/wire/events.js" */
/** @import { Point } from "./maths.js" */
/** @import { BattleOptions } from "./options.js" */

/** @typedef {{item: string, x: number, y: number, restY: number}} Crate */
/** @typedef {{login: string, number: number, seconds: number, endsAt: number, warning: string}} OpenTurn */

export class Field {
  /** @type {Map<string, Unit>} */
  units = new Map();
  wind = { power: 0, angle: 0 };
  /** @type {OpenTurn | null} */
  turn = null;
  /** Whose turn is open, or was last. */
  actor = "";
  turnNumber = 0;
  /** @type {readonly Due[]} */
  order = [];
  /** @type {readonly Column[]} */
  weather = [];
  /** @type {readonly Target[]} */
  targets = [];
  /** @type {Map<number, Crate>} */
  crates = new Map();
  /** @type {Score | null} */
  score = null;
  suddenDeath = "";
  over = false;
  /** Whether the server has stopped the clock. */
  paused = false;
  /** The user's last shot. @type {{power: number, angle: number, path: Point[]} | null} */
  lastShot = null;
  /** Whether the panels are out of date. */
  changed = true;
  #me;
  #seats;
  #arsenal;

  /** @param {BattleOptions} options */
  constructor({ me, seats, arsenal }) {
    this.#me = me;
    this.#seats = new Map(seats.map((seat) => [seat.login, seat]));
    this.#arsenal = arsenal;
  }

  /** The user's own mobile. */
  get mine() {
    return this.#me === null ? undefined : this.units.get(this.#me);
  }

  get myTurn() {
    return this.turn !== null && this.turn.login === this.#me;
  }

  get secondsLeft() {
    if (!this.turn) return 0;
    if (this.paused) return this.turn.seconds;
    return Math.max(this.turn.endsAt - performance.now(), 0) / 1000;
  }

  /** Whether the user is out, and computers may be all that play on. */
  get isLeftToComputers() {
    const isComputer = (/** @type {Unit} */ unit) => this.#seats.get(unit.login)?.strength;
    const units = [...this.units.values()];
    const playing = units.filter((unit) => !unit.absent && (!unit.dead || unit.respawn));
    return units.some(isComputer) && playing.every(isComputer);
  }

  /** Forget what the server is about to tell again. */
  reset() {
    Object.assign(this, { turn: null, order: [], weather: [], targets: [], suddenDeath: "" });
    this.crates.clear();
    for (const unit of this.units.values()) {
      Object.assign(unit, { place: null, respawn: null, dead: false, seenAlive: false, life: 0 });
    }
  }

  /** @param {import("/wire/events.js").Seat} seat */
  seat(seat) {
    this.#seats.set(seat.login, seat);
    const unit = this.units.get(seat.login);
    if (unit) unit.team = seat.team;
  }

  /** @param {string} login */
  unit(login) {
    const seat = this.#seats.get(login);
    const unit = this.units.get(login) ?? new Unit(login, seat?.team ?? "", seat?.mobile ?? "");
    this.units.set(login, unit);
    return unit;
  }

  /** The nearest thing that a mobile would want to hit. @param {Unit} unit @returns {Point} */
  quarry(unit) {
    const prizes = this.targets.filter((target) => target.value > 0);
    const foes = [...this.units.values()].filter((each) => each.team !== unit.team && !each.dead);
    const distance = (/** @type {Point} */ { x }) => Math.abs(x - unit.x);
    return [...prizes, ...foes].sort((a, b) => distance(a) - distance(b))[0] ?? unit;
  }

  /** @param {string} mobile @returns {WeaponInfo[]} */
  weapons(mobile) {
    return this.#arsenal
      .filter((row) => row.event === "WeaponInfo")
      .filter((row) => row.mobile === mobile);
  }

  /** @param {string} mobile */
  fullWalk(mobile) {
    return this.#arsenal
      .filter((row) => row.event === "MobileInfo")
      .find((row) => row.mobile === mobile)?.walk;
  }

  /** @param {string} item @returns {Pick<ItemInfo, "name" | "description">} */
  item(item) {
    const known = this.#arsenal
      .filter((row) => row.event === "ItemInfo")
      .find((row) => row.item === item);
    return known ?? { name: item, description: "" };
  }
}
