/** What part of the map is on the screen. It follows the action until the user takes it in hand. */

import { between, clamp, ease } from "./maths.js";

/** @import { Point } from "./maths.js" */

const MOST_ZOOM = 2.5;
const FARTHEST = 0.72;
/** Steps, so that the zoom is steady while a mobile walks. */
const CLOSENESSES = [1, 0.85, FARTHEST];
const HIGHEST_SKY = 1500;

export class Camera {
  /** The point of the map at the middle of the screen. */
  x = 0;
  y = 0;
  zoom = 1;
  /** The screen, in CSS pixels. */
  width = 1;
  height = 1;
  /** How far down the screen the panels reach. */
  panelsHeight = 0;
  map = { width: 1, height: 1 };
  wholeMap = false;
  #held = false;
  #closeness = 1;
  /** @type {number | null} */
  #chosenZoom = null;
  #shake = 0;
  #jolt = { x: 0, y: 0 };

  get #leastZoom() {
    return Math.min(this.width / this.map.width, this.#usualZoom);
  }

  get #usualZoom() {
    return clamp(Math.sqrt(this.width * this.height) / 700, 0.85, 1.6);
  }

  /** Go back to following the action. */
  release() {
    this.#held = false;
  }

  toggleWholeMap() {
    this.wholeMap = !this.wholeMap;
    this.#chosenZoom = null;
    this.release();
  }

  /** @param {number} pixels */
  shake(pixels) {
    this.#shake = Math.max(this.#shake, pixels);
  }

  /** @param {number} dx @param {number} dy In screen pixels. */
  pan(dx, dy) {
    this.#held = true;
    Object.assign(this, this.#confined(this.x - dx / this.zoom, this.y - dy / this.zoom));
  }

  /** @param {number} factor @param {Point} about The point of the screen that stays put. */
  magnify(factor, about) {
    const anchor = this.toMap(about);
    this.wholeMap = false;
    this.zoom = this.#chosenZoom = clamp(this.zoom * factor, this.#leastZoom, MOST_ZOOM);
    const moved = this.toScreen(anchor);
    this.pan(about.x - moved.x, about.y - moved.y);
  }

  /** Draw back if that shows both points. @param {Point} subject @param {Point} other */
  fit(subject, other) {
    const zoom = Math.min(
      (this.width * 0.7) / Math.abs(other.x - subject.x),
      (this.height * 0.45) / Math.abs(other.y - subject.y),
    );
    this.#closeness = CLOSENESSES.find((each) => each * this.#usualZoom <= zoom) ?? FARTHEST;
  }

  /**
   * Keep the subject in sight, and as much of the way to the other point as fits.
   * @param {Point} subject @param {Point} other @param {number} rate @param {number} seconds
   */
  follow(subject, other, rate, seconds) {
    this.#shake = ease(this.#shake, 0, 7, seconds);
    const shake = seconds && this.#shake > 0.3 ? this.#shake : 0;
    this.#jolt = { x: between(-shake, shake), y: between(-shake, shake) };
    if (!this.#held) {
      const wanted = this.#chosenZoom ?? this.#usualZoom * this.#closeness;
      const zoom = Math.max(this.wholeMap ? 0 : wanted, this.#leastZoom);
      this.zoom = Math.abs(this.zoom - zoom) < 0.003 ? zoom : ease(this.zoom, zoom, 5, seconds);
      const [wide, high] = [this.width / this.zoom, this.height / this.zoom];
      const goal = this.#confined(
        subject.x + clamp((other.x - subject.x) / 2, -wide * 0.3, wide * 0.3),
        subject.y + clamp((other.y - subject.y) / 2, -high * 0.12, high * 0.3) - high * 0.1,
      );
      this.x = ease(this.x, goal.x, rate, seconds);
      this.y = ease(this.y, goal.y, rate, seconds);
    }
    Object.assign(this, this.#confined(this.x, this.y));
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.x) * this.zoom + this.width / 2 + this.#jolt.x,
      y: (y - this.y) * this.zoom + this.height / 2 + this.#jolt.y,
    };
  }

  /** @param {Point} point */
  toMap({ x, y }) {
    return {
      x: (x - this.width / 2) / this.zoom + this.x,
      y: (y - this.height / 2) / this.zoom + this.y,
    };
  }

  /** @param {number} x @param {number} y */
  #confined(x, y) {
    const side = Math.min(this.width / this.zoom, this.map.width) / 2;
    const lowest = this.map.height - this.height / this.zoom / 2;
    return {
      x: clamp(x, side, this.map.width - side),
      y: Math.min(Math.max(y, -HIGHEST_SKY), lowest),
    };
  }
}
