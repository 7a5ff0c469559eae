// What is shown of a game that brings no parts of its own.

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { titled } from "../ui/words.js";

const nothing = () => null;

/** @type {import("./interface.js").GamePage} */
export const PLAIN = {
  prepare: async () => {},
  modeTitle: titled,
  mapTitle: titled,
  effectTitles: {},
  mascot: nothing,
  parade: () => [],
  lobby: { choice: () => "", choicePicker: nothing, bringChoice: nothing, roomPicture: nothing },
  room: {
    mainPanels: nothing,
    sidePanels: nothing,
    seatSources: () => [],
    seat: () => ({ words: [] }),
  },
  async showMatch(_signal, container, _match, { onLeave }) {
    const text = h("p", {}, "This game cannot be shown in a browser.");
    container.append(h("div", "empty", text, button("Leave", onLeave)));
  },
  results: { banner: nothing, playerPicture: nothing, columns: {}, earnings: nothing },
  profile: { totals: () => ({}), panels: nothing, matchPicture: nothing },
};
