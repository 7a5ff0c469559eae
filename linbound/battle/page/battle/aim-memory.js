/** Carries the user's aim and the marks of their last shot over a reload or a new login. */

import { recall, remember } from "../storage.js";

/** @import { Field } from "./field.js" */

/**
 * @typedef {object} Aim
 * @property {string} matchId
 * @property {string} login
 * @property {{facing: number, elevation: number}} gun
 * @property {number} weapon
 * @property {Field["lastShot"]} lastShot
 */

/**
 * @param {string} matchId @param {string} login @param {Field} field
 * @param {import("./pilot.js").Pilot} pilot @param {AbortSignal} signal Ends with the view.
 */
export function keepAim(matchId, login, field, pilot, signal) {
  const kept = recall("aim");
  if (kept?.matchId === matchId && kept.login === login) {
    Object.assign(field.unit(login), kept.gun, { aimed: true });
    field.lastShot = kept.lastShot;
    pilot.weapon = kept.weapon;
  }
  const save = () => {
    if (!field.mine?.aimed) return;
    const { facing, elevation } = field.mine;
    const { lastShot } = field;
    remember("aim", { matchId, login, gun: { facing, elevation }, weapon: pilot.weapon, lastShot });
  };
  // A phone may discard a hidden page without any other event.
  document.addEventListener("visibilitychange", save, { signal });
  addEventListener("pagehide", save, { signal });
  signal.addEventListener("abort", save);
}
