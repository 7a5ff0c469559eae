/** The buttons in the corner, and the bar that spectators and replays have in place of controls. */

import { h } from "/app/ui/dom.js";
import { actionButton, box, glyph } from "./widgets.js";

const SPEEDS = [0, 0.5, 1, 2, 4, 8];

/** @param {import("./sound.js").Sound} sound */
export function muteSwitch(sound) {
  const made = actionButton("mute", "Mute", () => {
    sound.toggle();
    render();
  });
  function render() {
    made.ariaPressed = String(sound.muted);
    made.replaceChildren(glyph(sound.muted ? "muted" : "sound"));
  }
  render();
  return made;
}

export class WatchBar {
  /** @type {Map<number, HTMLElement>} */
  #buttons = new Map();

  /** @param {((speed: number) => void) | null} setSpeed Only a replay has a speed. */
  constructor(setSpeed) {
    this.element = box("watch", h("b", {}, setSpeed ? "Replay" : "Watching"));
    for (const speed of setSpeed ? SPEEDS : []) {
      const label = speed ? `Speed ${speed}×` : "Pause";
      const made = actionButton(
        "speed",
        label,
        () => setSpeed?.(speed),
        speed ? `${speed}×` : glyph("pause"),
      );
      made.dataset.speed = String(speed);
      this.#buttons.set(speed, this.element.appendChild(made));
    }
  }

  /** @param {number} current */
  render(current) {
    for (const [speed, each] of this.#buttons) each.ariaPressed = String(speed === current);
  }
}
