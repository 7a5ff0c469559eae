// A match of any game whose views are JSON: the players, the board, the moves, the clock and chat.

import { chatPanel } from "../../parts/chat.js";
import { verdictOn } from "../../parts/scoreboard.js";
import { isMe } from "../../state/account.js";
import { Cell, derived, watch } from "../../state/cell.js";
import { onLine } from "../../state/chat.js";
import { pause, room } from "../../state/room.js";
import { only } from "../../state/server.js";
import { button, iconButton } from "../../ui/controls.js";
import { confirmThat } from "../../ui/dialogs.js";
import { h, live, loadStyles } from "../../ui/dom.js";
import { sentenceFor } from "../../ui/toasts.js";
import { gameInfo } from "../index.js";
import { DrawnBoard } from "./drawn-board.js";
import { Input } from "./input.js";
import { movesPanel } from "./moves.js";
import { playback } from "./playback.js";
import { privatePanel, textBoard } from "./text.js";

/** @import { Match, Room } from "../../state/room.js" */
/** @import { GameView } from "../../state/views.js" */
/** @import { MatchHost } from "../interface.js" */

const URGENT_SECONDS = 10;

const styled = loadStyles(import.meta.resolve("./frame.css"));

/** @type {import("../interface.js").ShowMatch} */
export async function showMatch(signal, container, match, host) {
  const view = host.replay ? new Cell(match.views.at(0) ?? null) : match.view;
  const refusal = h("p", { className: "refusal", role: "alert" });
  const input = new Input(signal, view, (error) =>
    refusal.replaceChildren(error ? sentenceFor(error) : ""),
  );
  const drawn = new DrawnBoard(signal, match.game.id, view, input);
  await Promise.all([drawn.load(), styled]);
  if (signal.aborted) return;

  const frame = h("div", host.replay ? "frame replayed" : "frame");
  const text = textBoard(signal, view);
  const board = live(signal, [drawn.works], h("div", "frame-board"), () =>
    drawn.works.value ? drawn.element : text,
  );
  const [secrets, moves] = [
    privatePanel(signal, view),
    movesPanel(signal, view, match.rules, input),
  ];
  const hand = live(signal, [drawn.works], h("div", "frame-hand"), () => [
    drawn.failed && h("p", "callout", "This game's own page failed, so it is shown as text."),
    !drawn.works.value && secrets,
    (!drawn.works.value || drawn.wantsButtons) && moves,
  ]);
  const status = host.replay
    ? playback(signal, match, view, host)
    : statusLine(signal, match, host, refusal);
  if (!host.replay) frame.append(...topAndChat(signal, frame, match, host));
  frame.append(playerList(signal, view, host.replay ? null : room.value), board, status, hand);
  container.append(frame);

  watch(signal, [view], () => {
    frame.classList.toggle("my-turn", Boolean(view.value?.moves.length) && !isRealTime(match));
    if (view.value?.over) input.stop();
  });
  const turn = derived(signal, view, (now) => now?.waiting);
  watch(signal, [turn], () => refusal.replaceChildren());
}

/** @param {Match} match */
function isRealTime(match) {
  return Boolean(gameInfo(match.game.id)?.tickMs);
}

/** @param {AbortSignal} signal @param {HTMLElement} frame @param {Match} match @param {MatchHost} host */
function topAndChat(signal, frame, match, host) {
  const leave = () => {
    if (match.isOver || !match.view.value?.me) return host.onLeave();
    const cost = gameInfo(match.game.id)?.rated
      ? "It counts as a loss."
      : "You give up your place.";
    confirmThat("Leave this match?", cost, "Leave", host.onLeave);
  };
  /** @param {boolean} open */
  const showChat = (open) => {
    frame.classList.toggle("chatting", open);
    opener.classList.remove("unread");
  };
  const opener = iconButton("chat", "Chat", () => showChat(true));
  const closer = iconButton("close", "Close the chat", () => showChat(false));
  const chat = h(
    "aside",
    "frame-chat",
    h("header", "heading", h("h2", {}, "Chat"), closer),
    chatPanel(signal, () => showChat(true)),
  );
  onLine(signal, () => opener.classList.toggle("unread", !chat.clientHeight));
  const top = h(
    "header",
    "frame-top",
    iconButton("leave", "Leave", leave),
    h("h2", {}, match.game.title),
    clock(signal, match.view),
    opener,
  );
  return [top, chat];
}

