// All that the app asks of a game that is played in rooms.
//
// A game's folder is served at /games/ID/. Its game.js exports a `GamePage` as its default, and
// is loaded before the login, so it hears every event. Its cover.js exports a `Cover`.
// Most games have neither: frame/ shows their matches, round a view.js if they have one.

/** @import { Career, PastMatch, PlayerResult, Results, Seat, ServerEvent } from "../../wire/events.js" */
/** @import { Source } from "../state/cell.js" */
/** @import { Match, Room } from "../state/room.js" */
/** @import { Child, Part } from "../ui/dom.js" */

/** @typedef {() => HTMLElement} Cover Makes the first page's backdrop. It should load little. */

/**
 * A game may leave out any of these members, and then has that of plain.js.
 * @typedef {object} GamePage
 * @property {string} id
 * @property {string} title
 * @property {() => Promise<unknown>} prepare Runs after each login, before any screen is shown.
 * @property {(mode: string) => string} modeTitle
 * @property {(map: string) => string} mapTitle
 * @property {Record<string, string>} effectTitles For the effects of the shop's items.
 * @property {(size: number) => Part} mascot For an empty list.
 * @property {(size: number) => Part[]} parade A row of figures, for an empty screen.
 * @property {LobbyParts} lobby
 * @property {RoomParts} room
 * @property {ShowMatch} showMatch
 * @property {ResultParts} results
 * @property {ProfileParts} profile
 */

/**
 * A player's choice is what they bring to a quick match, such as a character.
 * @typedef {object} LobbyParts
 * @property {() => string} choice
 * @property {(signal: AbortSignal, onChange: () => unknown) => Part} choicePicker
 * @property {() => unknown} bringChoice Runs when the player has taken a seat in a room.
 * @property {(map: string) => Part} roomPicture
 */

/**
 * @typedef {object} RoomParts
 * @property {(signal: AbortSignal, room: Room) => Child} mainPanels Under the teams.
 * @property {(signal: AbortSignal, room: Room) => Child} sidePanels
 * @property {(room: Room) => Source[]} seatSources What `seat` reads besides the room's own cells.
 * @property {(room: Room, seat: Seat) => {picture?: Part, words: string[], badges?: Part[]}} seat
 */

/**
 * Shows a match, played, watched or replayed, until the signal ends.
 * @callback ShowMatch
 * @param {AbortSignal} signal
 * @param {HTMLElement} container Empty, and with a height.
 * @param {Match} match
 * @param {MatchHost} host
 * @returns {Promise<void>}
 */

/**
 * @typedef {object} MatchHost
 * @property {boolean} replay A replay has all its events at the start, and the game paces them.
 * @property {(results: Results) => void} onFinished To be called after the last animation.
 * @property {() => unknown} onLeave To be called once the user has confirmed.
 */

/**
 * @typedef {object} ResultParts
 * @property {(match: Match, results: Results) => Child} banner Behind and above the verdict.
 * @property {(match: Match) => Part} score How the sides stood at the end.
 * @property {(match: Match, player: PlayerResult) => Part} playerPicture
 * @property {Record<string, (player: PlayerResult) => number>} columns By heading. The first orders the rows.
 * @property {(match: Match, own: PlayerResult) => Part} earnings What the player was paid for.
 */

/**
 * @typedef {object} ProfileParts
 * @property {(career: Career) => Record<string, string>} totals By heading.
 * @property {(statistics: readonly ServerEvent[]) => Child} panels Under the past matches.
 * @property {(match: PastMatch) => Part} matchPicture
 */

export {};
