/** The cartoon style that the drawings share: flat colours inside a dark outline. */

import { h } from "../ui/dom.js";

export const INK = "#271a3a";
export const WHITE = "#fffdf7";
export const GOLD = "#ffcf3f";
export const STEEL = "#66708f";
export const TAU = Math.PI * 2;

/** @typedef {{main: string, dark: string, light: string}} Livery */

/** @type {Record<string, Livery>} */
const LIVERIES = {
  A: { main: "#f4564e", dark: "#b52f3c", light: "#ffa79b" },
  B: { main: "#3c9bff", dark: "#2461c4", light: "#a5d6ff" },
  C: { main: "#45c463", dark: "#23874a", light: "#aef0b0" },
  D: { main: "#c077f5", dark: "#8244bd", light: "#e5c4ff" },
  E: { main: "#ff9433", dark: "#c25e12", light: "#ffd0a0" },
  F: { main: "#2cc7b9", dark: "#15857f", light: "#a3f0e8" },
  G: { main: "#ff7ac2", dark: "#c2428a", light: "#ffc6e4" },
  H: { main: "#f2d43d", dark: "#b0901a", light: "#fff1a8" },
};
const NO_TEAM = { main: "#ff9a3c", dark: "#c8641c", light: "#ffd2a1" };

/** @param {string} team */
export function liveryOf(team) {
  return LIVERIES[team] ?? NO_TEAM;
}

/**
 * A steady colour for something that a host has invented.
 * @param {string} name
 */
export function colourOf(name) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return `hsl(${hue} 65% 70%)`;
}

/** @type {Map<string, Path2D>} */
const paths = new Map();

/** @param {string} outline In the notation of SVG. */
function pathOf(outline) {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  return path;
}

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} [wash] One colour that replaces every fill.
   */
  constructor(context, wash) {
    this.context = context;
    this.wash = wash;
    context.lineJoin = context.lineCap = "round";
  }

  /** An outlined shape. @param {string} outline @param {string} colour */
  shape(outline, colour) {
    this.patch(outline, colour);
    this.line(outline);
  }

  /** A shape without an outline. @param {string} outline @param {string} colour */
  patch(outline, colour) {
    this.context.fillStyle = this.wash ?? colour;
    this.context.fill(pathOf(outline));
  }

  /** @param {string} outline */
  line(outline, colour = INK, width = 1.7) {
    this.context.strokeStyle = colour === INK ? INK : (this.wash ?? colour);
    this.context.lineWidth = width;
    this.context.stroke(pathOf(outline));
  }

  /** A thick outlined line. @param {string} outline @param {string} colour @param {number} width */
  tube(outline, colour, width) {
    this.line(outline, INK, width + 3.2);
    this.line(outline, colour, width);
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} colour */
  dot(x, y, radius, colour) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, TAU);
    this.context.fillStyle = colour === INK ? INK : (this.wash ?? colour);
    this.context.fill();
  }

  /** An outlined dot. @param {number} x @param {number} y @param {number} radius @param {string} colour */
  ball(x, y, radius, colour) {
    this.dot(x, y, radius + 0.8, INK);
    this.dot(x, y, radius - 0.8, colour);
  }

  /**
   * Draw about another origin, turned clockwise.
   * @param {number} x @param {number} y @param {number} turn @param {() => void} draw
   */
  at(x, y, turn, draw, scale = 1) {
    this.context.save();
    this.context.translate(x, y);
    this.context.rotate(turn);
    this.context.scale(scale, scale);
    draw();
    this.context.restore();
  }

  /**
   * Outlined text, centred on a point.
   * @param {string} text @param {number} x @param {number} y @param {number} size
   */
  text(text, x, y, size, colour = WHITE) {
    const { context } = this;
    context.font = `800 ${size}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineWidth = 2 + size / 8;
    context.strokeStyle = INK;
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
  }
}

/** A blank canvas, by its context. @param {number} width @param {number} height */
export function sheet(width, height, opaque = false) {
  const canvas = h("canvas", { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: !opaque }));
}

/**
 * A sharp square drawing, for decoration. `draw` works in a square of `units`.
 * @param {number} size In CSS pixels. @param {number} units
 * @param {(context: CanvasRenderingContext2D) => void} draw
 */
export function drawing(size, units, draw, className = "") {
  const pixels = Math.round(size * Math.max(2, devicePixelRatio));
  const canvas = h("canvas", { width: pixels, height: pixels, className, ariaHidden: "true" });
  canvas.style.setProperty("--size", `${size}px`);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(pixels / units, pixels / units);
  draw(context);
  return canvas;
}
