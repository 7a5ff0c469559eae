/** What stands on the field besides mobiles: weather, targets, crates and parachutes. */

import { GOLD, WHITE } from "/app/art/pen.js";
import { signed } from "/app/ui/words.js";
import { drawItem } from "./icons.js";
import { wrap } from "./maths.js";

/** @import { Column, Target } from "/wire/events.js" */
/** @import { Pen } from "/app/art/pen.js" */

/** Each kind's colour, the figure that repeats up its column, and how fast that climbs. */
const WEATHER = new Map([
  [
    "hurricane",
    {
      colour: "#7be8d4",
      speed: 170,
      figure: "M-26 0c0 13 52 13 52 0c0-8-26-11-36-6M-16 22q16 8 32 0",
    },
  ],
  ["thunder", { colour: "#a58bff", speed: -120, figure: "M6-18L-8 2H8L-6 22" }],
  ["mirror", { colour: "#c9ecff", speed: 14, figure: "M-18 12L18-16M-6 20L14 4" }],
  ["force", { colour: "#ff7a1f", speed: 70, figure: "M-14 0L0-12 14 0M-14 14L0 2 14 14" }],
]);
const UNKNOWN_WEATHER = { colour: WHITE, speed: 30, figure: "M-6 0H6" };
const FIGURE_GAP = 84;

/** @param {Pen} pen @param {Column} column @param {number} top @param {number} bottom @param {number} time */
export function drawColumn(pen, { kind, left, right }, top, bottom, time) {
  const { context } = pen;
  const { colour, speed, figure } = WEATHER.get(kind) ?? UNKNOWN_WEATHER;
  context.fillStyle = colour;
  context.globalAlpha = 0.3;
  context.fillRect(left, top, right - left, bottom - top);
  context.globalAlpha = 0.75;
  for (const edge of [left, right - 2]) context.fillRect(edge, top, 2, bottom - top);
  for (let y = top - wrap(top + time * speed, FIGURE_GAP); y < bottom + 30; y += FIGURE_GAP) {
    pen.at((left + right) / 2 + Math.sin(y / 50) * 4, y, 0, () => pen.line(figure, WHITE, 3));
  }
  context.globalAlpha = 1;
}

/** @param {Pen} pen @param {Target} target @param {number} time */
export function drawTarget(pen, { x, y, radius, value, number }, time) {
  const colour = value < 0 ? "#55506e" : value >= 25 ? GOLD : value >= 10 ? "#f75fb0" : "#2fcdb8";
  const flap = Math.sin(time * 7 + number) * 0.35;
  const draw = () => {
    pen.at(13, 0, flap, () => pen.shape("M0 0Q8-13 18-9Q17 4 0 4Z", WHITE));
    pen.at(-13, 0, -flap, () => pen.shape("M0 0Q-8-13-18-9Q-17 4 0 4Z", WHITE));
    pen.ball(0, 0, 16.5, colour);
    pen.dot(0, 0, 12.5, WHITE);
    pen.dot(0, 0, 10.5, colour);
    pen.text(value < 0 ? signed(value) : String(value), 0, 1, 14);
  };
  pen.at(x, y + Math.sin(time * 2 + number) * 1.5, 0, draw, radius / 16);
}

/** Its strings meet at the origin. @param {Pen} pen @param {string} colour */
export function drawParachute(pen, colour) {
  pen.line("M-26-28L0 0 26-28M-9-28L0 0 9-28", WHITE, 1.2);
  pen.shape("M-27-28C-25-56 25-56 27-28q-9-6-18 0q-9-6-18 0q-9-6-18 0Z", colour);
  pen.shape("M-9-28Q-9-45 0-49Q9-45 9-28q-9-6-18 0Z", WHITE);
}

/** @param {Pen} pen @param {import("./field.js").Crate} crate @param {number} time */
export function drawCrate(pen, { item, x, y, restY }, time) {
  const falling = y < restY;
  pen.at(x, y, falling ? Math.sin(time * 4) * 0.15 : 0, () => {
    if (falling) pen.at(0, -26, 0, () => drawParachute(pen, "#ff9a3c"));
    pen.shape("M-15-28h30V0h-30Z", "#c98a4b");
    pen.patch("M-12-25h24V-3h-24Z", "#ffe9c2");
    pen.at(-11, -25, 0, () => drawItem(pen.context, item, 22));
  });
}
