// What is in force against an account or an address, and the measures that are open to the reader.

import { Code } from "../../../wire/events.js";
import { only, send } from "../../state/server.js";
import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { moment, titled } from "../../ui/words.js";
import { impose, kick, lift } from "./actions.js";

/** @import { SanctionInfo, TargetInfo } from "../../../wire/events.js" */
/** @import { Target } from "./actions.js" */
/** @typedef {TargetInfo & Target & {sanctions: SanctionInfo[]}} Standing */

/** @param {Target} whom @returns {Promise<Standing>} */
export async function readStanding({ kind, target }) {
  const { rows } = await send(Code.STANDING, kind, target);
  return { ...only(rows, "TargetInfo")[0], kind, sanctions: only(rows, "SanctionInfo") };
}

/** @param {Standing} standing */
export function standingFacts(standing) {
  const { kind, role, guest, online, sanctions } = standing;
  const who = kind === "account" && [
    h("span", role === "player" ? "tag" : "tag cool", guest ? "Guest" : titled(role)),
    h("span", online ? "tag good" : "tag", online ? "Online" : "Offline"),
  ];
  return [
    who && h("p", "chips", who),
    sanctions.length
      ? h(
          "ul",
          "sanctions",
          sanctions.map((each) => sanctionRow(each, standing)),
        )
      : h("p", "note", "No ban or mute is in force."),
  ];
}

/** @param {SanctionInfo} sanction @param {Standing} standing */
function sanctionRow(sanction, standing) {
  const { measure, target, until, reason } = sanction;
  const state = measure === "ban" ? "Banned" : "Muted";
  const where = target === standing.target ? "" : ` at ${target}`;
  const term = until ? `until ${moment(until)}` : "for good";
  return h(
    "li",
    {},
    h("span", {}, h("b", {}, `${state}${where} ${term}`), h("bdi", "words", reason)),
    (standing.subject || sanction.kind === "address") &&
      button(`Un${measure}`, () => lift(sanction), "button small"),
  );
}

/** @param {Standing} standing */
export function measures(standing) {
  const { kind, target, subject, online, sanctions } = standing;
  /** @param {"ban" | "mute"} measure */
  const offer = (measure) => {
    const isOn = sanctions.some(
      (each) => each.measure === measure && each.kind === kind && each.target === target,
    );
    const label = isOn ? `Change ${measure}` : titled(measure);
    return button(label, () => impose(measure, standing, isOn));
  };
  const mayKick = online || kind === "address";
  return subject
    ? [mayKick && button("Kick", () => kick(standing)), offer("mute"), offer("ban")]
    : [];
}
