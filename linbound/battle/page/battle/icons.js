/** The items' icons. Each is drawn about the origin, in a square of 32. */

import { colourOf, GOLD, Pen, WHITE } from "/app/art/pen.js";

const RED = "#f4564e";
const SKY = "#62d2ff";

/** @param {Pen} pen @param {number} x @param {number} y @param {string} colour */
function round(pen, x, y, colour) {
  pen.at(x, y, 0.35, () => {
    pen.shape("M-4.5 9V-3Q-4-9 0-12Q4-9 4.5-3V9Z", colour);
    pen.shape("M-4.5 5h9v5h-9Z", GOLD);
    pen.line("M-1.5-5V1", WHITE, 1.4);
  });
}

/** @type {Record<string, (pen: Pen) => void>} */
const ICONS = {
  dual(pen) {
    round(pen, -6, -1, RED);
    round(pen, 6, 2, RED);
  },
  dual_plus(pen) {
    round(pen, -7, -1, RED);
    round(pen, 4, 1, SKY);
    pen.tube("M10 6v8M6 10h8", WHITE, 2);
  },
  teleport(pen) {
    pen.ball(0, 0, 13, "#8a5cf0");
    pen.line("M0 0a2 2 0 0 1 4 0a4.5 4.5 0 0 1-9 0a6.5 6.5 0 0 1 13-3", "#ecdfff", 2.4);
  },
  team_teleport(pen) {
    pen.shape("M-12-9H3v-5l10 8-10 8v-5h-15Z", "#b48cff");
    pen.shape("M12 4H-3v-5l-10 8 10 8v-5h15Z", SKY);
  },
  thunder(pen) {
    pen.shape("M-2-14H9L3-4h8L-6 15l4-13h-8Z", GOLD);
  },
  bunge(pen) {
    pen.at(0, 0, 0.7, () => {
      pen.tube("M0-14V2M-4-14h8", "#c98a4b", 2.6);
      pen.shape("M-7 0H7v7q-1 6-7 9q-6-3-7-9Z", "#cfd6e8");
    });
  },
  health(pen) {
    pen.at(0, 0, -0.7, () => {
      pen.shape("M-10-6h20a6 6 0 0 1 0 12h-20a6 6 0 0 1 0-12Z", "#f7c795");
      pen.shape("M-5-6H5V6H-5Z", WHITE);
      pen.dot(0, 0, 2, RED);
    });
  },
  health_pack(pen) {
    pen.line("M-5-8v-4H5v4", "#a9b3d1", 2.5);
    pen.shape("M-11-8h22q3 0 3 3V9q0 3-3 3h-22q-3 0-3-3V-5q0-3 3-3Z", WHITE);
    pen.line("M0-3V7M-5 2H5", "#2fb457", 4);
  },
};

/**
 * Draw any item in the square from (0, 0) to (size, size).
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {number} size
 */
export function drawItem(context, name, size) {
  const pen = new Pen(context);
  const unknown = () => {
    pen.ball(0, 0, 13, colourOf(name));
    pen.text(name.charAt(0).toUpperCase(), 0, 1, 15);
  };
  const icon = Object.hasOwn(ICONS, name) ? ICONS[name] : undefined;
  pen.at(size / 2, size / 2, 0, () => (icon ?? unknown)(pen), size / 32);
}