/** @param {AbortSignal} signal @param {Cell<GameView | null>} view */
function clock(signal, view) {
  const element = h("span", { className: "clock", role: "timer", ariaLabel: "Time left" });
  const update = () => {
    const { seconds = null, time = 0 } = view.value ?? {};
    element.hidden = seconds === null;
    const passed = pause.value ? 0 : (performance.now() - time) / 1000;
    const left = Math.max(0, Math.ceil((seconds ?? 0) - passed));
    element.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    element.classList.toggle("urgent", left <= URGENT_SECONDS);
  };
  const ticker = setInterval(update, 250);
  signal.addEventListener("abort", () => clearInterval(ticker));
  watch(signal, [view], update);
  return element;
}

/** @param {AbortSignal} signal @param {Cell<GameView | null>} view @param {Room | null} here */
function playerList(signal, view, here) {
  const shown = derived(signal, view, (now) => {
    const { players = [], waiting = [], places = {}, me = null } = now ?? {};
    return { players, waiting, places, me };
  });
  const list = h("ul", { className: "frame-players", ariaLabel: "Players" });
  return live(signal, here ? [shown, here.unreachable, here.seats] : [shown], list, () => {
    const { players, waiting, places, me } = shown.value;
    return players.map(({ id, login, colour }) => {
      const absence =
        here &&
        (here.seats.value.has(login) ? here.unreachable.value.has(login) && "Away" : "Left");
      const item = h(
        "li",
        { title: login },
        h("bdi", {}, login),
        id === me && h("small", {}, "you"),
        places[id] && h("span", `rank rank-${places[id]}`, places[id]),
        absence && h("span", "tag hot", absence),
      );
      item.classList.toggle("to-move", waiting.includes(id) && waiting.length < players.length);
      item.classList.toggle("own", id === me);
      item.classList.toggle("absent", Boolean(absence));
      item.style.setProperty("--colour", colour);
      return item;
    });
  });
}

/**
 * Whose turn it is. At the end it gives the verdict, and the last board stays until it is dismissed.
 * @param {AbortSignal} signal @param {Match} match @param {MatchHost} host @param {HTMLElement} refusal
 */
function statusLine(signal, match, host, refusal) {
  const words = derived(signal, match.view, (view) => describeTurn(view, isRealTime(match)));
  const results = derived(signal, match.events, (events) => only(events, "Results").at(0));
  watch(signal, [results], () => {
    const ended = results.value;
    // The screen must be on show before it can give way.
    if (ended?.players.length === 0) setTimeout(() => signal.aborted || host.onFinished(ended));
  });
  const line = live(signal, [words, results], h("div", { role: "status" }), () => {
    const ended = results.value;
    if (!ended) return words.value && h("p", {}, words.value);
    const own = ended.players.find(({ login }) => isMe(login));
    return [
      h("p", "verdict", verdictOn(match, ended, own)),
      button("Continue", () => host.onFinished(ended), "button primary"),
    ];
  });
  return h("div", "frame-status", line, refusal);
}

/** @param {GameView | null} view @param {boolean} realTime */
function describeTurn(view, realTime) {
  if (!view) return "Starting…";
  if (view.over) return "The match is over";
  const watching = view.me ? "" : "You are watching. ";
  if (realTime || !view.waiting.length) return watching;
  if (view.moves.length) return "Your turn";
  const names = view.players
    .filter(({ id }) => view.waiting.includes(id))
    .map(({ login }) => login);
  return `${watching}Waiting for ${names.length > 2 ? `${names.length} players` : names.join(" and ")}`;
}
