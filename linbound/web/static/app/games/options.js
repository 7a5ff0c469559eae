// A room's game, and the options of it that the room's owner chooses.

import { Code } from "../../wire/events.js";
import { send } from "../state/server.js";
import { panel, select } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { attempt } from "../ui/toasts.js";
import { counted, titled } from "../ui/words.js";

/** @param {AbortSignal} signal @param {import("../state/room.js").Room} room */
export function optionsPanel(signal, room) {
  return live(signal, [room.settings, room.rules, room.owner], panel("stack"), () => {
    const { minSeats, maxSeats, options } = room.settings.value;
    const chosen = JSON.parse(options);
    const fields = Object.entries(room.rules.value.options).map(([name, choices]) => {
      const control = optionControl(name, choices, chosen[name] ?? "");
      control.disabled = !room.isMine;
      return h("label", "field", h("span", {}, titled(name)), control);
    });
    const seats = `For ${minSeats < maxSeats ? `${minSeats} to ` : ""}${counted(maxSeats, "player")}`;
    return [h("h2", {}, room.game.title), h("p", "note", seats), fields];
  });
}

/** @param {string} name @param {string[] | null} choices @param {string} current */
function optionControl(name, choices, current) {
  const set = (/** @type {string} */ value) => send(Code.GAME_SETTINGS, name, value);
  if (choices) {
    const control = select(titled(name), {}, current, set);
    // An object would put the choices that are numbers first.
    control.replaceChildren(
      ...choices.map((each) => new Option(each, each, false, each === current)),
    );
    return control;
  }
  const input = h("input", { value: current, autocomplete: "off" });
  input.onchange = () => attempt(() => set(input.value));
  return input;
}
