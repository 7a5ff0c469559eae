// Connects the battle's view to a match: played, watched or replayed.

import { isMe, me } from "/app/state/account.js";
import { watch } from "/app/state/cell.js";
import { onLine, SCOPES, say } from "/app/state/chat.js";
import { connection, send } from "/app/state/server.js";
import { Code, Scope } from "/wire/events.js";
import { fetchGround, lists } from "./lists.js";

/** The ID of the message that a shot or a skip must answer. */
let turnId = 0;
connection.onEvent((event, message) => {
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
    settings: match.settings,
    seats: match.seats,
    arsenal: lists.arsenal,
    mask: fetchGround,
    actions: playing ? ACTIONS : undefined,
    onChat: (text, scope) => say(text, scope === "team" ? Scope.TEAM : Scope.ROOM),
  });
  signal.addEventListener("abort", () => view.destroy());
  let fed = 0;
  watch(signal, [match.events], () => {
    while (fed < match.events.value.length) view.feed(match.events.value[fed++]);
  });
  if (host.replay) return;
  onLine(signal, ({ author, text, to }) => {
    const scope = SCOPES.get(to) ?? "whisper";
    if (author && to !== Scope.CHANNEL) view.say(author, text, scope);
  });
}

/** @param {number} code @param {number[]} fields */
function endTurn(code, ...fields) {
  return connection.request(code, fields, { responseId: turnId });
}

/** @type {import("./battle/options.js").Actions} */
const ACTIONS = {
  walk: (x) => send(Code.POSITION, x),
  shoot: (power, angle, weapon) => endTurn(Code.SHOT, power, angle, weapon),
  skip: () => endTurn(Code.SKIP),
  useItem: (...itemAndMate) => send(Code.USE_ITEM, ...itemAndMate),
  switchMobile: () => send(Code.SWITCH_MOBILE),
  chooseDrop: (x) => send(Code.DROP_IN, x),
};
