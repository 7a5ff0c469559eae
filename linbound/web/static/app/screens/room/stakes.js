// Whether a room's matches change ratings, which its owner chooses.

import { Code } from "../../../wire/events.js";
import { gameInfo } from "../../games/index.js";
import { send } from "../../state/server.js";
import { tabs } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";

const STAKES = { rated: "Rated", unrated: "Unrated" };

/** @param {import("../../state/room.js").Room} room */
export function stakes(room) {
  const rated = room.rated.value;
  if (!room.isMine) return !rated && h("p", "stakes", "Unrated: no rating will change here.");
  const choose = (/** @type {string} */ value) => send(Code.RATED, value === "rated");
  return (
    gameInfo(room.game.id)?.rated &&
    h("div", "stakes", tabs("Stakes", STAKES, rated ? "rated" : "unrated", choose))
  );
}
