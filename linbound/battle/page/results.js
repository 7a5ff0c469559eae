// The game's parts of a match's results.

import { only } from "/app/state/server.js";
import { gold } from "/app/ui/controls.js";
import { h } from "/app/ui/dom.js";
import { signed, titled } from "/app/ui/words.js";
import { framedMobile, mapPicture, mobilePicture } from "./pictures.js";
import { scoreInWords } from "./words.js";

/** @import { Match } from "/app/state/room.js" */
/** @import { PlayerResult } from "/wire/events.js" */

const UNPAID =
  "This match paid nothing. A match pays when both sides really play, and up to five wins a day over one opponent.";

/** @type {import("/app/games/interface.js").ResultParts} */
export const resultParts = {
  banner(match, { players }) {
    const winners = players
      .filter(({ won }) => won)
      .map(({ login, team }) =>
        mobilePicture(lastMobile(match, login), 96, { team, elevation: 60 }),
      );
    const { map, side } = match.settings;
    return [mapPicture(map, side), h("div", "winners", winners)];
  },
  score: finalScore,
  playerPicture: (match, { login, team }) => framedMobile(lastMobile(match, login), 40, team),
  columns: { Damage: ({ damage }) => damage },
  earnings,
};

/** @param {Match} match */
function finalScore(match) {
  const score = only(match.events.value, "Score").at(-1);
  const chips = score?.teams.map(({ team, amount }) =>
    h("li", `chip team-${team}`, scoreInWords(score, team, amount)),
  );
  return chips ? h("ul", "chips final-score", chips) : null;
}

/** What a player last drove: their seat may only say `random`. @param {Match} match @param {string} login */
function lastMobile(match, login) {
  const states = only(match.events.value, "MobileState");
  return states.findLast((state) => state.login === login)?.mobile ?? "random";
}

/** @param {Match} match @param {PlayerResult} own Its gold is what the account really gained. */
function earnings(match, own) {
  const payments = only(match.events.value, "Reward", "Penalty").filter(
    ({ login }) => login === own.login,
  );
  /** @type {Map<string, {times: number, total: number}>} */
  const sums = new Map();
  for (const { event, name, gold: amount } of payments) {
    const { times, total } = sums.get(name) ?? { times: 0, total: 0 };
    sums.set(name, { times: times + 1, total: total + (event === "Penalty" ? -amount : amount) });
  }
  const announced = [...sums.values()].reduce((sum, { total }) => sum + total, 0);
  if (own.gold === 0 && announced > 0) return h("p", "note", UNPAID);
  const chips = [...sums].map(([name, { times, total }]) =>
    h("li", "chip", titled(name), times > 1 && ` ×${times}`, total !== 0 && gold(signed(total))),
  );
  return h("ul", "chips", chips);
}
