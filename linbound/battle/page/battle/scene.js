/** Moves and draws everything on the canvas. */

import { GOLD, INK, liveryOf, Pen, WHITE } from "/app/art/pen.js";
import { drawLabels } from "./labels.js";
import { radians } from "./maths.js";
import { drawMobile } from "./mobiles.js";
import { drawColumn, drawCrate, drawParachute, drawTarget } from "./props.js";

/** @import { Performer, Stage } from "./performer.js" */
/** @import { Unit } from "./unit.js" */

const MOBILE_SCALE = 1.08;
const CRATE_SPEED = 260;
const WRECK_PUFFS_PER_SECOND = 4;
export const GUIDE_LENGTH = 96;

export class Scene {
  #time = 0;
  #framed = false;
  #stage;
  #sky;
  #performer;

  /** @param {Stage} stage @param {import("./sky.js").Sky} sky @param {Performer} performer */
  constructor(stage, sky, performer) {
    this.#stage = stage;
    this.#sky = sky;
    this.#performer = performer;
  }

  /** @param {number} seconds */
  advance(seconds) {
    const { field, ground, effects } = this.#stage;
    const idle = effects.calm.matches ? 0 : seconds;
    this.#time += idle;
    this.#sky.blow(field.wind, idle);
    effects.advance(seconds);
    for (const unit of field.units.values()) {
      unit.advance(seconds, ground.mask, unit === field.mine);
      if (unit.dead && this.#onMap(unit) && Math.random() < idle * WRECK_PUFFS_PER_SECOND) {
        effects.smoke(unit.muzzle, "#4d456090", 8, 1.8, 32);
      }
    }
    for (const crate of field.crates.values()) {
      crate.y = Math.min(crate.y + CRATE_SPEED * seconds, crate.restY);
    }
  }

  /** Point the camera at whatever matters most. @param {number} seconds */
  frame(seconds) {
    const { field, camera } = this.#stage;
    const { volley, impact } = this.#performer;
    const leader = volley?.leader;
    const actor = field.units.get(field.actor) ?? field.mine ?? [...field.units.values()][0];
    if (leader) camera.follow(leader.at, leader.end, 7, seconds);
    else if (impact) camera.follow(impact, impact, 4, seconds);
    else if (actor) {
      const quarry = field.quarry(actor);
      camera.fit(actor, quarry);
      camera.follow(actor, quarry, 4, this.#framed ? seconds : 10);
    }
    this.#framed ||= actor !== undefined;
  }

  /** @param {CanvasRenderingContext2D} context @param {number} charge From 0 to 1. */
  draw(context, charge) {
    const { field, ground, effects, camera } = this.#stage;
    const density = context.canvas.width / camera.width;
    const corner = camera.toScreen({ x: 0, y: 0 });
    const origin = { x: Math.round(corner.x * density), y: Math.round(corner.y * density) };
    const scale = camera.zoom * density;
    const time = this.#time;
    context.resetTransform();
    this.#sky.draw(context, camera);

    context.setTransform(scale, 0, 0, scale, origin.x, origin.y);
    const pen = new Pen(context);
    const top = camera.toMap({ x: 0, y: -20 });
    const bottom = camera.toMap({ x: camera.width, y: camera.height + 20 });
    const inSight = (/** @type {{x: number}} */ { x }) => x > top.x - 60 && x < bottom.x + 60;
    for (const column of field.weather) drawColumn(pen, column, top.y, bottom.y, time);
    context.save();
    context.resetTransform();
    ground.tiles.draw(context, origin, scale);
    context.restore();
    for (const target of field.targets.filter(inSight)) drawTarget(pen, target, time);
    for (const crate of field.crates.values()) drawCrate(pen, crate, time);
    if (field.myTurn && field.mine) this.#drawGuide(pen, field.mine, charge);
    const units = [...field.units.values()].filter((unit) => inSight(unit) && this.#onMap(unit));
    for (const unit of units.sort((a, b) => Number(b.dead) - Number(a.dead)))
      this.#drawUnit(pen, unit);
    effects.draw(pen);
    this.#performer.volley?.draw(pen);

    context.setTransform(density, 0, 0, density, 0, 0);
    drawLabels(pen, field, camera, ground.mask, time);
    effects.drawFigures(pen, camera);
  }

  /** @param {Unit} unit */
  #onMap(unit) {
    return unit.place !== null && unit.y < this.#stage.ground.mask.height;
  }

  /** @param {Pen} pen @param {Unit} unit */
  #drawUnit(pen, unit) {
    const { x, y, team, facing, elevation, tilt, stride, recoil } = unit;
    if (unit.parachuting) pen.at(x, y - 32, 0, () => drawParachute(pen, liveryOf(team).main), 1.3);
    drawMobile(pen.context, unit.mobile, {
      ...{ x, y, team, facing, elevation, tilt, stride, recoil },
      scale: MOBILE_SCALE,
      // No two blink together.
      time: this.#time && this.#time + unit.login.length + team.charCodeAt(0) * 1.3,
      flash: unit.flash > 0,
      wrecked: unit.dead,
    });
  }

  /** The gun's range and line of fire, and the user's last shot. @param {Pen} pen @param {Unit} unit @param {number} charge */
  #drawGuide(pen, unit, charge) {
    const { context } = pen;
    const { lastShot } = this.#stage.field;
    const { x, y } = unit.muzzle;
    const { minAngle = 0, maxAngle = 90 } = unit.state ?? {};
    const [from, to] = unit.facing > 0 ? [maxAngle, minAngle] : [180 - minAngle, 180 - maxAngle];
    context.beginPath();
    context.arc(x, y, 62, -radians(from), -radians(to));
    for (const [colour, width] of /** @type {const} */ ([
      ["#271a3a55", 9],
      ["#ffffffb0", 5],
    ])) {
      context.strokeStyle = colour;
      context.lineWidth = width;
      context.stroke();
    }
    if (lastShot) {
      for (const point of lastShot.path) pen.dot(point.x, point.y, 2.2, "#ffffff90");
      const mark = unit.along(62, lastShot.angle);
      pen.ball(mark.x, mark.y, 4, "#62d2ff");
    }
    for (let reach = 42; reach < GUIDE_LENGTH - 6; reach += 10) {
      const dot = unit.along(reach);
      const lit = charge > (reach - 42) / (GUIDE_LENGTH - 42);
      pen.dot(dot.x, dot.y, lit ? 5 : 3.2, INK);
      pen.dot(dot.x, dot.y, lit ? 3.7 : 1.9, lit ? "#ff7a2e" : WHITE);
    }
    const tip = unit.along(GUIDE_LENGTH);
    pen.at(tip.x, tip.y, -radians(unit.angle), () => pen.shape("M-6-8L10 0-6 8-3 0Z", GOLD));
  }
}
