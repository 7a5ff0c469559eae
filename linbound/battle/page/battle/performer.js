/** What each event does to the field, and how it looks and sounds. */

import { GOLD, WHITE } from "/app/art/pen.js";
import { signed, verdict } from "/app/ui/words.js";
import { gains, suddenDeathName } from "../words.js";
import { pointsOf } from "./maths.js";
import { FIRE, MAGIC } from "./projectiles.js";
import { Volley } from "./volley.js";

/** @import * as Wire from "/wire/events.js" */

/**
 * @typedef {object} Stage
 * @property {import("./field.js").Field} field
 * @property {import("./ground.js").Ground} ground
 * @property {import("./effects.js").Effects} effects
 * @property {import("./camera.js").Camera} camera
 * @property {import("./sound.js").Sound} sound
 * @property {import("./notices.js").Notices} notices
 */

const HARM = "#ff6b5e";
const HEALTH = "#7dee8b";
const CHILL = "#9fe3ff";
const DROP_HEIGHT = 340;

export class Performer {
  /** @type {Volley | null} */
  volley = null;
  /** Where the last shot burst, until the next turn. @type {import("./maths.js").Point | null} */
  impact = null;
  #stage;
  #seen = true;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.volley?.advance(seconds, this.#stage.effects);
    if (this.volley?.finished) this.volley = null;
  }

  /** End the shot in flight at once. */
  land() {
    if (this.volley) this.volley.told = true;
    this.advance(Number.MAX_SAFE_INTEGER);
  }

  /** Do something without sound, and leave no trace of motion. @param {() => void} work */
  unseen(work) {
    this.#seen = false;
    work();
    this.#seen = true;
    this.#stage.effects.clear();
    for (const unit of this.#stage.field.units.values()) unit.settle();
  }

  /** @param {Wire.ServerEvent} event @param {number} receivedAt */
  show(event, receivedAt) {
    if ("timeMs" in event && this.volley)
      this.volley.schedule(event.timeMs, () => this.#perform(event, 0));
    else this.#perform(event, receivedAt);
  }

  /** @param {Wire.ServerEvent} event @param {number} receivedAt */
  #perform(event, receivedAt) {
    const { field, ground, notices } = this.#stage;
    field.changed = true;
    switch (event.event) {
      case "MatchStarted":
        this.volley = this.impact = null;
        field.reset();
        return ground.restore();
      case "Seat":
        return field.seat(event);
      case "Presence":
        return this.#mark(event.login, !event.connected);
      case "Left":
        return this.#mark(event.login, true);
      case "Wind":
        return this.#update({ wind: event });
      case "Weather":
        return this.#update({ weather: event.columns });
      case "Targets":
        return this.#update({ targets: event.targets });
      case "Score":
        return this.#update({ score: event });
      case "TurnOrder":
        return this.#update({ order: event.players });
      case "Turn":
        return this.#beginTurn(event, receivedAt);
      case "Notice":
        return this.#note(event, receivedAt);
      case "Skipped":
        this.#float(event.sender, "Skip", WHITE, 20);
        return this.#update({ turn: null });
      case "Shot":
        return this.#fire(event);
      case "Projectile":
        return this.volley?.describe(event);
      case "Path":
        return this.volley?.extend(event);
      case "Crater":
        return this.#burst(event);
      case "Bolt":
        this.#stage.effects.bolt(event);
        return this.#play("bolt");
      case "Hit":
        return this.#hit(event);
      case "TargetHit":
        return this.#burstTarget(event);
      case "Teleported":
        return this.#teleport(event);
      case "Position":
        return this.#place(event);
      case "Walked":
        return field.unit(event.login).goBy(pointsOf(event.coordinates));
      case "MobileState":
        return void Object.assign(field.unit(event.login), { state: event, mobile: event.mobile });
      case "Switched":
        field.unit(event.login).mobile = event.mobile;
        this.#stage.effects.blast(field.unit(event.login).muzzle, 24, ["#dcdfee", WHITE]);
        return this.#play("warp");
      case "ItemUsed":
        this.#float(event.login, `${field.item(event.item).name}!`, GOLD, 20);
        return this.#play("item");
      case "Healed":
        this.#stage.effects.sparkle(field.unit(event.login).muzzle, [HEALTH, WHITE]);
        return this.#float(event.login, signed(event.life), HEALTH);
      case "Drained":
        for (const { login, dead } of field.units.values()) {
          if (!dead) this.#float(login, signed(-event.life), HARM);
        }
        return this.#play("hurt");
      case "Died":
        return this.#die(event);
      case "Respawn":
        return void Object.assign(field.unit(event.login), { respawn: event.turns ? event : null });
      case "DroppedIn":
        return this.#dropIn(event);
      case "Drop": {
        const y = field.crates.get(event.number)?.y ?? event.y - DROP_HEIGHT;
        return void field.crates.set(event.number, {
          item: event.item,
          x: event.x,
          y,
          restY: event.y,
        });
      }
      case "Pickup":
        field.crates.delete(event.number);
        if (!event.login) return;
        this.#float(event.login, `+ ${field.item(event.item).name}`, GOLD, 18);
        return this.#play("coin");
      case "Reward":
      case "Penalty":
        return this.#pay(event);
      case "SuddenDeath":
        notices.banner("Sudden death", suddenDeathName(event.kind));
        this.#play("alarm");
        return this.#update({ suddenDeath: event.kind });
      case "Results": {
        const mine = event.players.find(({ login }) => login === field.mine?.login);
        notices.banner(verdict(event, mine));
        this.#play(mine?.won === false ? "defeat" : "victory");
        return this.#update({ turn: null, over: true });
      }
    }
  }

  /** @param {Partial<Stage["field"]>} changes */
  #update(changes) {
    Object.assign(this.#stage.field, changes);
  }

  /** @param {string} login @param {boolean} absent */
  #mark(login, absent) {
    const unit = this.#stage.field.units.get(login);
    if (unit) unit.absent = absent;
  }

  /** @param {Wire.Turn} turn @param {number} receivedAt */
  #beginTurn({ login, number, seconds }, receivedAt) {
    const { field, camera, notices } = this.#stage;
    for (const unit of field.units.values()) {
      if (!unit.aimed) unit.facing = field.quarry(unit).x < unit.x ? -1 : 1;
      unit.aimed = true;
    }
    const turn = { login, number, seconds, endsAt: receivedAt + seconds * 1000, warning: "" };
    const isNew = number !== field.turnNumber;
    this.#update({ turn, actor: login, turnNumber: number });
    this.impact = null;
    camera.release();
    if (!field.myTurn || !isNew || !this.#seen) return;
    notices.announceTurn();
    this.#play("turn");
  }

  /** @param {Wire.Notice} notice @param {number} receivedAt */
  #note({ kind, text }, receivedAt) {
    const { field } = this.#stage;
    if (kind === "paused" || kind === "resumed") field.paused = kind === "paused";
    if (!field.turn) return;
    if (kind === "resumed") field.turn.endsAt = receivedAt + field.turn.seconds * 1000;
    if (kind === "turn") field.turn.warning = text;
  }

  /** @param {Wire.Shot} shot */
  #fire({ sender, angle, power }) {
    const { field, camera, effects } = this.#stage;
    const unit = field.unit(sender);
    this.volley = new Volley();
    Object.assign(unit, { angle, recoil: 1 });
    field.turn = null;
    if (unit === field.mine) field.lastShot = { power, angle, path: this.volley.path };
    effects.blast(unit.along(34), 9, FIRE);
    camera.release();
    this.#play("fire");
  }

  /** @param {Wire.Crater} crater */
  #burst(crater) {
    const { ground, effects, camera } = this.#stage;
    if (this.volley && this.#seen) {
      effects.blast(crater, crater.radius * 0.9 + 12, this.volley.blastColours(crater.timeMs));
      effects.debris(crater, ground.coloursIn(crater));
      if (!effects.calm.matches) camera.shake(crater.radius / 4);
      this.impact = crater;
      this.#play("blast");
    }
    ground.dig(crater);
  }

  /** @param {Wire.Hit} hit */
  #hit({ login, damage, absorbed, delay }) {
    const unit = this.#stage.field.unit(login);
    unit.life = Math.max(unit.life - damage, 0);
    unit.flash = 0.16;
    if (damage) this.#float(login, signed(-damage), HARM, 24 + Math.min(damage / 25, 16));
    if (absorbed) this.#float(login, `Shield ${signed(-absorbed)}`, CHILL, 17);
    if (delay) this.#float(login, `Delay ${signed(delay)}`, CHILL, 17);
    this.#play("hurt");
  }

  /** @param {Wire.TargetHit} hit */
  #burstTarget({ number, value }) {
    const { field, effects } = this.#stage;
    const target = field.targets.find((each) => each.number === number);
    if (!target) return;
    field.targets = field.targets.filter((each) => each !== target);
    effects.sparkle(target, MAGIC, 260);
    effects.figure(target, signed(value), value > 0 ? GOLD : HARM, 32);
    this.#play(value > 0 ? "coin" : "refusal");
  }

  /** @param {Wire.Teleported} arrival */
  #teleport(arrival) {
    const { field, effects } = this.#stage;
    const unit = field.unit(arrival.login);
    effects.blast(unit.muzzle, 18, MAGIC);
    unit.jumpTo(arrival);
    effects.blast(unit.muzzle, 18, MAGIC);
    this.#play("warp");
  }

  /** @param {Wire.Position} position */
  #place(position) {
    const unit = this.#stage.field.unit(position.login);
    unit.goTo(position);
    unit.life = position.life;
    if (!unit.seenAlive) unit.shownLife = position.life;
    unit.seenAlive ||= position.life > 0;
  }

  /** @param {Wire.Died} death */
  #die({ login }) {
    const { field, effects, notices } = this.#stage;
    const unit = field.unit(login);
    Object.assign(unit, { dead: true, life: 0, lead: null });
    if (field.turn?.login === login) field.turn = null;
    if (!unit.seenAlive || !this.#seen) return;
    if (!field.turn) this.impact = unit;
    effects.blast(unit.muzzle, 40, FIRE);
    effects.debris(unit.muzzle, ["#66708f", "#3d3a55", GOLD]);
    notices.toast(unit === field.mine ? "You are down" : `${login} is down`, "", "bad");
    this.#play("death");
  }

  /** @param {Wire.DroppedIn} arrival */
  #dropIn({ login, x, y }) {
    const unit = this.#stage.field.unit(login);
    unit.jumpTo({ x, y: y - DROP_HEIGHT });
    unit.goTo({ x, y });
    Object.assign(unit, { dead: false, respawn: null, parachuting: true });
    this.impact = { x, y };
    this.#play("warp");
  }

  /** @param {Wire.Reward | Wire.Penalty} payment */
  #pay(payment) {
    const { field, notices } = this.#stage;
    const mine = payment.login === field.mine?.login;
    // Everyone is paid for the outcome at once, and the banner tells of that.
    if (!this.#seen || ["victory", "defeat"].includes(payment.name)) return;
    const tone = payment.event === "Reward" ? "good" : "bad";
    notices.toast(
      mine ? payment.name : `${payment.name} · ${payment.login}`,
      mine ? gains(payment) : "",
      tone,
    );
    if (mine && tone === "good") this.#play("coin");
  }

  /** @param {string} login @param {string} text @param {string} colour @param {number} [size] */
  #float(login, text, colour, size) {
    this.#stage.effects.figure(this.#stage.field.unit(login), text, colour, size);
  }

  /** @param {import("./sound.js").SoundName} name */
  #play(name) {
    if (this.#seen) this.#stage.sound.play(name);
  }
}
