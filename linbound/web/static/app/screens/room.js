// A waiting room.

import { Code } from "../../wire/events.js";
import { icon } from "../art/icons.js";
import { invite } from "../parts/player.js";
import { qrCode, shareLink } from "../parts/sharing.js";
import { watch } from "../state/cell.js";
import { door, enterRoom, leaveRoom, room } from "../state/room.js";
import { linkTo } from "../state/route.js";
import { send } from "../state/server.js";
import { button, field, form, submit } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h, live } from "../ui/dom.js";
import { sentenceFor } from "../ui/toasts.js";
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
    h("header", "heading", title, tools),
    h("div", "column", teamsPanel(signal, here), mainPanels(signal, here)),
    h("div", "column", sidePanels(signal, here)),
    starter(signal, here),
  );
}

function openInvitation() {
  const { number } = door.value;
  const byName = form(
    "inline",
    ({ login }) => invite(login.trim()),
    field("Or invite someone who is online", "login"),
    submit("Send"),
  );
  const text = h("p", "note", "Scan it or open the link, type a name, and you are in.");
  openDialog("Invite a friend", qrCode(number), text, shareLink(linkTo("room", number)), byName);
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
  const takeSeat = async () => {
    await leaveRoom();
    await enterRoom({ ...door.value, watching: false });
  };
  const action = live(signal, [here.seats, here.owner], h("div"), () => {
    const seat = here.mySeat;
    if (!seat) return button("Take a seat", takeSeat, "button large");
    if (here.isMine) return button("Start", start, "button primary large");
    const toggle = () => send(Code.SEAT, seat.team, !seat.ready);
    return seat.ready
      ? button([icon("check"), `Ready. ${here.owner.value} starts`], toggle, "button good large")
      : button("I'm ready", toggle, "button primary large");
  });
  return h("footer", "starter", reason, action);
}
