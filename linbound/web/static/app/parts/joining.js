// Getting into a room from a list, a link or an invitation.

import { Refusal } from "../../wire/connection.js";
import { Status } from "../../wire/events.js";
import { isGuest } from "../state/account.js";
import { door, enterRoom, leaveRoom, lookUpRoom, match, room } from "../state/room.js";
import { goHome } from "../state/route.js";
import { site } from "../state/server.js";
import { field } from "../ui/controls.js";
import { askFor, confirmThat } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { attempt, toast } from "../ui/toasts.js";
import { openSignUp } from "./account.js";
import { pickGame } from "./game-picker.js";
import { openPasswordLink } from "./own-account.js";
import { bringChoice, createOwnRoom } from "./quick-play.js";

/** @type {Record<string, (argument: string) => unknown>} Addresses that lead somewhere, by name. */
export const SHORTCUTS = {
  room: (number) => followInvitation(number, false),
  watch: (number) => followInvitation(number, true),
  game: followGameLink,
  signup: () => isGuest.value && openSignUp(),
  password: openPasswordLink,
  invitation: () => {}, // The entrance has used it.
  create: async (id) => (await followGameLink(id)) && !room.value && createOwnRoom(),
};

/** Resolves to whether there is such a game. @param {string} id */
async function followGameLink(id) {
  const known = site.room_games.some((game) => game.id === id);
  if (known) await pickGame(id);
  else toast("This server has no such game.", "bad");
  return known;
}

/** @param {string} argument The N of `#room=N`. @param {boolean} watching */
function followInvitation(argument, watching) {
  if (!/^[1-9]\d{0,9}$/.test(argument)) return toast("That link names no room.", "bad");
  return goToRoom(Number(argument), watching);
}

/** @param {number} number */
export async function goToRoom(number, watching = false) {
  if (room.value && door.value.number === number) return goHome();
  if (match.value) return toast("Finish this match before you go to another room.", "bad");
  const { name } = await lookUpRoom(number);
  const enter = () => knock({ number, name, password: "", watching });
  if (!room.value) return enter();
  confirmThat("Leave this room?", `You would go to “${name}”.`, "Leave and go", async () => {
    await leaveRoom();
    await attempt(enter);
  });
}

/** @param {typeof door.value} way */
async function knock(way) {
  try {
    await enterRoom(way);
    if (!way.watching) bringChoice();
    goHome();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const noSeat = error.status === Status.FULL || error.status === Status.INVALID;
    if (error.status === Status.FORBIDDEN && !way.password) {
      askFor(way.name, field("Room password", "password"), "Enter", ({ password }) =>
        knock({ ...way, password }),
      );
    } else if (noSeat && !way.watching) {
      askFor(way.name, h("p", {}, error.sentence), "Watch", () =>
        knock({ ...way, watching: true }),
      );
    } else throw error;
  }
}
