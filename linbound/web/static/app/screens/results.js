// How a match ended, and what to do next.

import { Code } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { openSignUp } from "../parts/account.js";
import { levelBar } from "../parts/level.js";
import { playAgain, whoHasLeft } from "../parts/rematch.js";
import { scoreboard, verdictOn } from "../parts/scoreboard.js";
import { backToTournament } from "../parts/tournament-room.js";
import { isGuest, isMe, refreshMe } from "../state/account.js";
import { fetchMatch } from "../state/replays.js";
import { leaveRoom, outcome, room } from "../state/room.js";
import { linkTo } from "../state/route.js";
import { list } from "../state/server.js";
import { button, panel } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { listed } from "../ui/words.js";

/** @param {AbortSignal} signal */
export async function show(signal) {
  const { match: seen, results } = /** @type {NonNullable<typeof outcome.value>} */ (outcome.value);
  const [match, [career]] = await Promise.all([
    seen.isPartial ? fetchMatch(seen.id).catch(() => seen) : seen,
    list("Career", Code.STATISTICS, "", seen.game.id),
    refreshMe(),
  ]);
  const own = results.players.find(({ login }) => isMe(login));
  const banner = h(
    "header",
    own && !own.won ? "banner lost" : "banner",
    match.game.results.banner(match, results),
    h("h2", {}, verdictOn(match, results, own)),
    match.game.results.score(match),
  );
  const nudge = live(signal, [isGuest], h("div"), () => {
    const text = h("span", {}, "Only this browser remembers a guest's progress.");
    return (
      own && isGuest.value && h("p", "callout", text, button("Sign up", openSignUp, "button small"))
    );
  });
  const here = room.value;
  const next = live(signal, [room], h("div", "actions"), () => [
    button("Lobby", leaveRoom),
    results.players.length > 0 &&
      h(
        "a",
        { className: "button", href: linkTo("replay", match.id) },
        icon("replay"),
        "Watch replay",
      ),
    seen.tournament > 0 && backToTournament(seen.tournament),
    !seen.tournament && room.value && button("Back to the room", () => outcome.set(null)),
    !seen.tournament &&
      here?.mySeat &&
      room.value &&
      button("Play again", () => playAgain(here, match), "button primary"),
  ]);
  const others =
    !seen.tournament &&
    here &&
    live(signal, [here.seats], h("div", { role: "status" }), () => {
      const keen = [...here.seats.value.values()]
        .filter(({ login, ready, strength }) => ready && !strength && !isMe(login))
        .map(({ login }) => login);
      const asking = keen.length > 0 && `${listed(keen)} would like to play again.`;
      const news = [whoHasLeft(here, match), asking].filter(Boolean).join(" ");
      return news && h("p", "note", news);
    });
  const body = h(
    "div",
    "stack",
    scoreboard(match, results),
    own && [match.game.results.earnings(match, own), levelBar(career)],
    others,
    next,
    nudge,
  );
  return panel("results", banner, body);
}
