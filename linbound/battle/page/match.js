// Connects the battle's view to a match: played, watched or replayed.

import { Composer } from "/app/parts/composer.js";
import { isMe, me } from "/app/state/account.js";
import { watch } from "/app/state/cell.js";
import { labelOf, onLine } from "/app/state/chat.js";
import { connection } from "/app/state/server.js";
import { Code, Scope } from "/wire/events.js";
import { fetchGround, lists } from "./lists.js";

/** The ID of the message that a move answers, so that the server refuses it in a later turn. */
let turnId = 0;
/** A clock runs from when its event came, even if the view was still loading. @type {WeakMap<object, number>} */
const arrivals = new WeakMap();
connection.onEvent((event, message) => {
  arrivals.set(event, performance.now());
  if (event.event === "YourTurn") turnId = message.id;
});

/** @type {import("/app/games/interface.js").ShowMatch} */
export async function showMatch(signal, container, match, host) {
  const { BattleView } = await import("./battle/view.js");
  if (signal.aborted) return;
  const playing = !host.replay && match.seats.some(({ login }) => isMe(login));
  const view = new BattleView(container, {
    ...host,
    me: playing ? me.value.login : null,
    matchId: match.id,
    settings: match.settings,
    seats: match.seats,
    arsenal: lists.arsenal,
    mask: fetchGround,
    actions: playing ? ACTIONS : undefined,
    composer: host.replay ? undefined : new Composer(signal),
  });
  signal.addEventListener("abort", () => view.destroy());
  let fed = 0;
  watch(signal, [match.events], () => {
    for (const event of match.events.value.slice(fed)) view.feed(event, arrivals.get(event));
    fed = match.events.value.length;
  });
  if (host.replay) return;
  onLine(signal, (line) => {
    const { author, text, to } = line;
    if (author && (to !== Scope.CHANNEL || isMe(author))) view.say(author, text, labelOf(line));
  });
}

/** @param {number} code @param {(number | string)[]} fields */
function move(code, ...fields) {
  return connection.request(code, fields, { responseId: turnId, perishable: true });
}

/** @type {import("./battle/options.js").Actions} */
const ACTIONS = {
  walk: (x) => move(Code.POSITION, x),
  shoot: (power, angle, weapon) => move(Code.SHOT, power, angle, weapon),
  skip: () => move(Code.SKIP),
  useItem: (...itemAndMate) => move(Code.USE_ITEM, ...itemAndMate),
  switchMobile: () => move(Code.SWITCH_MOBILE),
  chooseDrop: (x) => connection.request(Code.DROP_IN, [x], { perishable: true }),
};
