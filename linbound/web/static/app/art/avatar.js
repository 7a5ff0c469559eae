// A player's figure, in what the player wears.

import { colourOf, drawing, GOLD, INK, Pen, WHITE } from "./pen.js";
import { drawWorn, shirt } from "./wardrobe.js";

/** @typedef {Partial<Record<string, string>>} Worn Items by slot. */
/** @typedef {{skin: string, hair: string, cut: string, shirt: string}} Looks */

const SKINS = ["#ffd9b8", "#f2b98a", "#cf9060", "#a06a44"];
const HAIRS = ["#5a3825", "#e8792f", "#f5cf58", "#3b3560", "#d9598c", "#3fa7c9"];
const CUTS = [
  "M-20 0Q-24-23 0-23T20 0Q17-8 12-11Q2-5-13-11Q-18-7-20 0Z",
  "M-20-1L-23-15-16-15-14-26-6-21 1-29 7-21 16-25 16-15 23-14 20-1 14-10H-14Z",
  "M-23 12Q-28-23 0-23T23 12L17 11Q19-3 14-9H3L0-14-3-9H-14Q-19-3-17 11Z",
];
const DUMMY = { skin: "#8d98c4", hair: "", cut: "", shirt: "#56629a" };

/** The left, top and side of the square that shows a part best. @type {Record<string, number[]>} */
const FRAMES = {
  whole: [-48, -48, 116],
  face: [-33, -38, 66],
  head: [-40, -50, 80],
  glasses: [-30, -29, 60],
  body: [-32, 0, 66],
  flag: [19, -47, 52],
};

/** @param {string} login @returns {Looks} */
function looksOf(login) {
  const seed = [...login].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 99_991, 3);
  const pick = (/** @type {string[]} */ options, /** @type {number} */ stride) =>
    options[Math.floor(seed / stride) % options.length];
  return {
    skin: pick(SKINS, 1),
    hair: pick(HAIRS, 4),
    cut: pick(CUTS, 24),
    shirt: colourOf(login),
  };
}

/** @param {Pen} pen @param {Looks} looks @param {Worn} worn */
function drawFigure(pen, looks, worn) {
  pen.tube("M-7 45V54M7 45V54", "#46508a", 7);
  pen.tube("M-11 56h5M6 56h5", "#a8683a", 5);
  if (worn.body) drawWorn(pen, "body", worn.body);
  else shirt(pen, looks.shirt);
  if (worn.flag) drawFlag(pen, worn.flag);
  pen.ball(-22, 38, 4.5, looks.skin);
  pen.ball(28, 34, 4.5, looks.skin);
  for (const x of [-20, 20]) pen.ball(x, 3, 4, looks.skin);
  pen.ball(0, 0, 20, looks.skin);
  for (const x of [-8, 8]) {
    pen.dot(x, 2, 2.9, INK);
    pen.dot(x + 1, 1, 1, WHITE);
    pen.dot(x * 1.6, 9, 3, "#ff6b6b44");
  }
  pen.line("M-4 11q4 4 8 0");
  if (looks.cut) pen.shape(worn.head ? CUTS[0] : looks.cut, looks.hair);
  if (worn.glasses) drawWorn(pen, "glasses", worn.glasses);
  if (worn.head) drawWorn(pen, "head", worn.head);
}

/** @param {Pen} pen @param {string} item */
function drawFlag(pen, item) {
  pen.at(30, -36, 0, () => {
    drawWorn(pen, "flag", item);
    pen.tube("M0-2V92", "#c98a4b", 2);
    pen.ball(0, -4, 3, GOLD);
  });
}

/** @param {string} frame @param {number} size @param {(pen: Pen) => void} draw */
function framed(frame, size, draw) {
  const [left, top, side] = FRAMES[frame] ?? FRAMES.whole;
  const paint = (/** @type {CanvasRenderingContext2D} */ context) => {
    context.translate(-left, -top);
    draw(new Pen(context));
  };
  return drawing(size, side, paint, `avatar ${frame}`);
}

/** @param {string} login @param {Worn} worn @param {number} size */
export function avatar(login, worn, size) {
  return framed("whole", size, (pen) => {
    pen.patch("M-26 59a26 5 0 1 0 0-.01Z", "#00000030");
    drawFigure(pen, looksOf(login), worn);
  });
}

/** @param {string} login @param {number} size @param {Worn} [worn] */
export function portrait(login, size, worn) {
  return framed("face", size, (pen) => {
    const { flag, ...clothes } = worn ?? {};
    drawFigure(pen, looksOf(login), clothes);
    // At its true place, the flag would be outside the frame.
    if (flag) pen.at(-14, 32, 0, () => drawFlag(pen, flag), 0.7);
  });
}

/** An item on a shop's dummy. @param {string} slot @param {string} item @param {number} size */
export function wornPicture(slot, item, size) {
  return framed(slot, size, (pen) => {
    if (slot === "flag") return drawFlag(pen, item);
    if (slot !== "body") return drawFigure(pen, DUMMY, { [slot]: item });
    pen.tube("M0 10V58M-10 59H10", DUMMY.skin, 4);
    drawWorn(pen, slot, item);
  });
}
