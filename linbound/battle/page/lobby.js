// The game's parts of the lobby. A player's choice is their mobile.

import { Cell } from "/app/state/cell.js";
import { send } from "/app/state/server.js";
import { button } from "/app/ui/controls.js";
import { closeDialog, openDialog } from "/app/ui/dialogs.js";
import { h, live } from "/app/ui/dom.js";
import { titled } from "/app/ui/words.js";
import { Code } from "/wire/events.js";
import { mobileChoices } from "./lists.js";
import { mobileFacts, mobileTiles } from "./mobile-picker.js";
import { mapPicture, mobilePicture } from "./pictures.js";
import { recall, remember } from "./storage.js";

/** @type {import("/app/games/interface.js").LobbyParts} */
export const lobbyParts = {
  choice: favouriteMobile,
  choicePicker(signal, onChange) {
    const mobile = new Cell(favouriteMobile());
    return live(signal, [mobile], h("div", "pick"), () => {
      const label = h("span", {}, titled(mobile.value), h("small", {}, "Change"));
      const ariaLabel = `Change mobile: ${titled(mobile.value)}`;
      const ask = () => askForMobile(signal, mobile, onChange);
      return button([mobilePicture(mobile.value, 132), label], ask, { ariaLabel });
    });
  },
  bringChoice: () => recall("mobile") && send(Code.MOBILE, favouriteMobile()),
  roomPicture: mapPicture,
};

/** The mobile last chosen in this browser, or the server's first. */
function favouriteMobile() {
  const names = mobileChoices();
  return names.find((name) => name === recall("mobile")) ?? names[0];
}

/** @param {AbortSignal} signal @param {Cell<string>} mobile @param {() => unknown} onChange */
function askForMobile(signal, mobile, onChange) {
  const choose = (/** @type {string} */ name) => {
    remember("mobile", name);
    mobile.set(name);
    return onChange();
  };
  const picker = live(signal, [mobile], h("div", "stack"), () => [
    mobileTiles(mobile.value, "", choose),
    mobileFacts(mobile.value),
  ]);
  const done = h("div", "actions", button("Done", closeDialog, "button primary"));
  openDialog("Your mobile", picker, done).classList.add("wide");
}
