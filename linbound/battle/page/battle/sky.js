/** The scenery, the clouds and the specks that show the wind: layers that move at their own rates. */

import { Pen, sheet, WHITE } from "/app/art/pen.js";
import { between, clamp, radians, wrap } from "./maths.js";

/** @import { Camera } from "./camera.js" */

const OVERSCAN = 1.16;
const CLOUD =
  "M18 50a16 16 0 0 1 2-31a22 22 0 0 1 22-8a24 24 0 0 1 42 6a17 17 0 0 1 20 9a12 12 0 0 1 2 24Z";

export class Sky {
  #picture;
  #backdrop = sheet(1, 1, true).canvas;
  #cloudOpacity;
  #clouds = Array.from({ length: 6 }, (_, n) => ({
    x: n / 6 + between(0, 0.1),
    y: between(0, 0.22),
    depth: 0.25 + (((n * 5) % 6) / 6) * 0.35,
  }));
  #specks = Array.from({ length: 26 }, () => ({
    x: Math.random(),
    y: Math.random(),
    depth: between(0.6, 1.2),
  }));
  #blown = { x: 0, y: 0 };
  #breeze = { x: 0, y: 0 };

  /** @param {HTMLImageElement | null} picture */
  constructor(picture) {
    this.#picture = picture;
    const probe = sheet(1, 4, true);
    this.#paintScenery(probe);
    const [red = 0, green = 0, blue = 0] = probe.getImageData(0, 0, 1, 1).data;
    // At night and underground, clouds are only mist.
    this.#cloudOpacity = red + green + blue > 300 ? 0.6 : 0.07;
  }

  /** @param {{power: number, angle: number}} wind @param {number} seconds */
  blow({ power, angle }, seconds) {
    this.#breeze = { x: Math.cos(radians(angle)) * power, y: -Math.sin(radians(angle)) * power };
    this.#blown.x += (this.#breeze.x + 0.5) * seconds;
    this.#blown.y += this.#breeze.y * seconds;
  }

  /** @param {CanvasRenderingContext2D} context In the canvas's pixels. @param {Camera} camera */
  draw(context, camera) {
    const { width, height } = context.canvas;
    const backdrop = this.#backdropFor(width, height);
    const across = clamp(camera.x / camera.map.width, 0, 1);
    const down = clamp(camera.y / camera.map.height, 0, 1);
    context.drawImage(
      backdrop,
      Math.round((width - backdrop.width) * across),
      Math.round((height - backdrop.height) * down),
    );
    const pen = new Pen(context);
    const unit = (width / camera.width) * camera.zoom;
    const span = width + 600 * unit;
    context.globalAlpha = this.#cloudOpacity;
    for (const { x, y, depth } of this.#clouds) {
      const left = wrap(x * span + (this.#blown.x * 3 - camera.x) * depth * unit, span);
      const top = y * height + (camera.map.height / 2 - camera.y) * depth * unit * 0.5;
      pen.at(left - 300 * unit, top, 0, () => pen.patch(CLOUD, WHITE), depth * unit * 3);
    }
    context.globalAlpha = 0.55;
    context.strokeStyle = WHITE;
    context.lineWidth = 2 * unit;
    for (const { x, y, depth } of this.#specks) {
      const left = wrap(x * width + (this.#blown.x * 9 - camera.x) * depth * unit, width);
      const top = wrap(y * height + (this.#blown.y * 9 - camera.y) * depth * unit, height);
      context.beginPath();
      context.moveTo(left, top);
      context.lineTo(left - this.#breeze.x * unit * 0.7, top - this.#breeze.y * unit * 0.7);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  /** Scaled once, as copying whole pixels is far cheaper. @param {number} width @param {number} height */
  #backdropFor(width, height) {
    const [wide, high] = [Math.ceil(width * OVERSCAN), Math.ceil(height * OVERSCAN)];
    if (this.#backdrop.width !== wide || this.#backdrop.height !== high) {
      const paint = sheet(wide, high, true);
      this.#paintScenery(paint);
      this.#backdrop = paint.canvas;
    }
    return this.#backdrop;
  }

  /** @param {CanvasRenderingContext2D} paint */
  #paintScenery(paint) {
    const { width, height } = paint.canvas;
    const daylight = paint.createLinearGradient(0, 0, 0, height);
    daylight.addColorStop(0, "#58b2f0");
    daylight.addColorStop(1, "#dff5f7");
    paint.fillStyle = daylight;
    paint.fillRect(0, 0, width, height);
    if (!this.#picture) return;
    const scale = Math.max(width / this.#picture.width, height / this.#picture.height);
    const [wide, high] = [this.#picture.width * scale, this.#picture.height * scale];
    paint.drawImage(this.#picture, (width - wide) / 2, (height - high) / 2, wide, high);
  }
}
