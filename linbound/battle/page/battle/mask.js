/** Which pixels are ground. The view needs it only to stand things on the ground, and to tilt them. */

/** @import { MapRow } from "/wire/events.js" */
/** @import { Point } from "./maths.js" */

const TILT_SPAN = 11;
const MOST_TILT = 0.7;

export class Mask {
  /** @param {number} width @param {number} height @param {Uint8Array} [bits] */
  constructor(width, height, bits) {
    this.width = width;
    this.height = height;
    this.rowBytes = Math.ceil(width / 8);
    this.bits = bits ?? new Uint8Array(this.rowBytes * height);
  }

  /** @param {readonly MapRow[]} rows */
  static async fromRows(rows) {
    const text = atob(rows.map((row) => row.data).join(""));
    const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
    const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
    const bits = new Uint8Array(await new Response(stream).arrayBuffer());
    return new Mask(rows[0]?.width ?? 0, rows[0]?.height ?? 0, bits);
  }

  /** Hills through these points, to stand in for a map that is gone. @param {Point[]} points */
  static through(points) {
    const stops = [...points].sort((a, b) => a.x - b.x);
    const width = Math.max(1600, ...stops.map(({ x }) => x + 300));
    const mask = new Mask(width, Math.max(1000, ...stops.map(({ y }) => y + 100)));
    for (let x = 0; x < width; x++) {
      const left = stops.filter((stop) => stop.x <= x).at(-1) ?? stops[0] ?? { x, y: 600 };
      const right = stops.find((stop) => stop.x > x) ?? left;
      const share = (1 - Math.cos((Math.PI * (x - left.x)) / (right.x - left.x || 1))) / 2;
      const top = Math.round(left.y + (right.y - left.y) * share);
      for (let y = top; y < mask.height; y++) mask.#set(x, y, true);
    }
    return mask;
  }

  /** @param {number} x @param {number} y */
  solid(x, y) {
    if (x < 0 || x >= this.width || y < 0 || y >= this.height) return false;
    return ((this.bits[y * this.rowBytes + (x >> 3)] ?? 0) & (128 >> (x & 7))) !== 0;
  }

  /** The first ground at or below a point, or the map's height. @param {number} x @param {number} y */
  floor(x, y) {
    const column = Math.round(x);
    let row = Math.max(Math.round(y), 0);
    while (row < this.height && !this.solid(column, row)) row++;
    return row;
  }

  /** The top of the ground at x, if it is within reach of y. @param {number} x @param {number} y */
  surface(x, y, reach = 14) {
    const rise = y - this.floor(x, y - reach - 1);
    return Math.abs(rise) <= reach ? y - rise : null;
  }

  /** How something that stands at a point leans, in radians. @param {Point} point */
  tilt({ x, y }) {
    const fall = (this.surface(x + TILT_SPAN, y) ?? y) - (this.surface(x - TILT_SPAN, y) ?? y);
    return Math.max(-MOST_TILT, Math.min(Math.atan2(fall, 2 * TILT_SPAN), MOST_TILT));
  }

  /** @param {Point & {radius: number}} crater */
  dig({ x, y, radius }) {
    for (let dy = -radius; dy <= radius; dy++) {
      const half = Math.floor(Math.sqrt(radius * radius - dy * dy));
      for (let dx = -half; dx <= half; dx++) {
        if (this.solid(x + dx, y + dy)) this.#set(x + dx, y + dy, false);
      }
    }
  }

  /** @param {number} x @param {number} y @param {boolean} solid */
  #set(x, y, solid) {
    const at = y * this.rowBytes + (x >> 3);
    const bit = 128 >> (x & 7);
    const byte = this.bits[at] ?? 0;
    this.bits[at] = solid ? byte | bit : byte & ~bit;
  }
}
