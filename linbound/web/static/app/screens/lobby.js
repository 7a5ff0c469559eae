// The lobby: quick ways into a match, the live room list, and the address to share.

import { icon } from "../art/icons.js";
import { currentGameId, describeSetup, gameInfo, gamePage } from "../games/index.js";
import { gamePicker } from "../parts/game-picker.js";
import { goToRoom } from "../parts/joining.js";
import * as quick from "../parts/quick-play.js";
import { invitationLink, otherGames } from "../parts/sharing.js";
import { refreshMe } from "../state/account.js";
import { Cell } from "../state/cell.js";
import { queue } from "../state/room.js";
import { RoomList } from "../state/room-list.js";
import { remember } from "../state/storage.js";
import { button, field, heading, pager, panel, tabs } from "../ui/controls.js";
import { askFor } from "../ui/dialogs.js";
import { h, live } from "../ui/dom.js";
import { STRENGTHS } from "../ui/words.js";

/** @import { RoomListed } from "../../wire/events.js" */

/** @param {AbortSignal} signal */
export async function show(signal) {
  // Leaving a match early changes the gold without any results.
  const [play, invitation] = await Promise.all([
    currentGameId() ? waysToPlay(signal) : noGames(),
    invitationLink(),
    refreshMe(),
  ]);
  const words = h("div", {}, h("h2", {}, "Bring your friends"), invitation.ways);
  return h("div", "lobby", play, panel("share", invitation.picture, words, otherGames()));
}

/** @param {AbortSignal} signal */
async function waysToPlay(signal) {
  const list = new RoomList(signal);
  await list.turnTo(0);
  const create = button([icon("plus"), "Create a room"], askForRoom);
  const rooms = live(signal, [list.rooms], h("div", "room-list"), () => roomList(list));
  return [hero(signal), panel("rooms", heading("Rooms", create), rooms)];
}

function noGames() {
  return panel("empty no-games", h("p", "note", "This server has no game to play in a room."));
}

/** @param {AbortSignal} signal */
function hero(signal) {
  const { computers = true, minSeats = 2, maxSeats = 2 } = gameInfo(currentGameId()) ?? {};
  const pick = gamePage().lobby.choicePicker(signal, () => queue.value && quick.joinQueue());
  const search = live(signal, [queue], h("div", "way"), () => quickMatch(minSeats));
  const ticker = setInterval(() => {
    if (signal.aborted) clearInterval(ticker);
    else if (queue.value && !queue.value.offer) queue.changed();
  }, 1000);
  const atOnce = computers && maxSeats > 1 ? againstComputer(signal) : minSeats === 1 && alone();
  return h("section", "hero", gamePicker(), pick, atOnce, maxSeats > 1 && search);
}

function alone() {
  const play = button([icon("person"), "Play alone"], quick.playAlone, "button primary large");
  return h("div", "way", play, h("p", {}, "Start at once, in a room of your own"));
}

/** @param {AbortSignal} signal */
function againstComputer(signal) {
  const strength = new Cell(quick.favouriteStrength());
  const strengths = live(signal, [strength], h("div"), () =>
    tabs("Computer's strength", STRENGTHS, strength.value, (value) => {
      remember("strength", value);
      strength.set(value);
    }),
  );
  const play = button(
    [icon("robot"), "Play the computer"],
    quick.playComputer,
    "button primary large",
  );
  return h("div", "way", play, strengths);
}

/** @param {number} minSeats */
function quickMatch(minSeats) {
  if (!queue.value) {
    const find = button([icon("bolt"), "Quick match"], quick.joinQueue, "button cool large");
    const whom =
      minSeats > 2 ? "With people of your skill" : "One on one, with a person of your skill";
    return [find, h("p", {}, whom)];
  }
  const { since, offer } = queue.value;
  const seconds = Math.floor((performance.now() - since) / 1000);
  return [
    button([h("i", "spinner"), "Stop searching"], quick.leaveQueue, "button large"),
    offer
      ? button(
          "Nobody yet. Take on a computer?",
          () => quick.playComputer(offer),
          "button cool small",
        )
      : h("p", {}, `Looking for an opponent… ${seconds} s`),
  ];
}

function askForRoom() {
  const fields = [
    field("Room name", "name", { defaultValue: quick.ownRoomName() }),
    field("Room password, if you want one", "password", { required: false }),
  ];
  askFor("Create a room", fields, "Create", ({ name, password }) =>
    quick.createOwnRoom(name.trim(), password),
  );
}

/** @param {RoomList} list */
function roomList(list) {
  const rooms = [...list.rooms.value.values()].sort((one, other) => one.number - other.number);
  if (!rooms.length) {
    const text = h("p", "note", "No rooms are open. Create one, and invite whom you like.");
    return h("div", "empty", gamePage().mascot(84), text);
  }
  return [
    h("ul", {}, rooms.map(roomCard)),
    pager(list.page, list.page + 1 < list.pages, (page) => list.turnTo(page)),
  ];
}

/** @param {RoomListed} room */
function roomCard(room) {
  const { number, name, hasPassword, status, type, map, players, seats, spectators } = room;
  const game = gamePage(room.game);
  const playing = status === "playing";
  /** @param {string} verb @param {boolean} watching @param {string} className */
  const enter = (verb, watching, className) =>
    button(verb, () => goToRoom(number, watching), { className, ariaLabel: `${verb} ${name}` });
  const setup = [...(room.unrated ? ["Unrated"] : []), ...describeSetup(game, type, map)];
  const about = h(
    "div",
    "about",
    h("h3", { title: name }, hasPassword && icon("lock", "Needs a password"), h("bdi", {}, name)),
    h("small", {}, setup.join(" · ")),
    h(
      "small",
      "crowd",
      icon("person", "Players"),
      `${players}/${seats}`,
      spectators > 0 && [icon("eye", "Spectators"), spectators],
      playing && h("span", "tag hot", "Playing"),
    ),
  );
  const ways = [
    (!playing || gameInfo(room.game)?.open) &&
      players < seats &&
      enter("Join", false, "button primary small"),
    enter("Watch", true, "button small"),
  ];
  return h("li", "room-card", game.lobby.roomPicture(map), about, h("div", "ways", ways));
}
