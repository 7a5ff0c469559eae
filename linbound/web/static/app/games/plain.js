// What is shown of a game that has no game.js, and in place of any part that a game.js leaves out.

import { icon } from "../art/icons.js";
import { h } from "../ui/dom.js";
import { titled } from "../ui/words.js";
import { optionsPanel } from "./options.js";

const nothing = () => null;

/** @param {string} id @param {string} title @returns {import("./interface.js").GamePage} */
export function plainPage(id, title) {
  return {
    id,
    title,
    prepare: async () => {},
    modeTitle: titled,
    mapTitle: titled,
    effectTitles: {},
    mascot: nothing,
    parade: () => [],
    lobby: {
      choice: () => "",
      choicePicker: () => h("div", "game-name", emblem(id), h("h2", {}, title)),
      bringChoice: nothing,
      roomPicture: () => emblem(id),
    },
    room: {
      mainPanels: nothing,
      sidePanels: optionsPanel,
      seatSources: () => [],
      seat: () => ({ words: [] }),
    },
    showMatch: async (...given) => (await import("./frame/frame.js")).showMatch(...given),
    results: {
      banner: () => emblem(id),
      score: nothing,
      playerPicture(match, { login }) {
        const place = match.placeOf(login);
        return place > 0 && h("span", `rank rank-${place}`, place);
      },
      columns: {},
      earnings: nothing,
    },
    profile: { totals: () => ({}), panels: nothing, matchPicture: () => emblem(id) },
  };
}

/** A die on a colour that follows from the game's id. @param {string} id */
function emblem(id) {
  const element = h("span", "emblem", icon("die"));
  const hue = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  element.style.setProperty("--hue", String(hue));
  return element;
}
