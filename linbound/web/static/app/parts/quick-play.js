// Starting a match without arranging a room.

import { Code } from "../../wire/events.js";
import { queue, room } from "../state/room.js";
import { mobileChoices, send } from "../state/server.js";
import { recall } from "../state/storage.js";
import { attempt } from "../ui/toasts.js";

/** The mobile last chosen in this browser, or the server's first. */
export function favouriteMobile() {
  const names = mobileChoices();
  return names.find((name) => name === recall("mobile")) ?? names[0];
}

/** For a seat that has just been taken. */
export function bringFavourite() {
  if (recall("mobile")) attempt(() => send(Code.MOBILE, favouriteMobile()));
}

export function favouriteStrength() {
  return recall("strength") ?? "easy";
}

export function playComputer(strength = favouriteStrength()) {
  return send(Code.QUICK_MATCH, "computer", favouriteMobile(), strength);
}

export async function joinQueue() {
  await send(Code.QUICK_MATCH, "join", favouriteMobile());
  if (!room.value && !queue.value) queue.set({ since: performance.now(), offer: "" });
}

export async function leaveQueue() {
  await send(Code.QUICK_MATCH, "leave");
  queue.set(null);
}
