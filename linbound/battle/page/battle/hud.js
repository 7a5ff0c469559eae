/** The panels that everyone sees: turn order, wind, timer and score. */

import { h } from "/app/ui/dom.js";
import { teamColour } from "/app/ui/words.js";
import { scoreInWords, suddenDeathName, windInWords } from "../words.js";
import { wrap } from "./maths.js";
import { drawMobile } from "./mobiles.js";
import { box, picture, setText } from "./widgets.js";

/** @import { Field } from "./field.js" */
/** @import { Unit } from "./unit.js" */

const HURRY_SECONDS = 5;

/** @param {string} mobile @param {string} team */
export function portrait(mobile, team, wrecked = false) {
  return picture((context) =>
    drawMobile(context, mobile, { x: 15, y: 29, scale: 0.54, team, wrecked }),
  );
}

/** One player's line in the turn order. */
class Entry {
  #look = "";
  #face = box("face");
  #life = box("life");
  #figure = h("small");
  #note = h("span");

  /** @param {string} login */
  constructor(login) {
    const name = box("name", h("b", {}, login), this.#figure);
    this.element = h(
      "li",
      { dataset: { player: login } },
      this.#face,
      box("vitals", name, this.#life),
      this.#note,
    );
  }

  /** @param {Unit} unit @param {Field} field */
  render(unit, field) {
    const look = `${unit.mobile} ${unit.team} ${unit.dead}`;
    if (look !== this.#look)
      this.#face.replaceChildren(portrait(unit.mobile, unit.team, unit.dead));
    this.#look = look;
    const { team, life, dead, mobile, place } = unit;
    Object.assign(this.element.dataset, {
      team,
      life,
      dead,
      mobile,
      x: place?.x,
      me: unit === field.mine,
    });
    this.element.ariaCurrent = String(unit.login === field.actor && !dead);
    this.#life.style.setProperty("--share", String(life / unit.maxLife));
    setText(this.#figure, dead ? "" : String(life));
    setText(this.#note, noteOn(unit, field));
    this.#note.title = dead || unit.absent ? "" : "Delay: whoever has least plays next";
  }
}

/** @param {Unit} unit @param {Field} field */
function noteOn(unit, field) {
  if (unit.respawn) return `in ${unit.respawn.turns}`;
  if (unit.dead) return "out";
  if (unit.absent) return "away";
  const delay = field.order.find(({ login }) => login === unit.login)?.delay;
  if (delay === undefined) return "";
  return unit.login === field.actor ? "now" : `+${Math.max(delay, 0)}`;
}

export class Hud {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  #order = h("ol", { className: "bt-order", ariaLabel: "Turn order" });
  #vane = box("vane");
  #windPower = h("b");
  #wind = h(
    "div",
    { className: "bt-wind", role: "img" },
    this.#vane,
    this.#windPower,
    h("small", {}, "wind"),
  );
  #windAngle = 0;
  #seconds = h("b");
  #timer = h(
    "div",
    { className: "bt-timer", role: "timer", ariaLabel: "Seconds left" },
    this.#seconds,
  );
  #status = h("b", { role: "status" }, "Loading the map…");
  #detail = h("small");
  #score = h("div", { className: "bt-score", dataset: { score: "" } });
  #gauges = box("gauges", this.#wind, box("status", this.#status, this.#detail), this.#timer);
  elements = [this.#order, box("middle", this.#gauges, this.#score)];
  #field;
  #onHurry;

  /** @param {Field} field @param {boolean} timed @param {() => void} onHurry Called each second near the end of the user's turn. */
  constructor(field, timed, onHurry) {
    this.#field = field;
    this.#timer.hidden = !timed;
    this.#onHurry = onHurry;
  }

  render() {
    const field = this.#field;
    const { wind, suddenDeath, turnNumber } = field;
    const turn = turnNumber ? `Turn ${turnNumber}` : "";
    this.#renderOrder();
    this.#renderScore();
    // The vane swings the short way round.
    this.#windAngle += wrap(wind.angle - this.#windAngle + 180, 360) - 180;
    this.#wind.style.setProperty("--angle", `${-this.#windAngle}deg`);
    this.#wind.ariaLabel = this.#wind.title = windInWords(wind);
    Object.assign(this.#wind.dataset, { wind: wind.power, windAngle: wind.angle });
    setText(this.#windPower, String(wind.power));
    setText(this.#status, this.#headline());
    setText(
      this.#detail,
      suddenDeath ? `Sudden death: ${suddenDeathName(suddenDeath).toLowerCase()}` : turn,
    );
  }

  tick() {
    const { turn, myTurn, secondsLeft: left } = this.#field;
    const text = turn ? String(Math.ceil(left)) : "–";
    if (text === this.#seconds.textContent) return;
    const hurry = turn !== null && left <= HURRY_SECONDS;
    setText(this.#seconds, text);
    this.#timer.style.setProperty("--share", String(turn ? Math.ceil(left) / turn.seconds : 0));
    this.#timer.classList.toggle("bt-hurry", hurry);
    if (hurry && myTurn) this.#onHurry();
  }

  #headline() {
    const { turn, myTurn, over, actor, mine } = this.#field;
    if (over) return "Match over";
    if (myTurn || (!turn && actor === mine?.login)) return "Your turn";
    return actor ? `${actor}’s turn` : "Get ready";
  }

  #renderOrder() {
    const field = this.#field;
    const rank = (/** @type {Unit} */ unit) => {
      const place = field.order.findIndex(({ login }) => login === unit.login);
      return unit.dead || place < 0 ? field.units.size : place;
    };
    const units = [...field.units.values()].sort((a, b) => rank(a) - rank(b));
    units.forEach((unit, place) => {
      const entry = this.#entries.get(unit.login) ?? new Entry(unit.login);
      this.#entries.set(unit.login, entry);
      entry.render(unit, field);
      const present = this.#order.children[place] ?? null;
      if (present !== entry.element) this.#order.insertBefore(entry.element, present);
    });
  }

  #renderScore() {
    const { score } = this.#field;
    this.#score.hidden = !score;
    if (!score) return;
    const lives = score.unit === "lives";
    this.#score.replaceChildren(
      ...score.teams.map(({ team, amount }) =>
        h(
          "b",
          { dataset: { team }, title: scoreInWords(score, team, amount) },
          `${teamColour(team)} ${lives ? "♥" : "★"}${amount}`,
        ),
      ),
      lives ? "" : `first to ${score.goal}`,
    );
  }
}
