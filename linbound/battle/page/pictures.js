// Mobiles, battle items and maps as elements.

import { drawing } from "/app/art/pen.js";
import { h } from "/app/ui/dom.js";
import { drawItem } from "./battle/icons.js";
import { drawMobile } from "./battle/mobiles.js";

/** @param {string} name @param {number} size @param {import("./battle/mobiles.js").MobileOptions} [options] */
export function mobilePicture(name, size, options) {
  return drawing(size, 72, (context) => drawMobile(context, name, { x: 36, y: 64, ...options }));
}

/**
 * Against a piece of sky, because a small mobile's outline is lost on a dark panel.
 * @param {string} name @param {number} size @param {string} [team]
 */
export function framedMobile(name, size, team) {
  return Object.assign(mobilePicture(name, size, { team }), { className: "framed" });
}

/** @param {string} name @param {number} size */
export function itemPicture(name, size) {
  return drawing(size, size, (context) => drawItem(context, name, size));
}

/** @param {string} map @param {string} picture */
export function mapUrl(map, picture) {
  return `/maps/${encodeURIComponent(map)}/${picture}`;
}

/**
 * A host's map may lack a picture, and a match's map may be gone: the frame then stays blank.
 * @param {string} map @param {string} [side] Without one, the map's own preview.
 */
export function mapPicture(map, side) {
  const layers = (side ? ["background", side] : ["preview"]).map((picture) => {
    const image = h("img", { src: mapUrl(map, picture), alt: "" });
    image.onerror = () => image.remove();
    return image;
  });
  return h("span", "map", layers);
}
