// Small plots of players, traffic and round trip.

import { h, svg } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";

/** @import { Reading } from "./vitals.js" */
/** @typedef {[at: number, value: number]} Point */
/** @typedef {{unit: string, points: Point[]}} Line */
/** @typedef {{now: number, seconds: number}} Span The time across a plot, which ends now. */

/** A plot shows all the readings, so that it is not nearly empty for the first minutes. */
const SHORTEST_SPAN_SECONDS = 10;

/** @param {Reading[]} readings */
export function plots(readings) {
  const now = readings[readings.length - 1].at;
  const span = { now, seconds: Math.max(SHORTEST_SPAN_SECONDS, now - readings[0].at) };
  /** @param {"players" | "roundTripMs"} name @returns {Point[]} */
  const levels = (name) => readings.map((reading) => [reading.at, reading[name]]);
  /** @param {"datagramsIn" | "datagramsOut"} name @returns {Point[]} */
  const rates = (name) =>
    readings.slice(1).map((reading, index) => {
      const before = readings[index];
      return [reading.at, (reading[name] - before[name]) / (reading.at - before.at)];
    });
  const knownTrips = levels("roundTripMs").filter(([, value]) => value > 0);
  return h(
    "div",
    "plots",
    plot("Players", span, { unit: "online", points: levels("players") }),
    plot(
      "Datagrams a second",
      span,
      { unit: "in", points: rates("datagramsIn") },
      { unit: "out", points: rates("datagramsOut") },
    ),
    plot("Round trip", span, { unit: "ms", points: knownTrips }),
  );
}

/** @param {string} title @param {Span} span @param {Line[]} lines */
function plot(title, span, ...lines) {
  const top = roundUp(Math.max(1, ...lines.flatMap(({ points }) => points.map(([, y]) => y))));
  const values = lines.map(({ unit, points }, index) => {
    const [at, value = 0] = points.at(-1) ?? [];
    const text = at === span.now ? figure(Math.round(value)) : "–";
    return h("span", `line-${index}`, h("b", "big", text), ` ${unit}`);
  });
  const drawing = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  drawing.ariaHidden = "true";
  drawing.append(...lines.map(({ points }, index) => curve(points, span, top, `line-${index}`)));
  return h(
    "figure",
    { className: "plot", ariaLabel: title },
    h("figcaption", {}, h("small", {}, title), h("p", {}, values)),
    h("div", "chart", h("small", "ceiling", figure(top)), drawing),
    h("small", "span", `Last ${Math.round(span.seconds)} s`),
  );
}

/** @param {Point[]} points @param {Span} span @param {number} top @param {string} className */
function curve(points, { now, seconds }, top, className) {
  const xs = points.map(([at]) => 1 - (now - at) / seconds);
  const line = points.map(([, value], index) => `${xs[index]},${1 - value / top}`).join(" ");
  const group = svg("g", { class: className });
  if (line) {
    const area = svg("polygon", { points: `${xs[0]},1 ${line} ${xs.at(-1)},1` });
    group.append(area, svg("polyline", { points: line }));
  }
  return group;
}

/** The least of 1, 2, 5, 10, 20, 50… that is over the value. @param {number} value */
function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([2, 5].find((step) => decade * step > value) ?? 10);
}
