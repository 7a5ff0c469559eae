// The shop's items, drawn on a figure whose head is a disc of radius 20 about the origin.
// A flag's origin is the top of its pole.

import { colourOf, GOLD, INK, STEEL, WHITE } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @typedef {(pen: Pen) => void} Drawing */

const RED = "#f4564e";
const BLUE = "#3c9bff";
const GREEN = "#45c463";
const BROWN = "#a8683a";
const TIN = "#cfd6e8";
const BRASS = "#e0a340";
const GLASS = "#bfeaff88";

/** @param {Pen} pen @param {string} colour @param {string} [sleeves] */
export function shirt(pen, colour, sleeves = colour) {
  pen.tube("M-12 24L-21 36M12 24L25 33", sleeves, 7);
  pen.shape("M-11 17H11Q17 30 16 46H-16Q-17 30-11 17Z", colour);
}

/** @param {Pen} pen @param {string} rim @param {string} lens @param {number} width */
function lenses(pen, rim, lens, width) {
  for (const x of [-8.5, 8.5]) {
    pen.at(x, 2, 0, () => {
      pen.dot(0, 0, 6, lens);
      pen.tube("M-6 0a6 6 0 1 0 0-.01", rim, width);
      pen.line("M-2.5-1l2-2", WHITE, 1.2);
    });
  }
}

