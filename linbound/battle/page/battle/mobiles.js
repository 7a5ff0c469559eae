/** The mobiles. Each is drawn facing right, standing on the origin. */

import { colourOf, GOLD, INK, liveryOf, Pen, STEEL, WHITE } from "/app/art/pen.js";
import { radians } from "./maths.js";

/**
 * @typedef {object} Pose
 * @property {import("/app/art/pen.js").Livery} livery
 * @property {number} sway From -1 to 1, slowly, for breathing and wagging.
 * @property {number} step From -1 to 1 while walking.
 * @property {number} roll How far wheels have turned.
 * @property {(x: number, y: number, radius: number) => void} eye
 * @property {(x: number, y: number, draw: () => void) => void} gun Draws along the line of fire.
 */

/** @typedef {(pen: Pen, pose: Pose, name: string) => void} Drawing */

const ORANGE = "#ff9433";
const SOOT = "#3d3a55";
const BLUSH = "#ff9fb0";

/** @param {Pen} pen @param {Pose} pose */
function cannon(pen, { livery }) {
  pen.shape("M0-3.5H21V3.5H0Z", STEEL);
  pen.line("M4-1.4H18", "#a9b3d1", 1.3);
  pen.shape("M20-5h5q2 5 0 10h-5Z", livery.main);
}

/** @param {Pen} pen @param {Pose} pose @param {number} x @param {number} radius */
function wheel(pen, { roll, livery }, x, radius) {
  pen.ball(x, -radius, radius, SOOT);
  pen.dot(x, -radius, radius * 0.55, livery.light);
  pen.at(x, -radius, roll, () => pen.line("M-2 0H2", INK, 1.3));
}

/** @param {Pen} pen @param {Pose} pose @param {number[]} hips @param {string} colour */
function legs(pen, { step }, hips, colour) {
  hips.forEach((x, index) => {
    pen.at(x, -11, (index % 2 ? step : -step) * 0.5, () => pen.tube("M0 0V8.5", colour, 3));
  });
}

/** @type {Drawing} */
function tank(pen, pose) {
  const { livery, sway } = pose;
  pen.at(-11, -26, sway * 0.12 - 0.2, () => {
    pen.line("M0 0V-17");
    pen.shape("M0-17l-9 3 9 4Z", GOLD);
  });
  pose.gun(2, -24, () => cannon(pen, pose));
  pen.at(0, sway * 0.6, 0, () => {
    pen.shape("M-15-17C-16-38 14-38 13-17Z", livery.main);
    pen.line("M-10-25q2-4 6-5", livery.light, 2.2);
    pose.eye(0, -24, 3.8);
    pose.eye(7.5, -24, 3.3);
  });
  pen.shape("M-22-10l3-8H17l6 8Z", livery.dark);
  pen.dot(18, -13, 1.7, GOLD);
  pen.shape("M-18-12H18a6 6 0 0 1 0 12H-18a6 6 0 0 1 0-12Z", STEEL);
  for (const x of [-16, -5.5, 5.5, 16]) wheel(pen, pose, x, 5);
}

/** @type {Drawing} */
function duck(pen, pose) {
  const { livery, sway, step } = pose;
  for (const side of [-1, 1]) {
    pen.at(side * 5 - 1, -7, side * step * 0.6, () => pen.tube("M0 0V5h5", ORANGE, 2.4));
  }
  pen.tube("M-11-22l-2-9", STEEL, 2.5);
  pose.gun(-13, -32, () => cannon(pen, pose));
  pen.ball(-13, -32, 4.5, livery.dark);
  pen.shape("M-24-26q7 5 14 3H10C24-20 20-5 4-5H-6C-19-5-24-15-24-26Z", "#ffdb45");
  pen.at(1, -16, sway * 0.12 + step * 0.3, () => pen.shape("M0-2C-4 9-15 6-16-3Z", "#f5b229"));
  pen.at(10, -29 + sway * 0.7, sway * 0.04, () => {
    pen.ball(0, 0, 10, "#ffdb45");
    pen.tube("M-7 8q7 4 13 1", livery.main, 2.6);
    pen.shape("M7-1q6 1 10 0q1 6-10 6q-2-3 0-6Z", ORANGE);
    pen.shape("M-11-3C-12-16 9-17 10-6Z", livery.main);
    pen.line("M-6-8q2-3 5-3", livery.light, 1.8);
    pose.eye(3, -1, 3.2);
  });
}

