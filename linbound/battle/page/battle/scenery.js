/** Fetches what a map looks like, and makes do with whatever can be had. */

import { mapUrl } from "../pictures.js";
import { Ground } from "./ground.js";
import { Mask } from "./mask.js";
import { Sky } from "./sky.js";

/** The turn's clock is running, so a slow picture is done without. */
const PICTURE_WAIT_MS = 5000;

/** @param {string} map @param {string} name @returns {Promise<HTMLImageElement | null>} */
function fetchPicture(map, name) {
  return new Promise((resolve) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => resolve(null);
    image.src = mapUrl(map, name);
    setTimeout(resolve, PICTURE_WAIT_MS, null);
  });
}

/**
 * @param {import("./options.js").BattleOptions} options
 * @param {() => import("./maths.js").Point[]} starts Where the players began.
 */
export async function loadScenery({ settings: { map, side }, mask: fetchRows }, starts) {
  const [mask, picture, background] = await Promise.all([
    fetchRows(map, side)
      .then(Mask.fromRows)
      .catch(() => null),
    fetchPicture(map, side),
    fetchPicture(map, "background"),
  ]);
  return {
    ground: mask ? new Ground(mask, picture) : new Ground(Mask.through(starts()), null),
    sky: new Sky(background),
    invented: !mask,
  };
}