/** @type {Record<string, Drawing>} */
const ITEMS = {
  paper_hat(pen) {
    pen.shape("M-20-14L0-42 20-14Z", WHITE);
    pen.line("M0-40V-18M-10-21h6M-7-26h3M4-21h7M4-26h3", "#9aa3bd", 1.2);
    pen.shape("M-27-18H27L21-9H-21Z", "#e8e4d6");
  },
  saucepan(pen) {
    pen.tube("M-20-14L-38-19", BROWN, 4);
    pen.shape("M-20-11L-18-27Q-17-30-13-30H13Q17-30 18-27L20-11Z", TIN);
    pen.line("M-12-25l-1 9", WHITE, 2.5);
    pen.tube("M-22-11H22", STEEL, 2.5);
  },
  miners_lamp(pen) {
    pen.shape("M-21-10Q-21-31 0-31T21-10Z", GOLD);
    pen.tube("M-24-10H24", "#f0a020", 3);
    pen.ball(0, -22, 7.5, STEEL);
    pen.dot(0, -22, 4.5, "#fffbd0");
    pen.line("M-9-34l-3-4M0-36v-5M9-34l3-4", "#fff3a0", 2);
  },
  propeller_cap(pen) {
    pen.tube("M0-28V-37", TIN, 1.5);
    pen.shape("M0-37Q-17-45-18-37T0-37Q17-45 18-37T0-37Z", GREEN);
    pen.shape("M-20-10Q-19-29 0-29T20-10Z", RED);
    pen.shape("M-8-10Q-8-25 0-29Q8-25 8-10Z", GOLD);
    pen.tube("M-20-10H28", BLUE, 3);
    pen.ball(0, -37, 2.5, RED);
  },
  ram_horns(pen) {
    pen.shape("M-19-10Q-17-26 0-26T19-10Z", BROWN);
    pen.tube("M-11-22C-20-38-38-25-31-12C-27-5-19-11-24-16", "#f3e2bd", 6.5);
    pen.tube("M11-22C20-38 38-25 31-12C27-5 19-11 24-16", "#f3e2bd", 6.5);
    pen.line("M-19-31v5M-30-27l3 4M-35-17h5M19-31v5M30-27l-3 4M35-17h-5", BROWN, 1.2);
  },
  tin_crown(pen) {
    pen.shape("M-16-13L-20-33-9-24 0-38 9-24 20-33 16-13Z", TIN);
    pen.ball(0, -20, 3.5, RED);
    for (const x of [-10, 10]) pen.ball(x, -18, 2.4, BLUE);
    pen.ball(0, -38, 2.6, GOLD);
  },
  wool_jumper(pen) {
    shirt(pen, "#d8485c");
    pen.line("M-13 33l4-4 4.5 4L0 29l4.5 4L9 29l4 4", WHITE, 2);
    pen.line("M-10 38h.1M-3 38h.1M3 38h.1M10 38h.1", GOLD, 2.2);
    pen.tube("M-14 44H14", "#f3e2bd", 2.5);
  },
  raincoat(pen) {
    shirt(pen, GOLD);
    pen.shape("M-11 17H11L20 49H-20Z", GOLD);
    pen.shape("M-13 18L-7 27 0 21 7 27 13 18Z", "#f0a020");
    pen.line("M0 22V49M-14 40h7M7 40h7");
    for (const y of [30, 36, 42]) pen.dot(3, y, 1.2, INK);
  },
  tool_apron(pen) {
    shirt(pen, "#7fb2e8");
    pen.shape("M-7 21H7L9 31H14V48H-14V31H-9Z", BROWN);
    pen.tube("M-6 38V30M-8.5 29h5", TIN, 1.5);
    pen.tube("M5 38V30", RED, 2);
    pen.shape("M-11 37H11V45H-11ZM0 37V45", "#cf9358");
  },
  racing_silks(pen) {
    shirt(pen, "#8a5cf0", GREEN);
    pen.shape("M-13 22L-9 18 16 40V46H12Z", GOLD);
    pen.ball(0, 33, 6.5, WHITE);
    pen.line("M-2.5 30h5L-1 36.5");
  },
  boiler_plate(pen) {
    shirt(pen, "#8c96b5", STEEL);
    pen.line("M-15 39H15");
    for (const x of [-11, -4, 4, 11]) pen.dot(x, 42.5, 1.1, INK);
    pen.ball(0, 30, 5.5, WHITE);
    pen.line("M0 30l2.5-2.5", RED);
    for (const x of [-14, 14]) pen.ball(x, 23, 6, TIN);
  },
  diving_suit(pen) {
    shirt(pen, "#2fa39a");
    pen.tube("M-8 27Q-16 38-3 36", RED, 2);
    pen.shape("M-17 17H17Q15 29 0 29T-17 17Z", BRASS);
    for (const x of [-9, 0, 9]) pen.dot(x, 25.5 - Math.abs(x) / 4, 1.2, INK);
    pen.tube("M-15 42H15", BROWN, 3);
    pen.ball(0, 42, 4, BRASS);
  },
  reading_glasses(pen) {
    pen.line("M-20 0l6 1M20 0l-6 1M-3 1h6");
    lenses(pen, RED, GLASS, 0.8);
  },
  sunglasses(pen) {
    pen.shape("M-20-4H20L17 0Q17 8 9 8T2 0H-2Q-1 8-9 8T-17 0Z", "#33284f");
    pen.line("M-12 3l4-4M6 3l4-4", "#9fd8ff", 1.5);
  },
  eye_patch(pen) {
    pen.line("M-15-12L20 4", INK, 2);
    pen.shape("M2-3H15Q16 9 8.5 9T2-3Z", "#33284f");
    pen.line("M6.5 1l4 4M10.5 1l-4 4", WHITE, 1.2);
  },
  welding_goggles(pen) {
    pen.tube("M-20 2H20", BROWN, 4);
    lenses(pen, STEEL, "#1f9d62", 2.5);
  },
  monocle(pen) {
    pen.line("M14 6Q23 15 15 22", BRASS, 1.4);
    pen.dot(8, 2, 6.5, GLASS);
    pen.tube("M1.5 2a6.5 6.5 0 1 0 0-.01", GOLD, 1.2);
  },
  rangefinder(pen) {
    pen.shape("M-23-5H23V8H-23Z", "#5c7a4a");
    pen.tube("M20-5V-13", TIN, 1);
    pen.ball(20, -14, 2.4, RED);
    lenses(pen, TIN, "#e8483f", 1.2);
    pen.line("M8.5-2v8M4.5 2h8", WHITE, 0.9);
  },
  tea_towel(pen) {
    pen.shape("M0 1Q14-2 28 2V23Q14 19 0 22Z", WHITE);
    pen.line("M6 1.5V20M22 2V20.5", BLUE, 2.4);
    pen.line("M10 1V19.5M18 1.5V19.5", RED, 1);
  },
  windsock(pen) {
    pen.shape("M2 0L31 8V16L2 18Z", "#ff7d26");
    pen.shape("M9 2L15 3.6V17.1L9 17.5ZM21 5.3L26 6.6V16.3L21 16.7Z", WHITE);
  },
  mole_pennant(pen) {
    pen.shape("M0-1L33 12 0 25Z", GREEN);
    pen.shape("M3 18Q3 6 10 6T18 13Q14 18 3 18Z", "#6b4a3a");
    pen.ball(18, 12.5, 2.4, "#ff9db4");
    pen.line("M11 10.5h2", WHITE, 1.2);
  },
  patched_sail(pen) {
    pen.shape("M0-1Q27 6 30 30Q14 25 0 29Z", "#f3e2bd");
    pen.shape("M4 8l8 1-1 7-8-1Z", RED);
    pen.shape("M15 17l7-1 1 7-7 1Z", BLUE);
  },
  carnival_bunting(pen) {
    [RED, GOLD, BLUE].forEach((colour, index) => {
      pen.at(1 + index * 10, 2 + index * 2, 0.2, () => pen.shape("M0 0H10L5 13Z", colour));
    });
    ["#c077f5", GREEN].forEach((colour, index) => {
      pen.at(1 + index * 10, 18 + index * 2, 0.2, () => pen.shape("M0 0H10L5 12Z", colour));
    });
  },
  comet_banner(pen) {
    pen.shape("M0 0H32L25 12 32 24H0Z", "#4b3aa8");
    pen.patch("M7 11L25 3 19 10 23 10 12 19Z", "#ff7d26");
    pen.ball(9, 15, 5, GOLD);
    pen.line("M5 5h.1M22 20h.1", WHITE, 1.8);
  },
};

/** @type {Record<string, (pen: Pen, colour: string) => void>} For items that a host has added. */
const PLAIN = {
  head(pen, colour) {
    pen.shape("M-15-13L-12-33H12L15-13Z", colour);
    pen.tube("M-22-13H22", colour, 3);
  },
  body: shirt,
  glasses: (pen, colour) => lenses(pen, colour, GLASS, 1.5),
  flag: (pen, colour) => pen.shape("M0 0L30 11 0 22Z", colour),
};

/** @param {Pen} pen @param {string} slot @param {string} item */
export function drawWorn(pen, slot, item) {
  if (Object.hasOwn(ITEMS, item)) ITEMS[item](pen);
  else PLAIN[slot]?.(pen, colourOf(item));
}
