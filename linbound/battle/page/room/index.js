// The game's parts of a waiting room.

import { titled } from "/app/ui/words.js";
import { framedMobile, itemPicture } from "../pictures.js";
import { itemsIn } from "./items.js";
import { itemsPanel, mobilePanel } from "./kit.js";
import { settingsPanel } from "./settings.js";

/** @type {import("/app/games/interface.js").RoomParts} */
export const roomParts = {
  mainPanels: (signal, room) => room.mySeat && mobilePanel(signal, room),
  sidePanels: (signal, room) => [
    settingsPanel(signal, room),
    room.mySeat && itemsPanel(signal, room),
  ],
  seatSources: (room) => [itemsIn(room).loadouts],
  seat(room, { login, team, mobile, secondMobile }) {
    const mobiles = room.settings.value.type === "duo" ? [mobile, secondMobile] : [mobile];
    const carried = itemsIn(room).loadouts.value.get(login) ?? [];
    return {
      picture: framedMobile(mobile, 40, team),
      words: mobiles.map(titled),
      badges: team === room.mySeat?.team ? carried.map((item) => itemPicture(item, 16)) : [],
    };
  },
};
