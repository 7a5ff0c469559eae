// A past match, shown by the code that shows a live one.

import { decodeEvent } from "../../wire/decode.js";
import { decodeMessages } from "../../wire/envelope.js";
import { Code } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { scoreboard, verdictOn } from "../parts/scoreboard.js";
import { shareLink } from "../parts/sharing.js";
import { Match, Room } from "../state/room.js";
import { goHome, linkTo } from "../state/route.js";
import { list, only } from "../state/server.js";
import { button, iconButton } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @import { Results } from "../../wire/events.js" */

/** @param {AbortSignal} signal @param {string} id */
export async function show(signal, id) {
  const events = await fetchReplay(id);
  const start = events.findIndex(({ event }) => event === "MatchStarted");
  const room = new Room(only(events, "RoomSettings", "GameSettings")[0]);
  for (const event of events.slice(0, start)) room.apply(event);
  const { game } = room;
  const match = new Match(room, id, true);
  for (const event of events.slice(start)) match.apply(event);

  const container = h("div", "arena");
  let showing = new AbortController();
  const play = () => {
    closeDialog();
    showing.abort();
    showing = new AbortController();
    container.replaceChildren();
    const host = { replay: true, onFinished: finish, onLeave: goHome };
    return game.showMatch(showing.signal, container, match, host);
  };
  /** @param {Results} results */
  const finish = (results) => {
    const next = [button("Watch again", play), button("Done", goHome, "button primary")];
    openDialog(
      verdictOn(match, results),
      scoreboard(match, results),
      h("div", "actions", next),
    ).classList.add("wide");
  };
  signal.addEventListener("abort", () => {
    showing.abort();
    closeDialog();
  });
  if (!signal.aborted) await play();

  const share = () => openDialog("Share this replay", shareLink(linkTo("replay", id)));
  const bar = h(
    "header",
    "replay-bar",
    h(
      "h2",
      {},
      match.seats.map(({ login }) => login).join(", "),
      h("small", {}, game.mapTitle(match.settings.map) || game.title),
    ),
    button([icon("link"), "Share"], share, "button small"),
    iconButton("close", "Close the replay", goHome),
  );
  return h("div", "replay", bar, container);
}

/** @param {string} id */
async function fetchReplay(id) {
  const rows = await list("ReplayRow", Code.REPLAY, id);
  const packed = Uint8Array.from(atob(rows.map(({ data }) => data).join("")), (letter) =>
    letter.charCodeAt(0),
  );
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const entries = new DataView(await new Response(stream).arrayBuffer());
  const messages = [];
  for (let at = 0; at < entries.byteLength; at += 2 + entries.getUint16(at)) {
    messages.push(...decodeMessages(new Uint8Array(entries.buffer, at + 2, entries.getUint16(at))));
  }
  return messages.flatMap((message) => decodeEvent(message) ?? []);
}
