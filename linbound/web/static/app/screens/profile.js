// A player's level, statistics and past matches.

import { Code } from "../../wire/events.js";
import { avatar } from "../art/avatar.js";
import { icon } from "../art/icons.js";
import { describeSetup, gamePage } from "../games/index.js";
import { gamePicker } from "../parts/game-picker.js";
import { levelBar } from "../parts/level.js";
import { playerName, programTag } from "../parts/player.js";
import { Cell } from "../state/cell.js";
import { linkTo } from "../state/route.js";
import { ask, list, only, send } from "../state/server.js";
import { wornBy } from "../state/wardrobe.js";
import { gold, heading, pager, panel } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { figure, moment, share, signed } from "../ui/words.js";

/** @import { Career, PastMatch } from "../../wire/events.js" */

/** @param {AbortSignal} signal @param {string} login Empty for oneself. */
export async function show(signal, login) {
  const [player, { rows }, matches] = await Promise.all([
    ask("PlayerInfo", Code.PLAYER_INFO, login),
    send(Code.STATISTICS, login, gamePage().id),
    history(signal, login),
  ]);
  const [career] = only(rows, "Career");
  const guild =
    player.guild && h("a", { href: linkTo("guild", player.guild) }, icon("guild"), player.guild);
  const about = h(
    "div",
    "stack",
    heading(playerName(player.login), programTag(player), guild),
    levelBar(career),
  );
  const figurine = h("div", "stand", avatar(player.login, wornBy(player), 150));
  return h(
    "div",
    "stack",
    gamePicker(),
    panel("career", figurine, about, totals(career)),
    panel("stack", heading("Matches"), matches),
    gamePage().profile.panels(rows),
  );
}

/** @param {Career} career */
function totals(career) {
  const { rated, rating, points, games, wins } = career;
  const figures = {
    Rating: rated ? figure(rating) : "–",
    Points: figure(points),
    Games: figure(games),
    Won: share(wins, games),
    ...gamePage().profile.totals(career),
  };
  const entries = Object.entries(figures).map(([name, value]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, value)),
  );
  return h("dl", "totals", entries);
}

/** @param {AbortSignal} signal @param {string} login */
async function history(signal, login) {
  const fetchPage = (/** @type {number} */ page) =>
    list("PastMatch", Code.HISTORY, login, page, gamePage().id);
  // Only the page after it tells whether a page is the last.
  const read = async (/** @type {number} */ page) => {
    const [matches, later] = await Promise.all([fetchPage(page), fetchPage(page + 1)]);
    return { page, matches, hasNext: later.length > 0 };
  };
  const shown = new Cell(await read(0));
  return live(signal, [shown], h("div"), () => {
    const { page, matches, hasNext } = shown.value;
    if (!matches.length) return h("p", "empty note", "No matches yet.");
    return [
      h("ul", {}, matches.map(pastMatch)),
      pager(page, hasNext, async (to) => shown.set(await read(to))),
    ];
  });
}

/** @param {PastMatch} match */
function pastMatch(match) {
  const { won, deserted, team, paidPercent } = match;
  const foes = match.players.filter((player) => player.team !== team).map(({ login }) => login);
  const beaten = match.players.some((player) => player.won);
  const [word, tone] = won
    ? ["Won", "good"]
    : deserted
      ? ["Left", "hot"]
      : beaten
        ? ["Lost", "hot"]
        : ["Played", ""];
  const result = h("span", `tag ${tone}`, word);
  const game = gamePage();
  const where = [...describeSetup(game, match.roomType, match.map), moment(match.finishedAt)];
  const pay = [
    `${signed(match.points)} points`,
    match.rated && `${signed(match.rating)} rating`,
    paidPercent < 100 && `${paidPercent}% paid`,
  ];
  return h(
    "li",
    "past-match",
    game.profile.matchPicture(match),
    h(
      "span",
      "who",
      h("b", {}, result, foes.length > 0 && ` against ${foes.join(", ")}`),
      h("small", {}, where.join(" · ")),
    ),
    h("span", "who pay", gold(signed(match.gold)), h("small", {}, pay.filter(Boolean).join(" · "))),
    match.matchId
      ? h(
          "a",
          { className: "button small", href: linkTo("replay", match.matchId) },
          icon("replay"),
          "Replay",
        )
      : h("span", "tag", icon("lock"), "Private"),
  );
}
