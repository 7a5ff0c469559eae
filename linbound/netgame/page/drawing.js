// Draws a board. One unit is one tile.

import { fillBox, fillDisc } from "/arcade/page.js";
import { Kind, locate, SIDE, STEPS } from "./codec.js";

/** @import { Tile } from "./codec.js" */
/** @import { Pilot } from "./pilot.js" */

const GLIDE_MS = 120;
const BLAST_MS = 200;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pilot} pilot
 * @param {number} now
 */
export function drawBoard(context, pilot, now) {
  const age = now - pilot.stateAt;
  const behind = Math.max(0, 1 - age / GLIDE_MS);
  context.scale(context.canvas.width / SIDE, context.canvas.height / SIDE);
  fillBox(context, "#0e1731", 0, 0, SIDE, SIDE, 0);
  const tiles = pilot.state?.tiles ?? [];
  for (const { x, y, kind } of tiles) {
    fillBox(context, (x + y) % 2 ? "#141f3f" : "#172447", x + 0.03, y + 0.03, 0.94, 0.94, 0.1);
    if (kind === Kind.SOLID) {
      fillBox(context, "#2b3a69", x + 0.04, y + 0.04, 0.92, 0.92, 0.14);
      fillBox(context, "#465a9a", x + 0.04, y + 0.04, 0.92, 0.76, 0.14);
    }
  }
  for (const tile of tiles) {
    if (tile.kind === Kind.PLAYER) {
      const was = locate(pilot.previous, tile.number);
      const walked =
        was && was.direction === tile.direction && (was.x !== tile.x || was.y !== tile.y);
      placed(context, tile, walked ? behind : 0, () => drawTank(context, tile, pilot.player));
    } else if (tile.kind === Kind.ROCKET && tile.number) {
      placed(context, tile, behind, () => drawRocket(context));
    } else if (tile.kind === Kind.ROCKET) {
      placed(context, tile, 0, () => drawBlast(context, Math.min(1, age / BLAST_MS)));
    }
  }
}

/**
 * Draws something that faces right at a tile, or some way short of it.
 * @param {CanvasRenderingContext2D} context
 * @param {Tile} tile
 * @param {number} behind
 * @param {() => void} draw
 */
function placed(context, tile, behind, draw) {
  const [east, south] = STEPS[tile.direction];
  context.save();
  context.translate(tile.x + 0.5 - east * behind, tile.y + 0.5 - south * behind);
  context.rotate(Math.atan2(south, east));
  draw();
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Tile} tile
 * @param {number | null} me
 */
function drawTank(context, { number }, me) {
  // The others' hues stay clear of orange.
  const hue = number === me ? 29 : 110 + ((number * 83) % 220);
  if (number === me) fillDisc(context, "#ff9f4330", 0, 0, 0.58);
  for (const y of [-0.38, 0.2]) fillBox(context, `hsl(${hue} 35% 32%)`, -0.37, y, 0.72, 0.18, 0.07);
  fillBox(context, `hsl(${hue} 90% 60%)`, -0.32, -0.26, 0.6, 0.52, 0.12);
  fillBox(context, `hsl(${hue} 100% 88%)`, 0, -0.055, 0.48, 0.11, 0.04);
  fillDisc(context, `hsl(${hue} 100% 80%)`, -0.03, 0, 0.17);
}

/** @param {CanvasRenderingContext2D} context */
function drawRocket(context) {
  fillBox(context, "#ff9f4345", -0.62, -0.07, 0.5, 0.14, 0.07);
  fillBox(context, "#ffd166", -0.36, -0.05, 0.24, 0.1, 0.05);
  fillBox(context, "#ff5d6c", -0.2, -0.16, 0.13, 0.32, 0.04);
  fillBox(context, "#ff5d6c", 0.04, -0.09, 0.28, 0.18, 0.09);
  fillBox(context, "#f2f6ff", -0.18, -0.09, 0.34, 0.18, 0.02);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} progress
 */
function drawBlast(context, progress) {
  fillDisc(context, "#ff5d6c70", 0, 0, 0.3 + 0.35 * progress);
  fillDisc(context, "#ff9f43", 0, 0, 0.25 + 0.18 * progress);
  fillDisc(context, "#fff3c4", 0, 0, 0.25 - 0.08 * progress);
}
