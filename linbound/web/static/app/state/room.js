// The room that the player is in, and its match, as the server has described them.

import { Code } from "../../wire/events.js";
import { ViewJoiner } from "../../wire/views.js";
import { ANY_GAME, chooseGame, currentGameId, gamePage } from "../games/index.js";
import { isMe, me } from "./account.js";
import { Cell } from "./cell.js";
import { connection, list, send } from "./server.js";
import { ViewReader } from "./views.js";

/** @import { GameSettings, Results, RoomSettings, Seat, ServerEvent, TournamentRoom } from "../../wire/events.js" */
/** @import { GamePage } from "../games/interface.js" */
/** @import { GameView, Rules } from "./views.js" */

/** @typedef {Omit<GameSettings, "event"> & RoomSettings} Settings Those of one kind are blank. */

/** With no teams, each plays alone. @type {Settings} */
const BLANK = {
  event: "RoomSettings",
  type: "",
  map: "",
  side: "",
  teams: 0,
  teamSize: 1,
  suddenDeathTurn: 0,
  suddenDeath: "",
  game: "",
  minSeats: 0,
  maxSeats: 0,
  options: "{}",
};

export class Room {
  /** @type {Cell<Map<string, Seat>>} */
  seats = new Cell(new Map());
  /** @type {Cell<Set<string>>} */
  spectators = new Cell(new Set());
  /** @type {Cell<Set<string>>} */
  unreachable = new Cell(new Set());
  /** @type {Cell<Set<string>>} */
  programs = new Cell(new Set());
  owner = new Cell("");
  /** The pairing for which a tournament has made this room, if one has. */
  pairing = new Cell(/** @type {TournamentRoom | null} */ (null));
  rated = new Cell(true);
  settings = new Cell(BLANK);
  rules = new Cell(/** @type {Rules} */ ({ title: "", verbs: {}, options: {} }));
  #joiner = new ViewJoiner();

  /** @param {RoomSettings | GameSettings} settings */
  constructor(settings) {
    this.apply(settings);
    this.game = gamePage(this.settings.value.game);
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
      case "GameSettings":
        return this.settings.set({ ...BLANK, ...event, event: BLANK.event });
      case "View":
        return (
          event.part === "rules" && this.rules.set(this.#joiner.add(event) ?? this.rules.value)
        );
      case "TournamentRoom":
        return this.pairing.set(event);
      case "Owner":
        return this.owner.set(event.login);
      case "Rated":
        return this.rated.set(event.rated);
      case "Program":
        this.programs.value.add(event.login);
        return this.programs.changed();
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
        for (const cell of [this.seats, this.spectators, this.unreachable, this.programs]) {
          if (cell.value.delete(event.login)) cell.changed();
        }
    }
  }
}

/** Keeps the events, because the game's view may still be loading when they come. */
export class Match {
  /** All so far but for the views. After an outage, a second `MatchStarted` begins a snapshot. */
  events = new Cell(/** @type {ServerEvent[]} */ ([]));
  /** The latest, in a game whose views are JSON. */
  view = new Cell(/** @type {GameView | null} */ (null));
  /** @type {GameView[]} All of them, in a replay. */
  views = [];
  isOver = false;
  /** Whether its earlier events were lost to a reload or a new login. */
  isPartial = false;
  #reader = new ViewReader();
  #isReplay;

  /** @param {Room} room As it is when the match starts. @param {string} id */
  constructor(room, id, isReplay = false) {
    this.game = room.game;
    this.id = id;
    this.tournament = room.pairing.value?.tournament ?? 0;
    this.settings = room.settings.value;
    this.rules = room.rules.value;
    this.seats = [...room.seats.value.values()];
    this.#isReplay = isReplay;
  }

  /** A player's place at the end, or 0 if the game gave them none. @param {string} login */
  placeOf(login) {
    const { players = [], places = {} } = this.view.value ?? {};
    return places[players.find((player) => player.login === login)?.id ?? ""] ?? 0;
  }

  /** @param {ServerEvent} event */
  apply(event) {
    if (event.event === "View") {
      const view = this.#reader.add(event);
      if (view && this.#isReplay) this.views.push(view);
      return this.view.set(view ?? this.view.value);
    }
    if (event.event === "MatchStarted") this.#reader = new ViewReader();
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
/** Why the match's clock stands still, as after a restart, or nothing. */
export const pause = new Cell("");
/** The match whose results are on show. */
export const outcome = new Cell(/** @type {{match: Match, results: Results} | null} */ (null));
/** When the wait for a quick match began, and the strength of any computer on offer. */
export const queue = new Cell(/** @type {{since: number, offer: string} | null} */ (null));

/** @param {number} number */
export async function lookUpRoom(number) {
  const [info] = await list("RoomInfo", Code.ROOMS, 0, number, ANY_GAME);
  return info;
}

/** @param {string} name @param {string} password */
export async function createRoom(name, password) {
  const { fields } = await send(Code.CREATE_ROOM, name, password, currentGameId());
  door.set({ number: Number(fields[0]), name, password, watching: false });
}

/** @param {typeof door.value} way */
export async function enterRoom(way) {
  await send(way.watching ? Code.SPECTATE : Code.JOIN_ROOM, way.number, way.password, ANY_GAME);
  door.set(way);
}

/** The server describes the room anew, though not its password. */
export async function stopSpectating() {
  const way = door.value;
  await send(Code.STOP_SPECTATING);
  await send(Code.PING);
  if (door.value.number === way.number) door.set({ ...way, watching: false });
}

export async function leaveRoom() {
  if (room.value) await send(Code.LEAVE_ROOM);
  forgetRoom();
}

export function forgetRoom() {
  for (const cell of [room, match, outcome, queue]) cell.set(null);
  pause.set("");
}

connection.onEvent((event) => {
  if (event.event === "RoomInfo") {
    door.set({ number: event.number, name: event.name, password: "", watching: false });
  } else if (event.event === "ComputerOffer" && queue.value) {
    queue.set({ ...queue.value, offer: event.strength });
  } else if ((event.event === "RoomSettings" || event.event === "GameSettings") && !room.value) {
    const entered = new Room(event);
    forgetRoom();
    room.set(entered);
    chooseGame(entered.game.id);
  } else if ((event.event === "Left" || event.event === "Kicked") && isMe(event.login)) {
    room.set(null);
    if (!match.value?.isOver) match.set(null);
  }
  if (event.event === "Notice" && event.kind === "paused") pause.set(event.text);
  if (event.event === "Results" || (event.event === "Notice" && event.kind === "resumed")) {
    pause.set("");
  }
  const here = room.value;
  if (!here) return;
  here.apply(event);
  if (event.event === "MatchStarted" && event.matchId !== match.value?.id) {
    outcome.set(null);
    match.set(new Match(here, event.matchId));
  }
  if (!match.value?.isOver) match.value?.apply(event);
});
