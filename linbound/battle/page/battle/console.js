/** The player's controls, under the field. */

import { Pen } from "/app/art/pen.js";
import { h } from "/app/ui/dom.js";
import { counted } from "/app/ui/words.js";
import { portrait } from "./hud.js";
import { drawItem } from "./icons.js";
import { clamp } from "./maths.js";
import { FULL_POWER, SUPER_SHOT } from "./pilot.js";
import { lookOf } from "./projectiles.js";
import { actionButton, box, glyph, onDrag, picture, setText, whileHeld } from "./widgets.js";

/** @import { MobileState, WeaponInfo } from "/wire/events.js" */

/** @param {string} name @param {string} label @param {number} most @param {Node[]} children */
function meter(name, label, most, ...children) {
  const properties = { role: "meter", ariaLabel: label, ariaValueMax: String(most) };
  return h("div", { className: `bt-${name}`, title: label, ...properties }, ...children);
}

/** @param {HTMLElement} target @param {Record<string, string | number>} values */
function setVariables(target, values) {
  for (const [name, value] of Object.entries(values))
    target.style.setProperty(`--${name}`, String(value));
}

export class Console {
  #degrees = h("b");
  #dial = meter("dial", "Angle", 180, box("last"), box("needle"), this.#degrees);
  #powerFigure = h("b");
  #power = meter(
    "power",
    "Power. Press to set a marker",
    FULL_POWER,
    box("fill"),
    box("last"),
    box("pin"),
    this.#powerFigure,
  );
  #fuel = meter("fuel", "Walk left", 100);
  #weapons = h("div", { className: "bt-weapons", role: "group", ariaLabel: "Weapons" });
  #items = h("div", { className: "bt-items", role: "group", ariaLabel: "Items" });
  #fire = actionButton(
    "fire",
    "Fire: hold to charge, and let go",
    null,
    "FIRE",
    h("small", {}, "hold"),
  );
  #skip;
  #stocked = "";
  #shown = "";
  #field;
  #pilot;

  /** @param {import("./field.js").Field} field @param {import("./pilot.js").Pilot} pilot */
  constructor(field, pilot) {
    this.#field = field;
    this.#pilot = pilot;
    /** @param {"left" | "right" | "up" | "down"} way @param {string} label @param {(direction: number) => void} go @param {number} direction */
    const arrow = (way, label, go, direction) => {
      const made = actionButton(way, label, null, glyph(way));
      whileHeld(
        made,
        () => go(direction),
        () => go(0),
      );
      return made;
    };
    const steer = pilot.walker.steer.bind(pilot.walker);
    const raise = pilot.raise.bind(pilot);
    this.#skip = actionButton(
      "skip",
      "Skip this turn",
      () => pilot.skip(),
      glyph("skip"),
      h("small", {}, "skip"),
    );
    whileHeld(
      this.#fire,
      () => pilot.beginCharge(),
      (completed) => pilot.endCharge(completed),
    );
    onDrag(this.#dial, (across, down) => pilot.aimTowards(across * 2 - 1, down - 1));
    onDrag(this.#power, (across) => setVariables(this.#power, { pin: clamp(across, 0, 1) }));
    this.element = h(
      "section",
      { className: "bt-console", ariaLabel: "Controls" },
      box(
        "walk",
        arrow("left", "Walk left", steer, -1),
        arrow("right", "Walk right", steer, 1),
        this.#fuel,
      ),
      this.#dial,
      box("pitch", arrow("up", "Aim higher", raise, 1), arrow("down", "Aim lower", raise, -1)),
      box("stock", this.#weapons, this.#items),
      this.#power,
      this.#skip,
      this.#fire,
    );
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  render() {
    const { mine, lastShot } = this.#field;
    const { mayAct, weapon, charging } = this.#pilot;
    if (!mine?.state) return;
    const { state } = mine;
    const stock = JSON.stringify({ ...state, walkLeft: 0 });
    if (stock !== this.#stocked) this.#restock(state, mine.team);
    this.#stocked = stock;
    for (const each of this.#weapons.querySelectorAll("button")) {
      each.ariaPressed = String(each.dataset.weapon === String(weapon));
    }
    for (const each of [this.#fire, this.#skip, ...this.#items.querySelectorAll("button")])
      each.disabled = !mayAct;
    this.#fire.classList.toggle("bt-charging", charging);
    const fuel = Math.min(state.walkLeft / (this.#field.fullWalk(state.mobile) || 1), 1);
    this.#fuel.ariaValueNow = String(Math.round(fuel * 100));
    setVariables(this.#fuel, { share: fuel });
    if (!lastShot) return;
    setVariables(this.#dial, { last: lastShot.angle });
    setVariables(this.#power, { last: lastShot.power / FULL_POWER });
    this.element.dataset.lastPower = String(lastShot.power);
  }

  tick() {
    const { mine, lastShot } = this.#field;
    if (!mine?.state) return;
    const { minAngle, maxAngle } = mine.state;
    const power = Math.round(this.#pilot.charge * FULL_POWER);
    const showing = [mine.angle, mine.facing, minAngle, maxAngle, power, lastShot?.power].join();
    if (showing === this.#shown) return;
    this.#shown = showing;
    const [from, to] = mine.facing > 0 ? [minAngle, maxAngle] : [180 - maxAngle, 180 - minAngle];
    setVariables(this.#dial, { angle: mine.angle, from, to });
    setVariables(this.#power, { share: power / FULL_POWER });
    setText(this.#degrees, `${mine.elevation}°`);
    setText(
      this.#powerFigure,
      power ? String(power) : lastShot ? `last ${lastShot.power}` : "power",
    );
    this.#dial.ariaValueNow = this.#dial.dataset.angle = String(mine.angle);
    this.#power.ariaValueNow = this.#power.dataset.power = String(power);
  }

  /** @param {MobileState} state @param {string} team */
  #restock(state, team) {
    const weapons = this.#field.weapons(state.mobile);
    this.#weapons.replaceChildren(
      ...weapons.map((weapon, place) => this.#weaponButton(weapon, place, state)),
    );
    const items = state.items.map((item, slot) => {
      const { name, description } = this.#field.item(item);
      const icon = picture((context) => drawItem(context, item, 32));
      const made = actionButton(
        "item",
        `${name}. ${description}`,
        () => this.#pilot.useItem(slot),
        icon,
        h("kbd", {}, String(slot + 4)),
      );
      made.dataset.item = item;
      return made;
    });
    if (state.reserve) {
      const label = `Switch to ${state.reserve}, which has ${state.reserveLife} life`;
      const parts = [
        portrait(state.reserve, team),
        h("kbd", {}, "S"),
        h("small", {}, `⇄ ${state.reserveLife}`),
      ];
      items.unshift(actionButton("switch", label, () => this.#pilot.switchMobile(), ...parts));
    }
    this.#items.replaceChildren(...items);
    if (!state.itemInUse) return;
    const icon = picture((context) => drawItem(context, state.itemInUse, 32));
    const used = box("in-use", icon, h("small", {}, "used"));
    used.title = `${this.#field.item(state.itemInUse).name} used`;
    this.#items.prepend(used);
  }

  /** @param {WeaponInfo} info @param {number} place @param {MobileState} state */
  #weaponButton(
    { weapon, name, description, projectile, projectiles, damage, delay },
    place,
    { superWait },
  ) {
    const wait = weapon === SUPER_SHOT ? superWait : 0;
    const icon = picture((context) => {
      const pen = new Pen(context);
      const { draw, motion } = lookOf(projectile);
      const offsets = [[0], [-4, 4], [-6, 0, 6]][Math.min(projectiles, 3) - 1] ?? [0];
      const scale = offsets.length > 1 ? 0.8 : 1;
      for (const by of offsets) {
        pen.at(
          15 + by,
          (motion === "upright" ? 23 : 17) + by,
          motion ? 0 : -0.7,
          () => draw(pen),
          scale,
        );
      }
    });
    const facts = wait ? `ready in ${counted(wait, "turn")}` : `${damage} damage`;
    const label = `${name}: ${facts}, ${delay} delay. ${description}`;
    const words = box("words", h("b", {}, name), h("small", {}, facts));
    const made = actionButton(
      "weapon",
      label,
      () => this.#pilot.choose(weapon),
      icon,
      words,
      h("kbd", {}, String(place + 1)),
    );
    Object.assign(made.dataset, { weapon, wait });
    return made;
  }
}
