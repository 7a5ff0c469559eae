/** The ground's picture, with its craters. */

import { INK, Pen, sheet } from "/app/art/pen.js";
import { Mask } from "./mask.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("./maths.js").Point & {radius: number}} Hole */

const PROBES = 64;
const SWATCH_SCALE = 16;

export class Ground {
  #whole;
  #paint;
  /** @type {CanvasImageSource} */
  #picture;
  /** @type {ImageData} */
  #swatches;

  /** @param {Mask} mask @param {HTMLImageElement | null} picture */
  constructor(mask, picture) {
    this.#whole = mask;
    this.mask = mask;
    this.#paint = sheet(mask.width, mask.height);
    this.tiles = new Tiles(this.#paint.canvas);
    const fits = picture?.naturalWidth === mask.width && picture.naturalHeight === mask.height;
    this.#picture = fits ? shapedAs(picture, mask) : textureOf(mask);
    const small = sheet(
      Math.ceil(mask.width / SWATCH_SCALE),
      Math.ceil(mask.height / SWATCH_SCALE),
    );
    small.drawImage(this.#picture, 0, 0, small.canvas.width, small.canvas.height);
    this.#swatches = small.getImageData(0, 0, small.canvas.width, small.canvas.height);
    this.restore();
  }

  /** Fill in every crater. */
  restore() {
    const { width, height, bits } = this.#whole;
    this.mask = new Mask(width, height, bits.slice());
    this.#paint.globalCompositeOperation = "copy";
    this.#paint.drawImage(this.#picture, 0, 0);
    this.tiles.spoil({ x: 0, y: 0 }, { x: width, y: height });
  }

  /** @param {Hole} crater */
  dig(crater) {
    const { x, y, radius } = crater;
    const scorched = radius * 1.15 + 13;
    const paint = this.#paint;
    const pen = new Pen(paint);
    this.mask.dig(crater);
    paint.globalCompositeOperation = "source-atop";
    pen.dot(x, y, scorched, "#2a142a26");
    pen.dot(x, y, radius * 1.05 + 7, "#2a142a59");
    pen.dot(x, y, radius + 2.5, INK);
    paint.globalCompositeOperation = "destination-out";
    pen.dot(x, y, radius, INK);
    this.tiles.spoil({ x: x - scorched, y: y - scorched }, { x: x + scorched, y: y + scorched });
  }

  /** The colours of the ground that a crater takes, for its debris. @param {Hole} crater */
  coloursIn({ x, y, radius }) {
    const { data, width } = this.#swatches;
    return [-0.7, 0, 0.7].flatMap((across) =>
      [-0.7, 0.1, 0.7].flatMap((down) => {
        const [column, row] = [Math.round(x + across * radius), Math.round(y + down * radius)];
        const at = 4 * (Math.floor(row / SWATCH_SCALE) * width + Math.floor(column / SWATCH_SCALE));
        return this.mask.solid(column, row) ? [`rgb(${data.slice(at, at + 3).join(" ")})`] : [];
      }),
    );
  }
}

/**
 * Gives a picture the ground's shape. Its sky may be magenta, or the host may have redrawn it since
 * the match began.
 * @param {HTMLImageElement} picture @param {Mask} mask
 */
function shapedAs(picture, mask) {
  if (hasShape(picture, mask)) return picture;
  const paint = sheet(mask.width, mask.height);
  paint.drawImage(textureOf(mask), 0, 0);
  paint.globalCompositeOperation = "source-atop";
  paint.drawImage(picture, 0, 0);
  return paint.canvas;
}

/** Compares a grid of points, leaving out those at an edge. @param {HTMLImageElement} picture @param {Mask} mask */
function hasShape(picture, mask) {
  const [columns, rows] = [Math.min(mask.width, PROBES), Math.min(mask.height, PROBES)];
  const probe = sheet(columns, rows);
  probe.imageSmoothingEnabled = false;
  probe.drawImage(picture, 0, 0, columns, rows);
  const { data } = probe.getImageData(0, 0, columns, rows);
  for (let at = 0; at < columns * rows; at++) {
    const x = Math.floor((((at % columns) + 0.5) * mask.width) / columns);
    const y = Math.floor(((Math.floor(at / columns) + 0.5) * mask.height) / rows);
    const painted = (data[4 * at + 3] ?? 0) >= 128;
    /** @param {number} across */
    const differs = (across) =>
      [-1, 0, 1].every((down) => Boolean(mask.solid(x + across, y + down)) !== painted);
    if ([0, -1, 1].every(differs)) return false;
  }
  return true;
}

/** Turf over layers of earth, for a map whose picture cannot be had. @param {Mask} mask */
function textureOf(mask) {
  const { width, height } = mask;
  const paint = sheet(width, height);
  const image = paint.createImageData(width, height);
  const [outline, turf, roots] = [
    [39, 26, 58, 255],
    [104, 194, 66, 255],
    [58, 134, 56, 255],
  ];
  const [clay, sand] = [
    [172, 112, 66, 255],
    [200, 146, 86, 255],
  ];
  for (let x = 0; x < width; x++) {
    const wave = 14 * Math.sin(x / 70) + 6 * Math.sin(x / 23) + 100;
    const fringe = 17 + 3 * Math.sin(x / 4);
    for (let y = 0, depth = 0; y < height; y++) {
      depth = mask.solid(x, y) ? depth + 1 : 0;
      if (!depth) continue;
      const edge = depth < 3 || !mask.solid(x, y + 2);
      const earth = (y + wave) % 64 < 38 ? clay : sand;
      const colour = edge ? outline : depth < 12 ? turf : depth < fringe ? roots : earth;
      image.data.set(colour, 4 * (y * width + x));
    }
  }
  paint.putImageData(image, 0, 0);
  return paint.canvas;
}
