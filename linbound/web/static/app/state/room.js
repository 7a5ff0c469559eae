// The room that the player is in, and its match, as the server has described them.

import { Code } from "../../wire/events.js";
import { gamePage } from "../games/index.js";
import { isMe, me } from "./account.js";
import { Cell } from "./cell.js";
import { connection, list, send } from "./server.js";

/** @import { Results, RoomSettings, Seat, ServerEvent } from "../../wire/events.js" */
/** @import { GamePage } from "../games/interface.js" */

export class Room {
  /** @type {Cell<Map<string, Seat>>} */
  seats = new Cell(new Map());
  /** @type {Cell<Set<string>>} */
  spectators = new Cell(new Set());
  /** @type {Cell<Set<string>>} */
  unreachable = new Cell(new Set());
  owner = new Cell("");

  /** @param {GamePage} game @param {RoomSettings} settings */
  constructor(game, settings) {
    this.game = game;
    this.settings = new Cell(settings);
  }

  /** A spectator has none. */
  get mySeat() {
    return this.seats.value.get(me.value.login);
  }

  get isMine() {
    return isMe(this.owner.value);
  }

  /** @param {ServerEvent} event */
  apply(event) {
    switch (event.event) {
      case "RoomSettings":
        return this.settings.set(event);
      case "Owner":
        return this.owner.set(event.login);
      case "Seat":
        this.seats.value.set(event.login, event);
        return this.seats.changed();
      case "Spectator":
        this.spectators.value.add(event.login);
        return this.spectators.changed();
      case "Presence":
        this.unreachable.value[event.connected ? "delete" : "add"](event.login);
        return this.unreachable.changed();
      case "Left":
        for (const cell of [this.seats, this.spectators, this.unreachable]) {
          if (cell.value.delete(event.login)) cell.changed();
        }
    }
  }
}

/** Keeps the events, because the game's view may still be loading when they come. */
export class Match {
  /** All so far, from `MatchStarted` on. */
  events = new Cell(/** @type {ServerEvent[]} */ ([]));
  isOver = false;

  /** @param {GamePage} game @param {string} id @param {RoomSettings} settings @param {Seat[]} seats */
  constructor(game, id, settings, seats) {
    this.game = game;
    this.id = id;
    this.settings = settings;
    this.seats = seats;
  }

  /** @param {ServerEvent} event */
  apply(event) {
    if (event.event === "Results") this.isOver = true;
    this.events.value.push(event);
    this.events.changed();
  }
}

export const room = new Cell(/** @type {Room | null} */ (null));
/** The room's number and name, and how it was entered. The server tells these apart from the rest. */
export const door = new Cell({ number: 0, name: "", password: "", watching: false });
/** The match on show, which outlasts the server's until its last animation has ended. */
export const match = new Cell(/** @type {Match | null} */ (null));
/** The match whose results are on show. */
export const outcome = new Cell(/** @type {{match: Match, results: Results} | null} */ (null));
/** When the wait for a quick match began, and the strength of any computer on offer. */
export const queue = new Cell(/** @type {{since: number, offer: string} | null} */ (null));

/** @param {number} number */
export async function lookUpRoom(number) {
  const [info] = await list("RoomInfo", Code.ROOMS, 0, number);
  return info;
}

/** @param {string} name @param {string} password */
export async function createRoom(name, password) {
  const { fields } = await send(Code.CREATE_ROOM, name, password);
  door.set({ number: Number(fields[0]), name, password, watching: false });
}

/** @param {typeof door.value} way */
export async function enterRoom(way) {
  await send(way.watching ? Code.SPECTATE : Code.JOIN_ROOM, way.number, way.password);
  door.set(way);
}

export async function leaveRoom() {
  if (room.value) await send(Code.LEAVE_ROOM);
  forgetRoom();
}

export function forgetRoom() {
  for (const cell of [room, match, outcome, queue]) cell.set(null);
}

connection.onEvent((event) => {
  if (event.event === "RoomInfo") {
    door.set({ number: event.number, name: event.name, password: "", watching: false });
  } else if (event.event === "ComputerOffer" && queue.value) {
    queue.set({ ...queue.value, offer: event.strength });
  } else if (event.event === "RoomSettings" && !room.value) {
    forgetRoom();
    room.set(new Room(gamePage(), event));
  } else if ((event.event === "Left" || event.event === "Kicked") && isMe(event.login)) {
    room.set(null);
    if (!match.value?.isOver) match.set(null);
  }
  const here = room.value;
  if (!here) return;
  here.apply(event);
  if (event.event === "MatchStarted") {
    outcome.set(null);
    const seats = [...here.seats.value.values()];
    match.set(new Match(here.game, event.matchId, here.settings.value, seats));
  }
  if (!match.value?.isOver) match.value?.apply(event);
});
