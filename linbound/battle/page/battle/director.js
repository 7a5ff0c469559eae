/** Paces the match's events: each is shown when those before it have been. */

import { Performer } from "./performer.js";

/** @import { Results, ServerEvent } from "/wire/events.js" */
/** @import { Stage } from "./performer.js" */

/** These belong to a shot in flight, and do not wait for it to end. */
const IN_FLIGHT = new Set([
  "Projectile",
  "Path",
  "Crater",
  "Hit",
  "Bolt",
  "TargetHit",
  "Teleported",
]);
/** These wait until no mobile is walking or falling. */
const AT_REST = new Set(["Shot", "Died", "Pickup", "ItemUsed", "Switched", "Turn", "Results"]);
const CATCH_UP_RATE = 4;
const BREATH_SECONDS = 0.8;
const FINALE_SECONDS = 1.8;

export class Director {
  /** @type {{event: ServerEvent, receivedAt: number}[]} */
  #queue = [];
  #turnsBehind = 0;
  #pause = 0;
  /** @type {Results | null} */
  #results = null;
  #field;
  #replay;
  #onFinished;

  /** @param {Stage} stage @param {boolean} replay @param {(results: Results) => void} onFinished */
  constructor(stage, replay, onFinished) {
    this.performer = new Performer(stage);
    this.#field = stage.field;
    this.#replay = replay;
    this.#onFinished = onFinished;
  }

  /** How much faster than life to run, because the server has moved on. */
  get haste() {
    // A turn begins as its players drop in, which is worth the moment that it takes.
    const landing = [...this.#field.units.values()].some((unit) => unit.parachuting);
    return this.#turnsBehind > Number(landing) && !this.#replay ? CATCH_UP_RATE : 1;
  }

  /** @param {ServerEvent} event @param {number} receivedAt */
  enqueue(event, receivedAt) {
    if (event.event === "MatchStarted" && !this.#replay) this.skipAhead();
    if (event.event === "Turn") this.#turnsBehind++;
    this.#queue.push({ event, receivedAt });
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.#turnsBehind > 2 && !this.#replay) this.skipAhead();
    this.performer.advance(seconds);
    this.#pause -= seconds;
    while (this.#queue[0] && this.#mayShow(this.#queue[0].event)) this.#showNext();
    if (this.#pause <= 0) this.#finish();
  }

  /** Bring the field up to date without showing how it got there. */
  skipAhead() {
    this.performer.unseen(() => {
      while (this.#queue[0]) {
        if (!IN_FLIGHT.has(this.#queue[0].event.event)) this.performer.land();
        this.#showNext();
      }
    });
    this.#pause = 0;
    this.#finish();
  }

  /** @param {ServerEvent} event */
  #mayShow({ event }) {
    const { volley } = this.performer;
    if (volley) {
      volley.told = !IN_FLIGHT.has(event);
      return !volley.told;
    }
    if (this.#pause > 0) return false;
    return (
      !AT_REST.has(event) ||
      ![...this.#field.units.values()].some((unit) => unit.moving && !unit.lead)
    );
  }

  #showNext() {
    const next = this.#queue.shift();
    if (!next) return;
    const { event, receivedAt } = next;
    this.performer.show(event, receivedAt);
    if (event.event === "Turn") this.#turnsBehind--;
    if (event.event === "Results") this.#results = event;
    this.#pause = this.#pauseAfter(event.event);
  }

  /** Live, the server leaves the pauses between turns. @param {string} name */
  #pauseAfter(name) {
    const following = this.#queue[0]?.event.event;
    if (name === "Results") return FINALE_SECONDS;
    if (following === "Results") return BREATH_SECONDS;
    const breath = following === "TurnOrder" || name === "Turn" || name === "ItemUsed";
    return this.#replay && breath ? BREATH_SECONDS : 0;
  }

  #finish() {
    const results = this.#results;
    this.#results = null;
    if (results) this.#onFinished(results);
  }
}
