// The mobiles and items that the player brings to a match.

import { me } from "/app/state/account.js";
import { Cell } from "/app/state/cell.js";
import { only, send } from "/app/state/server.js";
import { button, heading, panel, tabs } from "/app/ui/controls.js";
import { askFor } from "/app/ui/dialogs.js";
import { h, live } from "/app/ui/dom.js";
import { counted } from "/app/ui/words.js";
import { Code } from "/wire/events.js";
import { lists } from "../lists.js";
import { mobileFacts, mobileTiles } from "../mobile-picker.js";
import { itemPicture } from "../pictures.js";
import { remember } from "../storage.js";
import { itemsIn } from "./items.js";

/** @import { ItemInfo } from "/wire/events.js" */
/** @import { Room } from "/app/state/room.js" */

/** @param {AbortSignal} signal @param {Room} room */
export function mobilePanel(signal, room) {
  const place = new Cell("first");
  return live(signal, [room.seats, room.settings, place], panel("stack"), () => {
    const seat = room.mySeat;
    if (!seat) return null;
    const duo = room.settings.value.type === "duo";
    const reserve = duo && place.value === "reserve";
    const current = reserve ? seat.secondMobile : seat.mobile;
    const choose = (/** @type {string} */ name) => {
      if (!reserve) remember("mobile", name);
      return reserve ? send(Code.MOBILE, seat.mobile, name) : send(Code.MOBILE, name);
    };
    const places = { first: "First", reserve: "Reserve" };
    return [
      heading(
        "Your mobile",
        duo && tabs("Which mobile", places, place.value, (to) => place.set(to)),
      ),
      mobileTiles(current, seat.team, choose),
      mobileFacts(current),
    ];
  });
}

/** @param {AbortSignal} signal @param {Room} room */
export function itemsPanel(signal, room) {
  const all = only(lists.arsenal, "ItemInfo");
  const hint = h("p", "note hint", "Pick items to carry. Click a packed one to put it down.");
  /** @param {ItemInfo} info @param {string} verb @param {string} sign */
  const tile = (info, verb, sign) => {
    const explain = () => {
      hint.replaceChildren(
        h("b", {}, info.name),
        `, ${counted(info.slots, "slot")}. ${info.description}`,
      );
    };
    return button(itemPicture(info.item, 28), () => send(Code.LOADOUT, sign + info.item), {
      className: "tile",
      ariaLabel: `${verb} ${info.name}`,
      disabled: !allows(room, info.item),
      onpointerenter: explain,
      onfocus: explain,
    });
  };
  const { loadouts, allowed } = itemsIn(room);
  return live(signal, [loadouts, allowed, room.owner], panel("stack"), () => {
    const carried = loadouts.value.get(me.value.login) ?? [];
    const pack = h("div", "pack");
    pack.style.setProperty("--slots", String(all[0]?.capacity ?? 1));
    for (const info of carried.flatMap((item) => all.filter((each) => each.item === item))) {
      pack.appendChild(tile(info, "Put down", "-")).style.gridColumn = `span ${info.slots}`;
    }
    const allow =
      room.isMine && button("Allowed items", () => askAllowed(room, all), "button small");
    const shelf = h(
      "div",
      "shelf",
      all.map((info) => tile(info, "Take", "+")),
    );
    return [heading("Your items", allow), shelf, pack, hint];
  });
}

/** @param {Room} room @param {string} item */
function allows(room, item) {
  return itemsIn(room).allowed.value?.includes(item) ?? true;
}

/** @param {Room} room @param {ItemInfo[]} all */
function askAllowed(room, all) {
  const boxes = all.map(({ item, name, description }) => {
    const box = h("input", { type: "checkbox", name: item, defaultChecked: allows(room, item) });
    const words = h("span", "who", h("b", {}, name), h("small", {}, description));
    return h("label", "check", box, itemPicture(item, 28), words);
  });
  askFor("Items allowed in this room", boxes, "Save", (ticked) =>
    send(Code.ALLOWED_ITEMS, ...all.map(({ item }) => item).filter((item) => ticked[item])),
  );
}
