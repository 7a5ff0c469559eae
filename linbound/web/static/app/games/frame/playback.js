// The controls of a replay, which step through its views.

import { Cell, watch } from "../../state/cell.js";
import { only } from "../../state/server.js";
import { iconButton } from "../../ui/controls.js";
import { h, live } from "../../ui/dom.js";
import { gameInfo } from "../index.js";

/** @import { Match } from "../../state/room.js" */
/** @import { GameView } from "../../state/views.js" */

const TURN_MS = 900;
/** A replay holds about ten views for each second of a real-time match. */
const REAL_TIME_MS = 100;
const LAST_LOOK_MS = 1500;

/**
 * @param {AbortSignal} signal @param {Match} match @param {Cell<GameView | null>} view
 * @param {import("../interface.js").MatchHost} host
 */
export function playback(signal, match, view, host) {
  const last = match.views.length - 1;
  const pace = gameInfo(match.game.id)?.tickMs ? REAL_TIME_MS : TURN_MS;
  const [results] = only(match.events.value, "Results");
  const position = new Cell(0);
  const playing = new Cell(true);
  const slider = h("input", { type: "range", ariaLabel: "Position", max: String(last) });

  const advance = () => {
    if (position.value < last) return position.set(position.value + 1);
    playing.set(false);
    if (results) host.onFinished(results);
  };
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  watch(signal, [position, playing], () => {
    clearTimeout(timer);
    if (playing.value) timer = setTimeout(advance, position.value < last ? pace : LAST_LOOK_MS);
  });
  watch(signal, [position], () => {
    slider.value = String(position.value);
    if (last >= 0) view.set({ ...match.views[position.value], time: performance.now() });
  });

  /** @param {number} to */
  const seek = (to) => {
    playing.set(false);
    position.set(Math.max(0, Math.min(last, to)));
  };
  slider.oninput = () => seek(slider.valueAsNumber);
  const play = () => {
    if (position.value === last) position.set(0);
    playing.set(true);
  };
  const toggle = live(signal, [playing], h("div"), () =>
    playing.value
      ? iconButton("pause", "Pause", () => playing.set(false))
      : iconButton("replay", "Play", play),
  );
  return h(
    "div",
    "frame-status playback",
    toggle,
    iconButton("back", "Step back", () => seek(position.value - 1)),
    slider,
    iconButton("forward", "Step forward", () => seek(position.value + 1)),
  );
}
