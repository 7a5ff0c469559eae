// How a match ended, and what to do next.

import { Code } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { mapPicture, mobilePicture } from "../art/pictures.js";
import { openSignUp } from "../parts/account.js";
import { levelBar } from "../parts/level.js";
import { scoreboard } from "../parts/scoreboard.js";
import { isGuest, isMe, refreshMe } from "../state/account.js";
import { leaveRoom, outcome, room } from "../state/room.js";
import { linkTo } from "../state/route.js";
import { list, send } from "../state/server.js";
import { button, gold, panel } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { signed, titled, verdict } from "../ui/words.js";

/** @import { Match } from "../state/room.js" */

const UNPAID =
  "This match paid nothing. A match pays when both sides really play, and up to five wins a day over one opponent.";

/** @param {AbortSignal} signal */
export async function show(signal) {
  const { match, results } = /** @type {NonNullable<typeof outcome.value>} */ (outcome.value);
  const [[career]] = await Promise.all([list("Career", Code.STATISTICS), refreshMe()]);
  const own = results.players.find(({ login }) => isMe(login));
  const winners = results.players
    .filter(({ won }) => won)
    .map(({ login, team }) =>
      mobilePicture(match.mobiles.get(login) ?? "random", 96, { team, elevation: 60 }),
    );
  const banner = h(
    "header",
    own && !own.won ? "banner lost" : "banner",
    mapPicture(match.settings.map, match.settings.side),
    h("div", "winners", winners),
    h("h2", {}, verdict(results, own)),
  );
  const nudge = live(signal, [isGuest], h("div"), () => {
    const text = h("span", {}, "Only this browser remembers a guest's progress.");
    return (
      own && isGuest.value && h("p", "callout", text, button("Sign up", openSignUp, "button small"))
    );
  });
  const next = live(signal, [room], h("div", "actions"), () => [
    button("Lobby", leaveRoom),
    results.players.length > 0 &&
      h(
        "a",
        { className: "button", href: linkTo("replay", match.id) },
        icon("replay"),
        "Watch replay",
      ),
    room.value && button("Back to the room", () => outcome.set(null)),
    room.value?.mySeat && button("Play again", playAgain, "button primary"),
  ]);
  const body = h(
    "div",
    "stack",
    scoreboard(match, results),
    own && [earnings(match, own.gold), levelBar(career)],
    next,
    nudge,
  );
  return panel("results", banner, body);
}

/** @param {Match} match @param {number} paid The gold that the account really gained. */
function earnings(match, paid) {
  /** @type {Map<string, {times: number, total: number}>} */
  const sums = new Map();
  for (const { event, name, gold: amount } of match.earnings) {
    const { times, total } = sums.get(name) ?? { times: 0, total: 0 };
    sums.set(name, { times: times + 1, total: total + (event === "Penalty" ? -amount : amount) });
  }
  const announced = [...sums.values()].reduce((sum, { total }) => sum + total, 0);
  if (paid === 0 && announced > 0) return h("p", "note", UNPAID);
  const chips = [...sums].map(([name, { times, total }]) =>
    h("li", "chip", titled(name), times > 1 && ` ×${times}`, total !== 0 && gold(signed(total))),
  );
  return h("ul", "chips", chips);
}

function playAgain() {
  const here = room.value;
  outcome.set(null);
  if (here?.isMine) return send(Code.MATCH, "start");
  return here?.mySeat && send(Code.SEAT, here.mySeat.team, true);
}
