/**
 * Draws a large picture at any scale, from tiles that are scaled once. Without a graphics card,
 * scaling it smoothly in every frame would cost more than all the rest of the frame.
 */

import { sheet } from "/app/art/pen.js";

/** @import { Point } from "./maths.js" */

const SIDE = 256;
const NEW_TILES_PER_FRAME = 3;
const MOST_TILES = 240;

export class Tiles {
  /** @type {Map<string, HTMLCanvasElement>} */
  #tiles = new Map();
  #scale = 0;
  #source;

  /** @param {HTMLCanvasElement} source */
  constructor(source) {
    this.#source = source;
  }

  /** Say that the picture has changed between two corners. @param {Point} from @param {Point} to */
  spoil(from, to) {
    const scaled = [from, to].map(({ x, y }) => ({ x: x * this.#scale, y: y * this.#scale }));
    for (const { key } of this.#places(scaled[0], scaled[1])) this.#tiles.delete(key);
  }

  /**
   * @param {CanvasRenderingContext2D} context In the canvas's pixels.
   * @param {Point} origin Where the picture's corner goes, in whole pixels.
   * @param {number} scale
   */
  draw(context, origin, scale) {
    let allowance = scale === this.#scale ? NEW_TILES_PER_FRAME : 0;
    if (!allowance || this.#tiles.size > MOST_TILES) this.#tiles.clear();
    this.#scale = scale;
    const { width, height } = context.canvas;
    const from = { x: -origin.x, y: -origin.y };
    // Until its tile is made, a part is scaled roughly, which does not show while zooming.
    context.imageSmoothingEnabled = false;
    for (const place of this.#places(from, { x: from.x + width, y: from.y + height })) {
      if (!this.#tiles.has(place.key) && allowance-- > 0) {
        const paint = sheet(SIDE, SIDE);
        paint.setTransform(scale, 0, 0, scale, -place.x, -place.y);
        paint.drawImage(this.#source, 0, 0);
        this.#tiles.set(place.key, paint.canvas);
      }
      const tile = this.#tiles.get(place.key);
      const [x, y] = [origin.x + place.x, origin.y + place.y];
      const [left, top, side] = [place.x / scale, place.y / scale, SIDE / scale];
      if (tile) context.drawImage(tile, x, y);
      else context.drawImage(this.#source, left, top, side, side, x, y, SIDE, SIDE);
    }
    context.imageSmoothingEnabled = true;
  }

  /** The tiles between two corners of the scaled picture. @param {Point} from @param {Point} to */
  *#places(from, to) {
    const first = (/** @type {number} */ edge) => Math.max(Math.floor(edge / SIDE), 0) * SIDE;
    const right = Math.min(to.x, this.#source.width * this.#scale);
    const bottom = Math.min(to.y, this.#source.height * this.#scale);
    for (let y = first(from.y); y < bottom; y += SIDE) {
      for (let x = first(from.x); x < right; x += SIDE) yield { x, y, key: `${x} ${y}` };
    }
  }
}
