// The room that the player is in, and its match, as the server has described them.

import { Code } from "../../wire/events.js";
import { isMe, me } from "./account.js";
import { Cell } from "./cell.js";
import { connection, list, send } from "./server.js";

/** @import { Penalty, Results, Reward, RoomSettings, Seat, ServerEvent } from "../../wire/events.js" */

export class Room {
  /** @type {Cell<Map<string, Seat>>} */
  seats = new Cell(new Map());
  /** @type {Cell<Set<string>>} */
  spectators = new Cell(new Set());
  /** @type {Cell<Set<string>>} */
  unreachable = new Cell(new Set());
  /** @type {Cell<Map<string, string[]>>} */
  loadouts = new Cell(new Map());
  /** Null allows all. */
  allowedItems = new Cell(/** @type {string[] | null} */ (null));
  owner = new Cell("");

  /** @param {RoomSettings} settings */
  constructor(settings) {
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
      case "AllowedItems":
        return this.allowedItems.set(event.items);
      case "Owner":
        return this.owner.set(event.login);
      case "Seat":
        this.seats.value.set(event.login, event);
        return this.seats.changed();
      case "Spectator":
        this.spectators.value.add(event.login);
        return this.spectators.changed();
      case "Loadout":
        this.loadouts.value.set(event.login, event.items);
        return this.loadouts.changed();
      case "Presence":
        this.unreachable.value[event.connected ? "delete" : "add"](event.login);
        return this.unreachable.changed();
      case "Left":
        for (const cell of [this.seats, this.spectators, this.unreachable, this.loadouts]) {
          if (cell.value.delete(event.login)) cell.changed();
        }
    }
  }
}

/** Keeps the events, because the battle's code may still be loading when they come. */
export class Match {
  /** Those that the battle has yet to take. */
  events = new Cell(/** @type {ServerEvent[]} */ ([]));
  /** @type {(Reward | Penalty)[]} The player's own. */
  earnings = [];
  /** @type {Map<string, string>} What each player last drove: a seat may only say `random`. */
  mobiles = new Map();
  /** The ID of the message that a shot or a skip must answer. */
  turnId = 0;
  isOver = false;

  /** @param {string} id @param {RoomSettings} settings @param {Seat[]} seats */
  constructor(id, settings, seats) {
    this.id = id;
    this.settings = settings;
    this.seats = seats;
  }

  /** @param {ServerEvent} event @param {number} id Its message's. */
  apply(event, id) {
    if (event.event === "YourTurn") this.turnId = id;
    else if (event.event === "Results") this.isOver = true;
    else if (event.event === "MobileState") this.mobiles.set(event.login, event.mobile);
    else if ((event.event === "Reward" || event.event === "Penalty") && isMe(event.login)) {
      this.earnings.push(event);
    }
    this.events.value.push(event);
    this.events.changed();
  }
}

export const room = new Cell(/** @type {Room | null} */ (null));
/** The room's number and name, and how it was entered. The server tells these apart from the rest. */
export const door = new Cell({ number: 0, name: "", password: "", watching: false });
/** The match on show, which outlasts the server's until its last shot has been drawn. */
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

connection.onEvent((event, message) => {
  if (event.event === "RoomInfo") {
    door.set({ number: event.number, name: event.name, password: "", watching: false });
  } else if (event.event === "ComputerOffer" && queue.value) {
    queue.set({ ...queue.value, offer: event.strength });
  } else if (event.event === "RoomSettings" && !room.value) {
    forgetRoom();
    room.set(new Room(event));
  } else if ((event.event === "Left" || event.event === "Kicked") && isMe(event.login)) {
    room.set(null);
    if (!match.value?.isOver) match.set(null);
  }
  const here = room.value;
  if (!here) return;
  here.apply(event);
  if (event.event === "MatchStarted") {
    outcome.set(null);
    match.set(new Match(event.matchId, here.settings.value, [...here.seats.value.values()]));
  }
  if (!match.value?.isOver) match.value?.apply(event, message.id);
});
