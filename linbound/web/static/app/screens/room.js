// A waiting room.

import { Code } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { invite } from "../parts/player.js";
import { awaited, rematch, whoHasLeft } from "../parts/rematch.js";
import { invitationLink } from "../parts/sharing.js";
import { deadlineNote } from "../parts/tournament-room.js";
import { watch } from "../state/cell.js";
import { door, leaveRoom, room, stopSpectating } from "../state/room.js";
import { send } from "../state/server.js";
import { button, field, form, submit } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h, live } from "../ui/dom.js";
import { sentenceFor } from "../ui/toasts.js";
import { listed } from "../ui/words.js";
import { teamsPanel } from "./room/teams.js";

/** @import { Room } from "../state/room.js" */

/** @param {AbortSignal} signal */
export function show(signal) {
  const here = /** @type {Room} */ (room.value);
  const title = live(signal, [door], h("h2"), () => [
    h("span", "tag", `Room ${door.value.number}`),
    h("bdi", {}, door.value.name),
  ]);
  const tools = [
    button([icon("link"), "Invite"], openInvitation),
    button([icon("leave"), "Leave"], leaveRoom),
  ];
  const { mainPanels, sidePanels } = here.game.room;
  return h(
    "div",
    "room",
    h("header", "heading", title, h("div", "actions", tools)),
    h(
      "div",
      "column",
      deadlineNote(signal, here),
      teamsPanel(signal, here),
      mainPanels(signal, here),
    ),
    h("div", "column", sidePanels(signal, here)),
    starter(signal, here),
  );
}

async function openInvitation() {
  const { number } = door.value;
  const byName = form(
    "inline",
    ({ login }) => invite(login.trim()),
    field("Or invite someone who is online", "login"),
    submit("Send"),
  );
  const { picture, ways } = await invitationLink(number);
  openDialog("Invite a friend", picture, ways, byName);
}

/**
 * The server alone knows whether a match can start, so its refusal is the reason shown.
 * @param {AbortSignal} signal @param {Room} here
 */
function starter(signal, here) {
  const reason = h("p", { className: "refusal", role: "alert" });
  watch(signal, [here.seats, here.settings, here.owner], () => reason.replaceChildren());
  const start = () =>
    send(Code.MATCH, "start").catch((error) => reason.replaceChildren(sentenceFor(error)));
  const action = live(
    signal,
    [here.seats, here.owner, here.unreachable, here.pairing, rematch],
    h("div"),
    () => {
      const seat = here.mySeat;
      if (!seat && here.pairing.value) return null;
      if (!seat) return button("Take a seat", stopSpectating, "button large");
      const toggle = () => send(Code.SEAT, seat.team, !seat.ready);
      const left = rematch.value && whoHasLeft(here, rematch.value);
      const others = rematch.value && !left ? awaited(here) : [];
      if (others.length) {
        return button(
          [icon("check"), `Waiting for ${listed(others)}`],
          toggle,
          "button good large",
        );
      }
      const news = left && h("p", { className: "callout", role: "status" }, left);
      if (here.isMine) return [news, button("Start", start, "button primary large")];
      const ready = [
        icon("check"),
        here.pairing.value ? "Ready" : `Ready. ${here.owner.value} starts`,
      ];
      return seat.ready
        ? [news, button(ready, toggle, "button good large")]
        : button("I'm ready", toggle, "button primary large");
    },
  );
  return h("footer", "starter", reason, action);
}
