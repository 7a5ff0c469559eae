// The first page's backdrop: a built-in map, with mobiles standing on its ground.

import { sheet } from "/app/art/pen.js";
import { h, loadStyles } from "/app/ui/dom.js";
import { mapUrl, mobilePicture } from "./pictures.js";

const MAP = "highlands";
/** Each mobile, and how far across the map it stands. @type {[string, number][]} */
const CAST = [
  ["sheep", 0.07],
  ["duck", 0.18],
  ["tank", 0.3],
  ["teapot", 0.7],
  ["unicorn", 0.81],
  ["iceberg", 0.93],
];

await loadStyles(import.meta.resolve("./cover.css"));

/** @type {import("/app/games/interface.js").Cover} */
export default function cover() {
  const ground = h("img", { src: mapUrl(MAP, "A"), alt: "" });
  const stage = h("div", "stage", ground);
  ground.onload = () => stage.append(...CAST.map((part) => actor(ground, ...part)), h("i", "lob"));
  return h("div", "scenery", h("img", { src: mapUrl(MAP, "background"), alt: "" }), stage);
}

/** @param {HTMLImageElement} ground @param {string} mobile @param {number} across */
function actor(ground, mobile, across) {
  const { naturalWidth: width, naturalHeight: height } = ground;
  const column = sheet(1, height);
  column.drawImage(ground, -Math.round(across * width), 0);
  const { data } = column.getImageData(0, 0, 1, height);
  const floor = data.findIndex((alpha, index) => index % 4 === 3 && alpha > 127) / 4;
  const side = across < 0.5 ? { team: "A", facing: 1 } : { team: "B", facing: -1 };
  const picture = mobilePicture(mobile, 130, { ...side, elevation: 45 });
  picture.style.left = `${across * 100}%`;
  picture.style.top = `${(floor / height) * 100}%`;
  return picture;
}
