// One tournament, kept current.

import { Disconnected, Refusal } from "../../wire/connection.js";
import { Code } from "../../wire/events.js";
import { connection, only, send } from "./server.js";

/** @import { TournamentEntrant, TournamentInfo, TournamentPairing } from "../../wire/events.js" */

const POLL_MS = 1000;

/** A source for `live`. Seeds and the numbers of pairings count from 1. */
export class Tournament {
  /** @type {Set<() => void>} */
  listeners = new Set();
  info = /** @type {TournamentInfo} */ ({});
  /** @type {TournamentEntrant[]} */
  entrants = [];
  /** @type {TournamentPairing[]} */
  pairings = [];
  /** Opens it without a login. */
  key = "";
  heardAt = 0;
  #number;
  #isProjector;
  #version = 0;
  /** How far the server's clock is ahead of this one, in seconds. */
  #skew = 0;

  /** @param {string | number} number @param {string} key */
  constructor(number, key) {
    this.#number = number;
    this.key = key;
    this.#isProjector = Boolean(key);
  }

  /** @param {AbortSignal} signal @param {string | number} number @param {string} [key] */
  static async follow(signal, number, key = "") {
    const tournament = new Tournament(number, key);
    await tournament.refresh();
    tournament.#poll(signal);
    return tournament;
  }

  get rounds() {
    return this.pairings.at(-1)?.round ?? 0;
  }

  get isKnockout() {
    return this.info.format === "knockout";
  }

  /** The earliest that is not over, or else the last. */
  get currentRound() {
    return this.pairings.find(({ state }) => state !== "decided")?.round ?? this.rounds;
  }

  /** @param {number} seed */
  nameOf(seed) {
    return seed > 0 ? this.entrants[seed - 1].login || "(deleted)" : "";
  }

  /** @param {TournamentPairing} pairing */
  secondsLeft({ until }) {
    return Math.max(0, Math.floor(until - this.#skew - Date.now() / 1000));
  }

  async refresh() {
    // The server hangs up on a projector every half minute, since it never logs in.
    if (this.#isProjector) await connection.open();
    const { rows } = await send(Code.SHOW_TOURNAMENT, this.#number, this.#version, this.key);
    const [[info], [{ version, time, key }]] = [
      only(rows, "TournamentInfo"),
      only(rows, "TournamentVersion"),
    ];
    for (const each of only(rows, "TournamentEntrant")) this.entrants[each.seed - 1] = each;
    for (const each of only(rows, "TournamentPairing")) this.pairings[each.number - 1] = each;
    this.entrants.length = info.entrants;
    const skew = time - Date.now() / 1000;
    if (Math.abs(skew - this.#skew) > 2) this.#skew = skew;
    const isNews = version !== this.#version;
    [this.info, this.#version, this.key] = [info, version, key || this.key];
    if (isNews) for (const listener of this.listeners) listener();
    this.heardAt = Date.now();
  }

  /** @param {AbortSignal} signal */
  async #poll(signal) {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (signal.aborted) return;
      try {
        await this.refresh();
      } catch (error) {
        if (!(error instanceof Disconnected || error instanceof Refusal)) throw error;
      }
    }
  }
}
