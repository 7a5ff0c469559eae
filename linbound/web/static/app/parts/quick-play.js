// Starting a match without arranging a room.

import { Code } from "../../wire/events.js";
import { currentGameId, gamePage } from "../games/index.js";
import { me } from "../state/account.js";
import { createRoom, queue, room } from "../state/room.js";
import { send } from "../state/server.js";
import { recall } from "../state/storage.js";
import { attempt } from "../ui/toasts.js";

/** For a seat that has just been taken. */
export function bringChoice() {
  attempt(gamePage().lobby.bringChoice);
}

export function favouriteStrength() {
  return recall("strength") ?? "easy";
}

export function playComputer(strength = favouriteStrength()) {
  return send(Code.QUICK_MATCH, "computer", gamePage().lobby.choice(), strength, currentGameId());
}

/** Starts a game that one can play, in a room where others may look in. */
export async function playAlone() {
  await createOwnRoom();
  await send(Code.MATCH, "start");
}

export function ownRoomName() {
  return `${me.value.login}'s room`;
}

export async function createOwnRoom(name = ownRoomName(), password = "") {
  await createRoom(name, password);
  bringChoice();
}

export async function joinQueue() {
  await send(
    Code.QUICK_MATCH,
    "join",
    gamePage().lobby.choice(),
    favouriteStrength(),
    currentGameId(),
  );
  if (!room.value && !queue.value) queue.set({ since: performance.now(), offer: "" });
}

export async function leaveQueue() {
  await send(Code.QUICK_MATCH, "leave");
  queue.set(null);
}
