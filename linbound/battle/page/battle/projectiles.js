/** How each kind of projectile looks. Each is drawn about the origin, flying right. */

import { colourOf, GOLD, INK, STEEL, WHITE } from "/app/art/pen.js";

/** @import { Pen } from "/app/art/pen.js" */

/**
 * @typedef {object} Look
 * @property {(pen: Pen) => void} draw
 * @property {string[]} trail The colours that it leaves behind, in turn.
 * @property {string[]} blast From the rim of its burst to the core.
 * @property {"spin" | "upright"} [motion] Without one, it points along its path.
 */

const FIRE = ["#f4563a", "#ffa033", "#ffe66b"];
const FROST = ["#4fb4ee", "#a4e6fb", WHITE];
const MAGIC = ["#a565f0", "#ff9be0", "#fff3c4"];
const TEA = ["#b5672e", "#e8a653", "#ffe9c2"];
const YOLK = [WHITE, "#ffe66b", "#ffb52e"];
const DUST = ["#8f7c70", "#e0a35c", "#ffe2a0"];
const SMOKE = [WHITE, "#dcdfee"];
const RAINBOW = ["#f4564e", "#ff9a3c", "#ffe14d", "#45c463", "#3c9bff", "#c077f5"];
const STAR = "M0-10l3 6.5 7 .8-5.2 4.8 1.4 7L0 5.6l-6.2 3.5 1.4-7L-10-2.7l7-.8Z";

/** @param {string} colour @param {number} size @returns {Look["draw"]} */
const egg = (colour, size) => (pen) =>
  pen.at(0, 0, 0, () => pen.shape("M9 0C9-4 2-7-2-7C-10-7-10 7-2 7C2 7 9 4 9 0Z", colour), size);

/** @param {string} colour @param {number} size @returns {Look["draw"]} */
const ball = (colour, size) => (pen) => {
  pen.ball(0, 0, size, colour);
  pen.dot(-size / 3, -size / 3, size / 4, "#ffffffaa");
};

/** @param {Pen} pen */
function lamb(pen) {
  pen.line("M-5-3v5M4-3v5", INK, 2.4);
  pen.shape("M-7-11a5 5 0 0 1 8-2a5 5 0 0 1 6 6a5 5 0 0 1-7 5a5.5 5.5 0 0 1-7-9Z", WHITE);
  pen.ball(8, -9, 4.2, "#6d6280");
  pen.dot(9, -10, 1.3, WHITE);
}

/** @param {Pen} pen */
function ram(pen) {
  lamb(pen);
  pen.tube("M8-13a4 4 0 1 0-3 5", GOLD, 1.6);
}

/** @param {Pen} pen */
function shell(pen) {
  pen.shape("M-8-5H1Q8-4 10 0Q8 4 1 5H-8Z", STEEL);
  pen.shape("M-8-5h4V5h-4Z", GOLD);
}

/** @param {Pen} pen */
function bomb(pen) {
  pen.tube("M0-10q0-6 5-6", "#c98a4b", 1.5);
  ball("#474463", 12)(pen);
  pen.dot(6, -16, 3, GOLD);
}

/** @param {Pen} pen */
function drill(pen) {
  pen.shape("M-11-4h6v8h-6Z", GOLD);
  pen.shape("M-5-7L13 0L-5 7Z", "#cfd6e8");
  pen.line("M0-5l-2 10M6-2l-1 5", INK, 1.2);
}

/** @param {string} outline @param {string} colour @returns {Look["draw"]} */
const cutOut = (outline, colour) => (pen) => pen.shape(outline, colour);

/** @type {Record<string, Look>} */
const LOOKS = {
  shell: { draw: shell, trail: SMOKE, blast: FIRE },
  bomb: { draw: bomb, trail: FIRE, blast: FIRE, motion: "spin" },
  egg: { draw: egg(WHITE, 1), trail: ["#fff3b0"], blast: YOLK, motion: "spin" },
  "golden egg": { draw: egg(GOLD, 1.5), trail: YOLK, blast: YOLK, motion: "spin" },
  tea: { draw: cutOut("M-12 0L1-6C10-7 10 7 1 6Z", "#d98a3d"), trail: TEA, blast: TEA },
  steam: { draw: ball("#ffe3d6", 8), trail: SMOKE, blast: ["#ff9d8a", "#ffe3d6", WHITE] },
  ice: {
    draw: cutOut("M-4-7h8l4 7-4 7h-8l-4-7Z", "#a4e6fb"),
    trail: FROST,
    blast: FROST,
    motion: "spin",
  },
  icicle: { draw: cutOut("M-12 0l4-5L14 0L-8 5Z", "#d9f7ff"), trail: FROST, blast: FROST },
  snowball: { draw: ball("#eef9ff", 14), trail: FROST, blast: FROST, motion: "spin" },
  lamb: { draw: lamb, trail: SMOKE, blast: ["#ff9fb0", "#ffe0e6", WHITE], motion: "upright" },
  ram: {
    draw: (pen) => pen.at(0, 0, 0, () => ram(pen), 1.6),
    trail: DUST,
    blast: FIRE,
    motion: "upright",
  },
  spark: {
    draw: cutOut("M0-10Q1-1 10 0Q1 1 0 10Q-1 1-10 0Q-1-1 0-10Z", "#fff3a8"),
    trail: MAGIC,
    blast: MAGIC,
    motion: "spin",
  },
  star: { draw: cutOut(STAR, GOLD), trail: YOLK, blast: MAGIC, motion: "spin" },
  rainbow: {
    draw: (pen) => pen.at(0, 0, 0, () => pen.shape(STAR, WHITE), 1.4),
    trail: RAINBOW,
    blast: RAINBOW,
    motion: "spin",
  },
  boulder: {
    draw: cutOut("M-9-4l6-6 9 2 4 8-5 9-10-1Z", "#a79e9c"),
    trail: ["#d8c9b8"],
    blast: DUST,
    motion: "spin",
  },
  drill: { draw: drill, trail: DUST, blast: DUST },
  beacon: { draw: ball("#8a5cf0", 7), trail: MAGIC, blast: MAGIC },
};

/** @param {string} kind @returns {Look} */
export function lookOf(kind) {
  const known = Object.hasOwn(LOOKS, kind) ? LOOKS[kind] : undefined;
  return known ?? { draw: ball(colourOf(kind), 7), trail: SMOKE, blast: FIRE };
}

export { FIRE, MAGIC };
