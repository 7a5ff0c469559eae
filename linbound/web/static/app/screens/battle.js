// A live match, played or watched.

import { BattleView } from "../../battle/view.js";
import { Code, Scope } from "../../wire/events.js";
import { isMe, me } from "../state/account.js";
import { watch } from "../state/cell.js";
import { onLine, SCOPES, say } from "../state/chat.js";
import { leaveRoom, match, outcome } from "../state/room.js";
import { goHome } from "../state/route.js";
import { connection, fetchGround, game, send } from "../state/server.js";
import { h } from "../ui/dom.js";
import { attempt } from "../ui/toasts.js";

/** @import { Match } from "../state/room.js" */

/** @param {AbortSignal} signal */
export function show(signal) {
  const played = /** @type {Match} */ (match.value);
  const seated = played.seats.some(({ login }) => isMe(login));
  const container = h("div", "arena");
  const view = new BattleView(container, {
    me: seated ? me.value.login : null,
    settings: played.settings,
    seats: played.seats,
    arsenal: game.arsenal,
    mask: fetchGround,
    actions: seated ? actionsIn(played) : undefined,
    onChat: (text, scope) => say(text, scope === "team" ? Scope.TEAM : Scope.ROOM),
    onLeave: () => attempt(leaveRoom),
    onFinished(results) {
      goHome();
      match.set(null);
      outcome.set({ match: played, results });
    },
  });
  signal.addEventListener("abort", () => view.destroy());
  watch(signal, [played.events], () => {
    for (const event of played.events.value.splice(0)) view.feed(event);
  });
  onLine(signal, ({ author, text, to }) => {
    const scope = SCOPES.get(to) ?? "whisper";
    if (author && to !== Scope.CHANNEL) view.say(author, text, scope);
  });
  return container;
}

/** @param {Match} played @returns {import("../../battle/options.js").Actions} */
function actionsIn(played) {
  /** @param {number} code @param {number[]} fields */
  const endTurn = (code, ...fields) =>
    connection.request(code, fields, { responseId: played.turnId });
  return {
    walk: (x) => send(Code.POSITION, x),
    shoot: (power, angle, weapon) => endTurn(Code.SHOT, power, angle, weapon),
    skip: () => endTurn(Code.SKIP),
    useItem: (...itemAndMate) => send(Code.USE_ITEM, ...itemAndMate),
    switchMobile: () => send(Code.SWITCH_MOBILE),
    chooseDrop: (x) => send(Code.DROP_IN, x),
  };
}
