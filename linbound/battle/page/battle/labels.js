/** What is drawn over the field at the same size whatever the zoom: names, life bars and markers. */

import { GOLD, INK, liveryOf, WHITE } from "/app/art/pen.js";
import { clamp } from "./maths.js";
import { drawParachute } from "./props.js";

/** @import { Camera } from "./camera.js" */
/** @import { Field } from "./field.js" */
/** @import { Point } from "./maths.js" */
/** @import { Pen } from "/app/art/pen.js" */
/** @import { Unit } from "./unit.js" */

const BAR_WIDTH = 54;

/**
 * @param {Pen} pen In screen coordinates.
 * @param {Field} field @param {Camera} camera @param {import("./mask.js").Mask} mask @param {number} time
 */
export function drawLabels(pen, field, camera, mask, time) {
  for (const { kind, left, right } of field.weather) {
    const { x } = camera.toScreen({ x: (left + right) / 2, y: 0 });
    pen.text(kind.toUpperCase(), x, clearTop(camera), 11);
  }
  /** @type {Point[]} */
  const taken = [];
  /** @type {Unit[]} */
  const unseen = [];
  for (const unit of field.units.values()) {
    if (unit.respawn) {
      const { x } = unit.respawn;
      drawLandingPlace(pen, unit, camera.toScreen({ x, y: mask.floor(x, 0) }), time);
    }
    if (unit.dead || !unit.place) continue;
    const at = camera.toScreen(unit);
    const inSight = at.x > -10 && at.x < camera.width + 10 && at.y > 0 && at.y < camera.height + 20;
    if (!inSight) {
      unseen.push(unit);
      continue;
    }
    for (const lift of [-24, 0, 24, 48]) taken.push({ x: at.x, y: at.y - lift });
    drawPlate(pen, unit, at.x, Math.min(at.y + 12, camera.height - 26));
    if (field.turn?.login === unit.login && !field.myTurn) {
      const y = at.y - 58 * camera.zoom - 6 + Math.sin(time * 6) * 3;
      pen.at(at.x, y, 0, () => pen.shape("M-9-11H9L0 0Z", GOLD));
    }
  }
  for (const unit of unseen) drawMarker(pen, unit, camera.toScreen(unit), camera, taken);
}

/** The highest that a label is not behind a panel. @param {Camera} camera */
function clearTop({ panelsHeight, height }) {
  return Math.min(panelsHeight + 36, height / 2);
}

/** @param {Pen} pen @param {Unit} unit @param {number} x @param {number} y */
function drawPlate(pen, unit, x, y) {
  const { context } = pen;
  const livery = liveryOf(unit.team);
  /** @param {number} life @param {string} colour */
  const bar = (life, colour, thickness = 6, lift = 0) => {
    if (life < 1) return;
    context.beginPath();
    context.moveTo(x - BAR_WIDTH / 2, y - lift);
    context.lineTo(x + BAR_WIDTH * (Math.min(life / unit.maxLife, 1) - 0.5), y - lift);
    context.strokeStyle = colour;
    context.lineWidth = thickness;
    context.stroke();
  };
  bar(unit.maxLife, INK, 10);
  bar(unit.shownLife, WHITE);
  bar(unit.life, livery.main);
  bar(unit.life, livery.light, 1.5, 1.2);
  if (unit.state?.shield)
    pen.at(x - BAR_WIDTH / 2 - 11, y, 0, () => pen.shape("M-5-5H5V0Q4 5 0 7Q-4 5-5 0Z", "#9fe3ff"));
  pen.text(unit.login, x, y + 15, 12, unit.absent ? "#a9b3d1" : WHITE);
}

/** @param {Pen} pen @param {Unit} unit @param {Point} at @param {number} time */
function drawLandingPlace(pen, unit, { x, y }, time) {
  const livery = liveryOf(unit.team);
  pen.at(x, y - 20 + Math.sin(time * 4) * 3, 0, () => {
    drawParachute(pen, livery.main);
    pen.shape("M-8 2H8L0 14Z", livery.main);
    pen.text(unit.login, 0, -60, 12);
  });
}

/** Point from the screen's edge to a mobile beyond it. @param {Pen} pen @param {Unit} unit @param {Point} at @param {Camera} camera @param {Point[]} taken */
function drawMarker(pen, unit, at, camera, taken) {
  const x = clamp(at.x, 20, camera.width - 20);
  let y = clamp(at.y - 16, clearTop(camera), camera.height - 22);
  const step = y > camera.height / 2 ? -13 : 13;
  while (taken.some((other) => Math.abs(other.x - x) < 100 && Math.abs(other.y - y) < 25))
    y += step;
  taken.push({ x, y });
  const livery = liveryOf(unit.team);
  pen.at(x, y, Math.atan2(at.y - 16 - y, at.x - x), () =>
    pen.shape("M-8-9L13 0-8 9-4 0Z", livery.main),
  );
  pen.context.font = "800 11px system-ui, sans-serif";
  // On a phone, whole names at both edges would cover the field.
  const letters = [...unit.login];
  const isTooLong = camera.width < 700 && letters.length > 7;
  const name = isTooLong ? `${letters.slice(0, 6).join("")}…` : unit.login;
  const offset = pen.context.measureText(name).width / 2 + 14;
  pen.text(name, x + (x > camera.width / 2 ? -offset : offset), y, 11, livery.light);
}
