// Line icons, each in a square of 24.

import { svg } from "../ui/dom.js";

const OUTLINES = {
  play: "M12 5a7 7 0 1 0 .01 0M12 2v6M12 16v6M2 12h6M16 12h6",
  shop: "M5 8h14l1 12H4ZM9 11V7a3 3 0 0 1 6 0v4",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0ZM7 6H3q0 6 4 6M17 6h4q0 6-4 6M12 15v5M8 20h8",
  bracket: "M3 4h6v6H3M3 14h6v6H3M9 7h6v10H9M15 12h6",
  guild: "M12 3l8 3v6q0 6-8 9q-8-3-8-9V6ZM8.5 12l3.5-3 3.5 3M12 9v7",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3q-7 9 0 18q7-9 0-18",
  chat: "M6 4h12q3 0 3 3v7q0 3-3 3h-6l-5 4v-4H6q-3 0-3-3V7q0-3 3-3Z",
  person: "M12 4a4 4 0 1 0 .01 0M4 21q1-6 8-6t8 6",
  robot: "M6 8h12q2 0 2 2v8q0 2-2 2H6q-2 0-2-2v-8q0-2 2-2ZM12 8V4h2M9 13v2M15 13v2",
  bolt: "M13 2L5 14h6l-1 8 9-12h-6Z",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4.5 4.5L19 7",
  lock: "M6 11h12v9H6ZM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  eye: "M2 12q4-7 10-7t10 7q-4 7-10 7T2 12ZM12 9.5a2.5 2.5 0 1 0 .01 0",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11Z",
  link: "M9 15l6-6M11 6l1-1a4.5 4.5 0 0 1 7 7l-1 1M13 18l-1 1a4.5 4.5 0 0 1-7-7l1-1",
  send: "M4 4l17 8-17 8 3-8ZM7 12h6",
  leave: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  gauge: "M5 19a9.5 9.5 0 1 1 14 0ZM12 14l4-5",
  pause: "M8 5v14M16 5v14",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  die: "M7 3h10q4 0 4 4v10q0 4-4 4H7q-4 0-4-4V7q0-4 4-4ZM8 8h.01M16 8h.01M12 12h.01M8 16h.01M16 16h.01",
  replay: "M8 5l11 7-11 7Z",
};

/** @typedef {keyof typeof OUTLINES} IconName */

/** @param {IconName} name @param {string} [label] Without one, it is only decoration. */
export function icon(name, label) {
  const picture = lineIcon(OUTLINES[name]);
  picture.classList.add("icon", `icon-${name}`);
  return Object.assign(picture, label && { role: "img", ariaLabel: label, ariaHidden: null });
}

/** An icon with no styles of its own. @param {string} outline In the notation of SVG. */
export function lineIcon(outline) {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: outline }));
}
