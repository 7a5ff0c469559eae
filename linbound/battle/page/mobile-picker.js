// Choosing a mobile, and reading about it and its weapons.

import { only } from "/app/state/server.js";
import { bar, choice } from "/app/ui/controls.js";
import { h } from "/app/ui/dom.js";
import { titled } from "/app/ui/words.js";
import { lists, mobileChoices } from "./lists.js";
import { framedMobile } from "./pictures.js";

/** @param {string} current @param {string} team @param {(mobile: string) => unknown} choose */
export function mobileTiles(current, team, choose) {
  const tiles = mobileChoices().map((name) =>
    choice([framedMobile(name, 56, team), titled(name)], name === current, () => choose(name)),
  );
  return h("div", "mobile-tiles", tiles);
}

/** @param {string} name */
export function mobileFacts(name) {
  const all = only(lists.arsenal, "MobileInfo");
  const info = all.find(({ mobile }) => mobile === name);
  if (!info) return h("p", "note", "The server picks a mobile for you as the match starts.");
  /** @param {string} label @param {"life" | "walk" | "climb" | "windPercent"} key */
  const gauge = (label, key) => {
    const most = Math.max(1, ...all.map((each) => each[key]));
    return h("div", "gauge", h("span", {}, label), bar(label, info[key], most));
  };
  const weapons = only(lists.arsenal, "WeaponInfo")
    .filter(({ mobile }) => mobile === name)
    .map((weapon) =>
      h(
        "li",
        {},
        h("b", {}, weapon.name),
        h("small", "figures", `${weapon.damage} damage · ${weapon.delay} delay`),
        h("small", {}, weapon.description),
      ),
    );
  const gauges = [
    gauge("Life", "life"),
    gauge("Walk", "walk"),
    gauge("Climb", "climb"),
    gauge("Drift", "windPercent"),
  ];
  return h(
    "div",
    "mobile-facts",
    h(
      "p",
      {},
      info.description,
      h("span", "note", ` Aims from ${info.minAngle}° to ${info.maxAngle}°.`),
    ),
    h("div", "gauges", gauges),
    h("ul", "weapons", weapons),
  );
}
