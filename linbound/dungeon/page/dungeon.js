// The dungeon as a picture, ten units to a tile.

import { svg } from "/app/ui/dom.js";

/** @typedef {{x: number, y: number}} Position */
/**
 * @typedef {object} Character
 * @property {string} id
 * @property {string} name
 * @property {Position} position
 * @property {"up" | "down" | "left" | "right"} direction
 * @property {number} health
 * @property {number} gold
 * @property {string} status
 */
/**
 * @typedef {object} Visible
 * @property {string[]} map
 * @property {Character[]} characters
 * @property {string | null} current_player
 * @property {Position | null} exit
 * @property {number | null} rounds_left
 * @property {boolean} over
 * @property {string[]} winners
 */

const FULL_HEALTH = 10;
const ANGLES = { right: 0, down: 90, left: 180, up: 270 };
const COIN = "M5 2.4a2.6 2.6 0 1 0 .01 0";

/** @param {string} className @param {string} d */
function path(className, d) {
  return svg("path", { class: className, d });
}

export class Dungeon {
  #tiles = svg("g", {});
  #figures = svg("g", {});
  element = svg("svg", { role: "img" }, this.#tiles, this.#figures);
  /** @type {Map<string, SVGElement>} By player. They are kept, so that they glide. */
  #bodies = new Map();
  #plan = "";

  /** @param {import("/app/state/views.js").GameView} view */
  draw({ visible, players, me, text }) {
    /** @type {Visible} */
    const { map, exit, characters, current_player: current } = visible;
    this.element.ariaLabel = text;
    if (this.#plan !== String(map)) this.#drawTiles(map, exit);
    for (const [id, body] of this.#bodies) {
      if (characters.every((each) => each.id !== id)) body.setAttribute("class", "figure gone");
    }
    for (const character of characters) {
      const { id, status, position } = character;
      const body = this.#bodyOf(id);
      const marks = [status, id === me && "mine", id === current && "current"];
      body.setAttribute("class", ["figure", ...marks.filter(Boolean)].join(" "));
      body.style.translate = `${10 * position.x}px ${10 * position.y}px`;
      body.style.color = players.find((each) => each.id === id)?.colour ?? "#a9b4de";
      body.replaceChildren(...figure(character, map[position.y][position.x] === "G"));
      // The living may stand on the dead.
      if (status === "dead") this.#figures.prepend(body);
    }
  }

  /** @param {string} id */
  #bodyOf(id) {
    const body = this.#bodies.get(id) ?? this.#figures.appendChild(svg("g", {}));
    this.#bodies.set(id, body);
    return body;
  }

  /** @param {string[]} map @param {Position | null} exit */
  #drawTiles(map, exit) {
    this.#plan = String(map);
    this.element.setAttribute("viewBox", `0 0 ${10 * map[0].length} ${10 * map.length}`);
    const tiles = map.flatMap((row, y) =>
      [...row].map((_, x) => {
        const parts = tile(map, x, y, exit?.x === x && exit.y === y);
        return svg("g", { transform: `translate(${10 * x} ${10 * y})` }, ...parts);
      }),
    );
    this.#tiles.replaceChildren(...tiles);
  }
}

/** @param {string[]} map @param {number} x @param {number} y @param {boolean} isExit */
function tile(map, x, y, isExit) {
  const isWall = (/** @type {number} */ row) => !" G".includes(map[row]?.[x] ?? "X");
  const square = "M0 0h10v10H0Z";
  if (isWall(y)) {
    const face = [path("face", "M0 6h10v4H0Z"), path("mortar", "M0 8h10M3 6v2M8 6v2M5.5 8v2")];
    return [path("wall", square), ...(isWall(y + 1) ? [] : face)];
  }
  return [
    path((x + y) % 2 ? "floor" : "floor worn", square),
    ...(isWall(y - 1) ? [path("shade", "M0 0h10v1.5H0Z")] : []),
    ...(map[y][x] === "G" ? [path("coin", COIN), path("glint", "M5 3.8v2.4")] : []),
    ...(isExit ? [path("exit", square), path("arrow", "M2 5h6M5.5 2.5L8 5L5.5 7.5")] : []),
  ];
}

/** @param {Character} character @param {boolean} isOnGold */
function figure({ status, direction, health, gold }, isOnGold) {
  if (status === "dead") return [path("bones", "M2.5 2.5l5 5M7.5 2.5l-5 5")];
  const turned = svg(
    "g",
    { transform: `rotate(${ANGLES[direction]} 5 5)` },
    path("sword", "M6 8h4.5M7.5 7v2"),
    path("body", "M5 1.7a3.3 3.3 0 1 0 .01 0"),
    path("eyes", "M6.3 3.9h.5M6.3 6.1h.5"),
  );
  const purse = svg("text", { x: "1.2", y: "10" }, new Text(String(gold)));
  return [
    path(isOnGold ? "ring rich" : "ring", "M5 .3a4.7 4.7 0 1 0 .01 0"),
    turned,
    path("wound", "M1 0h8"),
    path("health", `M1 0h${(8 * health) / FULL_HEALTH}`),
    ...(gold ? [purse] : []),
  ];
}