/** @type {Drawing} */
function teapot(pen, pose) {
  const { livery, sway } = pose;
  pen.tube("M-14-26C-29-31-28-11-14-12", livery.main, 3);
  pose.gun(10, -16, () => pen.shape("M0-6Q12-2 23-4l2 7Q12 5 0 7Z", WHITE));
  pen.shape("M-10-31C-22-25-21-8-10-5H10C21-8 22-25 10-31Z", WHITE);
  pen.shape("M-17-13Q0-8 17-13Q15-7 10-5H-10Q-15-7-17-13Z", livery.main);
  pen.at(0, -31 - Math.max(sway, 0) * 2, sway * 0.08, () => {
    pen.ball(0, -8, 2.8, GOLD);
    pen.shape("M-11 0Q0-13 11 0Z", livery.main);
  });
  pose.eye(0, -22, 3.5);
  pose.eye(9, -22, 3.2);
  pen.dot(-6, -17, 2.4, BLUSH);
  pen.line("M3-16q2 2 4 0", INK, 1.3);
  for (const x of [-10, 10]) wheel(pen, pose, x, 4.5);
}

/** @type {Drawing} */
function iceberg(pen, pose) {
  const { livery, sway } = pose;
  pose.gun(4, -19, () => pen.shape("M0-6L26-4l5 4-5 4L0 6Z", "#d9f7ff"));
  const berg = "M-21-5l2-15 5-9 5 3 7-14 10 9 6 3 5 23Z";
  pen.patch(berg, "#a4e6fb");
  pen.patch("M-21-5l2-15 5-9 5 3-2 10 4 11Z", "#62bdea");
  pen.patch("M-9-26l7-14 10 9-7 3-3-3Z", WHITE);
  pen.line(berg);
  pen.tube("M-19-12Q0-8 17-12", livery.main, 3.6);
  pen.at(-18, -12, sway * 0.2, () => pen.shape("M0-2l-10 1 2 7 8-4Z", livery.dark));
  pen.at(-2, -36, sway * 0.06, () => {
    pen.ball(-1, -9, 3, WHITE);
    pen.shape("M-7 2Q-2-16 7 1Z", livery.main);
  });
  pose.eye(1, -22, 3.5);
  pose.eye(9.5, -22, 3.1);
  pen.tube("M-21-2H19q6 0 6-5", livery.dark, 2.2);
}

/** @type {Drawing} */
function sheep(pen, pose) {
  const { livery, sway } = pose;
  legs(pen, pose, [-13, -7, 3, 9], SOOT);
  pose.gun(-5, -28, () => cannon(pen, pose));
  pen.ball(-22, -21 + sway, 4, WHITE);
  pen.shape(
    "M-15-27a7 7 0 0 1 10-3a7 7 0 0 1 11 1a7 7 0 0 1 8 9a7 7 0 0 1-6 10a7 7 0 0 1-10 2" +
      "a7 7 0 0 1-11-2a7 7 0 0 1-7-9a6 6 0 0 1 5-8Z",
    WHITE,
  );
  pen.shape("M-13-30q8-4 15 0v9q-7 6-15 0Z", livery.main);
  pen.dot(-5.5, -24.5, 2, GOLD);
  pen.at(15, -21, sway * 0.09, () => {
    pen.shape("M-7-4C-5-12 8-10 10 0C12 10-8 11-7-4Z", "#6d6280");
    pen.shape("M-5-4q-8-1-8 5q6 2 8-5Z", "#6d6280");
    pen.shape("M-7-6a4 4 0 0 1 4-6a4 4 0 0 1 7 1a3 3 0 0 1 1 5Z", WHITE);
    pose.eye(0, -1.5, 3.1);
    pose.eye(6.3, -1.5, 2.7);
    pen.dot(6, 4.5, 1.4, BLUSH);
  });
}

/** @type {Drawing} */
function unicorn(pen, pose) {
  const { livery, sway } = pose;
  pen.at(-16, -21, sway * 0.2, () => {
    pen.shape("M1 0C-8-10-15 0-10 7q0 4-3 6C-2 15-5 3 1 3Z", livery.main);
    pen.line("M-4-1q-5 2-3 8", GOLD, 1.6);
  });
  legs(pen, pose, [-12, -6, 3, 9], "#e6dcf7");
  pen.shape("M9-41C-3-43-7-32-4-22H6Z", livery.main);
  pen.line("M3-38q-5 4-4 11", GOLD, 1.6);
  pen.shape("M-9-25H1L4-33l10 4v12q0 8-9 8H-9C-20-9-20-25-9-25Z", WHITE);
  pen.shape("M-11-25h10v6q-5 5-10 0Z", livery.dark);
  pose.gun(12, -36, () => {
    pen.shape("M0-3.5L21 0L0 3.5Z", GOLD);
    pen.line("M8-2l-1 4M13-1l-1 2", INK, 1);
  });
  pen.at(11, -31, sway * 0.05, () => {
    pen.shape("M-6-5l-1-8 6 5Z", WHITE);
    pen.shape("M-8-1C-8-10 5-10 7-3C17-2 15 8 6 7C-2 8-8 6-8-1Z", WHITE);
    pen.dot(10.5, 1.5, 0.9, INK);
    pen.dot(-1, 4, 1.9, BLUSH);
    pose.eye(1, -1.5, 3.1);
  });
}

