/** @typedef {{x: number, y: number}} Point */

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {number} least @param {number} most */
export function between(least, most) {
  return least + Math.random() * (most - least);
}

/**
 * Close in on a goal, alike at any frame rate.
 * @param {number} value @param {number} goal @param {number} rate @param {number} seconds
 */
export function ease(value, goal, rate, seconds) {
  return goal + (value - goal) * Math.exp(-rate * seconds);
}

/** The remainder that is never negative. @param {number} value @param {number} span */
export function wrap(value, span) {
  return ((value % span) + span) % span;
}

/** @param {number} degrees */
export function radians(degrees) {
  return (degrees * Math.PI) / 180;
}

/** @param {readonly number[]} coordinates x, y, x, y… @returns {Point[]} */
export function pointsOf(coordinates) {
  return coordinates.flatMap((y, at) => (at % 2 ? [{ x: coordinates[at - 1] ?? 0, y }] : []));
}
