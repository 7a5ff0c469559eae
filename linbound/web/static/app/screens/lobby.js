// The lobby: quick ways into a match, the live room list, and the address to share.

import { icon } from "../art/icons.js";
import { currentGameId, describeSetup, gamePage } from "../games/index.js";
import { goToRoom } from "../parts/joining.js";
import * as quick from "../parts/quick-play.js";
import { otherGames, qrCode, shareLink } from "../parts/sharing.js";
import { me, refreshMe } from "../state/account.js";
import { Cell } from "../state/cell.js";
import { createRoom, queue } from "../state/room.js";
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
  const [play] = await Promise.all([currentGameId() ? waysToPlay(signal) : noGames(), refreshMe()]);
  const words = [
    h("h2", {}, "Bring your friends"),
    h("p", "note", "They scan this code or open the link. There is nothing to install."),
  ];
  return h(
    "div",
    "lobby",
    play,
    panel("share", qrCode(), h("div", {}, words, shareLink()), otherGames()),
  );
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
  const strength = new Cell(quick.favouriteStrength());
  const pick = gamePage().lobby.choicePicker(signal, () => queue.value && quick.joinQueue());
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
  const search = live(signal, [queue], h("div", "way"), quickMatch);
  const ticker = setInterval(() => {
    if (signal.aborted) clearInterval(ticker);
    else if (queue.value && !queue.value.offer) queue.changed();
  }, 1000);
  return h("section", "hero", pick, h("div", "way", play, strengths), search);
}

function quickMatch() {
  if (!queue.value) {
    const find = button([icon("bolt"), "Quick match"], quick.joinQueue, "button cool large");
    return [find, h("p", {}, "One on one, with a person of your skill")];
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
    field("Room name", "name", { defaultValue: `${me.value.login}'s room` }),
    field("Room password, if you want one", "password", { required: false }),
  ];
  askFor("Create a room", fields, "Create", async ({ name, password }) => {
    await createRoom(name.trim(), password);
    quick.bringChoice();
  });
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
function roomCard({ number, name, hasPassword, status, type, map, players, seats, spectators }) {
  const game = gamePage();
  const playing = status === "playing";
  /** @param {string} verb @param {boolean} watching @param {string} className */
  const enter = (verb, watching, className) =>
    button(verb, () => goToRoom(number, watching), { className, ariaLabel: `${verb} ${name}` });
  const about = h(
    "div",
    "about",
    h("h3", { title: name }, hasPassword && icon("lock", "Needs a password"), h("bdi", {}, name)),
    h("small", {}, describeSetup(game, type, map).join(" · ")),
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
    !playing && players < seats && enter("Join", false, "button primary small"),
    enter("Watch", true, "button small"),
  ];
  return h("li", "room-card", game.lobby.roomPicture(map), about, h("div", "ways", ways));
}