/** @type {Drawing} */
function rock(pen, pose) {
  const { livery, sway } = pose;
  pose.gun(4, -16, () => {
    pen.shape("M0-4H17V4H0Z", SOOT);
    pen.shape("M17-7L33 0L17 7Z", "#cfd6e8");
    pen.line("M22-4l-2 9M27-2l-1 4", INK, 1.1);
  });
  const stone = "M-17-5l-5-9 4-13 10-6H8l9 8 2 13-5 7Z";
  pen.patch(stone, "#a79e9c");
  pen.patch("M-17-5l-5-9 4-13 5 13 9 5 23-3-5 7Z", "#7e7583");
  pen.line(stone);
  pen.line("M-15-22l4 4-2 4M4-13h8", INK, 1.3);
  pose.eye(1, -21, 3.4);
  pose.eye(10, -21, 3.1);
  pen.line("M-3-26l7 2M14-26l-6 2", INK, 2.2);
  pen.at(-2, -30 + sway * 0.5, -0.08, () => {
    pen.shape("M-14 0C-14-15 13-15 13 0Z", livery.main);
    pen.tube("M-16 0H17", livery.dark, 1.6);
    pen.ball(9, -6, 3.4, "#fff3a8");
  });
  for (const x of [-12, 10]) wheel(pen, pose, x, 5.5);
}

/** @type {Drawing} */
function mystery(pen, pose) {
  pen.at(0, -22, pose.sway * 0.06, () => {
    pen.shape("M-12-16h24q5 0 5 5v22q0 5-5 5h-24q-5 0-5-5v-22q0-5 5-5Z", pose.livery.main);
    pen.text("?", 0, 0, 24);
  });
  for (const x of [-10, 10]) wheel(pen, pose, x, 5);
}

/** A mobile that a host has invented: a robot, coloured after its name. @type {Drawing} */
function robot(pen, pose, name) {
  legs(pen, pose, [-8, 7], STEEL);
  pose.gun(0, -21, () => pen.at(5, 0, 0, () => cannon(pen, pose)));
  pen.at(0, pose.sway * 0.8, 0, () => {
    pen.line("M-5-34l-3-7");
    pen.ball(-8, -42, 3, pose.livery.main);
    pen.shape("M-8-35H8q9 0 9 10v16h-34v-16q0-10 9-10Z", colourOf(name));
    pen.shape("M-17-15h34v6h-34Z", pose.livery.main);
    pose.eye(5, -25, 6);
  });
}

const DRAWINGS = new Map(
  Object.entries({ tank, duck, teapot, iceberg, sheep, unicorn, rock, random: mystery }),
);

/**
 * @typedef {object} MobileOptions
 * @property {number} [x] Where it stands.
 * @property {number} [y]
 * @property {number} [scale] At 1 it reaches about 32 to each side and 52 up.
 * @property {string} [team] A letter, which picks the colours.
 * @property {number} [facing] 1 for right, -1 for left.
 * @property {number} [elevation] The barrel's, in degrees above the horizon.
 * @property {number} [tilt] In radians, clockwise.
 * @property {number} [time] In seconds, for idle motion.
 * @property {number} [stride] How far it has walked without stopping.
 * @property {number} [recoil] From 0 to 1.
 * @property {boolean} [flash] It has just been hit.
 * @property {boolean} [wrecked]
 */

/**
 * Draw any mobile, or `random`.
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {MobileOptions} [options]
 */
export function drawMobile(context, name, options = {}) {
  const { x = 0, y = 0, scale = 1, team = "", facing = 1, elevation = 35, tilt = 0 } = options;
  const { time = 0, stride = 0, recoil = 0, flash = false, wrecked = false } = options;
  const pen = new Pen(context, wrecked ? "#5f5a6e" : flash ? WHITE : undefined);
  const aim = wrecked ? 0.35 : -radians(elevation) - tilt * facing;
  /** @type {Pose} */
  const pose = {
    livery: liveryOf(team),
    sway: wrecked ? 0 : Math.sin(time * 3),
    step: Math.sin(stride / 4),
    roll: stride / 5,
    gun: (x, y, draw) => pen.at(x, y, aim, () => pen.at(-7 * recoil, 0, 0, draw)),
    eye(x, y, radius) {
      if (wrecked || flash) return pen.at(x, y, 0, () => pen.line("M-2-2l4 4M2-2l-4 4"));
      if (time % 3.7 > 3.57) return pen.at(x, y, 0, () => pen.line("M-2.5 0q2.5 2 5 0"));
      pen.dot(x, y, radius + 0.5, INK);
      pen.dot(x, y, radius - 0.5, "#fff");
      pen.dot(x + Math.cos(aim) * radius * 0.3, y + Math.sin(aim) * radius * 0.3, radius / 2, INK);
    },
  };
  pen.at(x, y, tilt, () => {
    context.scale(facing * scale * (1 + recoil * 0.08), scale * (wrecked ? 0.8 : 1 - recoil * 0.1));
    (DRAWINGS.get(name) ?? robot)(pen, pose, name);
  });
}
