// A level, and the way to the next.

import { bar } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";

/** @param {import("../../wire/events.js").Career} career */
export function levelBar({ level, pointsIntoLevel, pointsToNext }) {
  const left = pointsToNext ? `${counted(pointsToNext, "point")} to the next` : "The top level";
  const whole = pointsIntoLevel + pointsToNext;
  const progress = pointsToNext ? bar("Level", pointsIntoLevel, whole) : bar("Level", 1, 1);
  return h("div", "level", h("b", {}, `Level ${level}`), h("small", {}, left), progress);
}
