// A room's teams and spectators.

import { Code } from "../../../wire/events.js";
import { icon } from "../../art/icons.js";
import { gameInfo } from "../../games/index.js";
import { playerName } from "../../parts/player.js";
import { isMe } from "../../state/account.js";
import { send } from "../../state/server.js";
import { button, iconButton } from "../../ui/controls.js";
import { closeDialog, openDialog } from "../../ui/dialogs.js";
import { h, live } from "../../ui/dom.js";
import { STRENGTHS, TEAM_LETTERS, teamName, titled } from "../../ui/words.js";
import { Faces } from "./faces.js";
import { stakes } from "./stakes.js";

/** @import { Seat } from "../../../wire/events.js" */
/** @import { Room } from "../../state/room.js" */

/** Any more are teams of one. */
const MOST_TEAMS_SHOWN = 4;

/** @param {AbortSignal} signal @param {Room} room */
export function teamsPanel(signal, room) {
  const { seats, settings, owner, spectators, unreachable } = room;
  const sources = [
    seats,
    settings,
    owner,
    spectators,
    unreachable,
    room.pairing,
    room.programs,
    room.rated,
    ...room.game.room.seatSources(room),
  ];
  const faces = new Faces(signal, room);
  return live(signal, [...sources, faces.outfits], h("div", "line-up"), () => {
    const { teams } = settings.value;
    const letters = teams > MOST_TEAMS_SHOWN ? [] : TEAM_LETTERS.slice(0, teams);
    const watchers = [...spectators.value].map((login) => memberName(room, login));
    return [
      h(
        "div",
        "teams",
        letters.length ? letters.map((letter) => team(room, letter, faces)) : players(room, faces),
      ),
      watchers.length > 0 && h("p", "watchers", icon("eye"), "Watching:", watchers),
      stakes(room),
    ];
  });
}

/** All the seats, where everyone plays for themselves. @param {Room} room @param {Faces} faces */
function players(room, faces) {
  const cards = [...room.seats.value.values()].map((seat) => seatCard(room, seat, faces));
  const { teams, maxSeats: most } = room.settings.value;
  const maxSeats = room.pairing.value ? 2 : teams || most;
  const mayAdd = room.isMine && gameInfo(room.game.id)?.computers;
  return h(
    "section",
    { className: "team everyone", ariaLabel: "Players" },
    h("h3", {}, "Players", h("small", {}, `${cards.length}/${maxSeats}`)),
    h("ul", {}, cards),
    cards.length < maxSeats && h("div", "vacancy", mayAdd ? addComputer("") : vacant(room)),
  );
}

/** @param {Room} room */
function vacant(room) {
  return room.pairing.value ? "Not here yet" : "Free seat";
}

/** @param {string} letter */
function addComputer(letter) {
  return button([icon("robot"), "Add computer"], () => askStrength(letter), "button small");
}

/** @param {Room} room @param {string} letter @param {Faces} faces */
function team(room, letter, faces) {
  const members = [...room.seats.value.values()].filter((seat) => seat.team === letter);
  const { teamSize } = room.settings.value;
  const mine = room.mySeat;
  // The server gives away the seat of one who has been away for long enough.
  const here = members.filter((seat) => !room.unreachable.value.has(seat.login));
  const vacancy = here.length < teamSize && [
    mine &&
      !room.pairing.value &&
      mine.team !== letter &&
      button("Move here", () => send(Code.SEAT, letter, false), "button small"),
    room.isMine && addComputer(letter),
  ];
  const title = h("h3", {}, teamName(letter), h("small", {}, `${members.length}/${teamSize}`));
  return h(
    "section",
    { className: `team team-${letter}`, ariaLabel: teamName(letter) },
    title,
    h(
      "ul",
      {},
      members.map((seat) => seatCard(room, seat, faces)),
    ),
    vacancy && h("div", "vacancy", vacancy.some(Boolean) ? vacancy : vacant(room)),
  );
}

/** @param {Room} room @param {Seat} seat @param {Faces} faces */
function seatCard(room, seat, faces) {
  const { login, strength } = seat;
  const { picture, words, badges } = room.game.room.seat(room, seat);
  const kind = strength ? titled(strength) : room.programs.value.has(login) && "Program";
  const detail = [...words, kind].filter(Boolean).join(" · ");
  const who = h(
    "span",
    "who",
    strength ? h("b", {}, login) : memberName(room, login),
    h("small", {}, detail, badges),
  );
  const remove = () => send(Code.KICK, login);
  const last =
    strength && room.isMine ? iconButton("close", `Remove ${login}`, remove) : standing(room, seat);
  return h("li", isMe(login) ? "seat own" : "seat", picture, faces.of(seat), who, last);
}

/** @param {Room} room @param {Seat} seat */
function standing(room, { login, ready }) {
  if (room.unreachable.value.has(login)) return h("span", "tag hot", "Away");
  if (login === room.owner.value) return icon("crown", "Owns the room");
  return ready ? h("span", "tag good", "Ready") : h("span", "tag", "Not ready");
}

/** @param {Room} room @param {string} login */
function memberName(room, login) {
  return playerName(login, () => {
    const mayRule = room.isMine && !isMe(login);
    return [
      mayRule && room.seats.value.has(login) && ["Make owner", () => send(Code.OWNER, login)],
      mayRule && ["Kick", () => send(Code.KICK, login)],
    ];
  });
}

/** @param {string} letter */
function askStrength(letter) {
  const options = Object.entries(STRENGTHS).map(([strength, label]) =>
    button(label, () => {
      closeDialog();
      return send(Code.ADD_COMPUTER, strength, ...(letter ? [letter] : []));
    }),
  );
  openDialog("How strong a computer?", h("div", "options", options));
}
