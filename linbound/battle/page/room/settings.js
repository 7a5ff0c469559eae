// A room's map and rules, which only its owner can change.

import { send } from "/app/state/server.js";
import { button, choice, panel, select } from "/app/ui/controls.js";
import { closeDialog, openDialog } from "/app/ui/dialogs.js";
import { h, live } from "/app/ui/dom.js";
import { Code } from "/wire/events.js";
import { lists, mapTitle } from "../lists.js";
import { mapPicture } from "../pictures.js";
import { ROOM_TYPE_HINTS, ROOM_TYPES, SUDDEN_DEATHS } from "../words.js";

/** @import { RoomSettings } from "/wire/events.js" */
/** @import { Room } from "/app/state/room.js" */

const LINE_UPS = ["1v1", "2v2", "3v3", "4v4", "1v1v1", "2v2v2", "1v1v1v1", "2v2v2v2"];
const FREE_FOR_ALL = { "1v1v1v1v1v1v1v1": "Free-for-all" };
const TURNS = [10, 20, 40, 60, 100];

/** @param {AbortSignal} signal @param {Room} room */
export function settingsPanel(signal, room) {
  return live(signal, [room.settings, room.owner], panel("settings"), () => {
    const { type, map, side, teams, teamSize, suddenDeath, suddenDeathTurn } = room.settings.value;
    /**
     * @param {string} name @param {Record<string, string>} labels @param {string} current
     * @param {(value: string) => Partial<RoomSettings>} changes
     */
    const setting = (name, labels, current, changes) => {
      const control = select(name, labels, current, (value) => change(room, changes(value)));
      control.disabled = !room.isMine;
      return h("label", "field", h("span", {}, name), control);
    };
    const caption = h(
      "span",
      "caption",
      `${mapTitle(map)} · ${side}`,
      room.isMine && h("small", {}, "Change map"),
    );
    const properties = { className: "map-button", disabled: !room.isMine };
    return [
      button([mapPicture(map, side), caption], () => askForMap(room), properties),
      setting("Mode", ROOM_TYPES, type, (value) => ({ type: value })),
      setting(
        "Teams",
        { ...Object.fromEntries(LINE_UPS.map((each) => [each, each])), ...FREE_FOR_ALL },
        Array(teams).fill(teamSize).join("v"),
        lineUp,
      ),
      h("p", "note", ROOM_TYPE_HINTS[type]),
      setting("Sudden death", SUDDEN_DEATHS, suddenDeath, (value) => ({ suddenDeath: value })),
      setting(
        "After",
        Object.fromEntries(TURNS.map((count) => [count, `${count} turns`])),
        String(suddenDeathTurn),
        (value) => ({ suddenDeathTurn: Number(value) }),
      ),
    ];
  });
}

/** @param {string} text As in `2v2`. */
function lineUp(text) {
  const sizes = text.split("v");
  return { teams: sizes.length, teamSize: Number(sizes[0]) };
}

/** @param {Room} room @param {Partial<RoomSettings>} changes */
function change(room, changes) {
  const { type, map, side, teams, teamSize, suddenDeathTurn, suddenDeath } = {
    ...room.settings.value,
    ...changes,
  };
  return send(Code.ROOM_SETTINGS, type, map, side, teams, teamSize, suddenDeathTurn, suddenDeath);
}

/** @param {Room} room */
function askForMap(room) {
  const current = room.settings.value;
  const tiles = lists.maps.flatMap(({ name: map, title, sides }) =>
    ["A", "B"].slice(0, sides).map((side) =>
      choice(
        [mapPicture(map, side), `${title} · ${side}`],
        map === current.map && side === current.side,
        () => {
          closeDialog();
          return change(room, { map, side });
        },
      ),
    ),
  );
  openDialog("Choose a map", h("div", "map-tiles", tiles)).classList.add("wide");
}
