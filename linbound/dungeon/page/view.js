// Dungeon Escape's board, and the buttons and keys that play it.

import { Dungeon } from "./dungeon.js";

/** @import { Visible } from "./dungeon.js" */
/** @import { GameView, Move } from "/app/state/views.js" */

/** @type {Record<string, {label: string, keys: string[], move: Move}>} By class. */
const CONTROLS = {
  left: step("left", "ArrowLeft", "KeyA"),
  up: step("up", "ArrowUp", "KeyW"),
  down: step("down", "ArrowDown", "KeyS"),
  right: step("right", "ArrowRight", "KeyD"),
  pickup: { label: "Pick up", keys: ["KeyE"], move: { verb: "pickup", arguments: {} } },
  attack: { label: "Attack", keys: ["KeyF"], move: { verb: "attack", arguments: {} } },
};

/** @param {string} direction @param {string[]} keys */
function step(direction, ...keys) {
  return { label: `Move ${direction}`, keys, move: { verb: "move", arguments: { direction } } };
}

/** @type {import("/app/games/frame/drawn-board.js").Painter} */
export default function (board, { h, act, signal }) {
  const dungeon = new Dungeon();
  const headline = h("p");
  const controls = Object.entries(CONTROLS).map(([name, { label, keys, move }]) => {
    const isStep = move.verb === "move";
    const properties = {
      className: isStep ? `step ${name}` : name,
      ariaLabel: label,
      title: `${label} (${keys.at(-1)?.slice(3)})`,
      onclick: () => act(move.verb, move.arguments),
    };
    return { keys, move, button: h("button", properties, !isStep && label) };
  });
  const pad = h(
    "div",
    "pad",
    controls.map(({ button }) => button),
  );
  board.append(h("div", "map", dungeon.element), headline, pad);

  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const control = controls.find(({ keys }) => keys.includes(event.code));
    const isElsewhere = /** @type {Element} */ (event.target).closest("input, select, dialog");
    if (!control || isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    control.button.click();
  };
  addEventListener("keydown", press, { signal });

  return (view) => {
    dungeon.draw(view);
    headline.textContent = describe(view);
    pad.hidden = !view.me || view.over;
    const open = view.moves.map(nameOf);
    for (const { move, button } of controls) button.disabled = !open.includes(nameOf(move));
  };
}

/** @param {Move} move */
function nameOf(move) {
  return move.arguments.direction ?? move.verb;
}

/** What there is to do, or how it ended. @param {GameView} view */
function describe(view) {
  /** @type {Visible} */
  const { map, characters, exit, rounds_left: rounds, over, winners } = view.visible;
  if (over) {
    const richest = characters.filter(({ id }) => winners.includes(id));
    const names = richest.map(({ name }) => name).join(" and ");
    return names ? `${names} escaped with ${richest[0].gold} gold.` : "Nobody escaped.";
  }
  const status = characters.find(({ id }) => id === view.me)?.status;
  if (status === "away") return "You were away. Make any move to come back.";
  const fate = { dead: "You have died. ", escaped: "You have escaped. " }[status ?? ""] ?? "";
  if (rounds !== null) return `${fate}The exit is closing. Rounds left: ${rounds}.`;
  if (exit) return `${fate}The exit is open. The richest to escape wins.`;
  return `${fate}Gold to pick up before the exit opens: ${map.join("").split("G").length - 1}.`;
}
