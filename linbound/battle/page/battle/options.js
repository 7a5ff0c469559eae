/** What a page gives to `new BattleView(container, options)`, which is in view.js. */

/** @import { ItemInfo, MapRow, MobileInfo, Results, RoomSettings, Seat, WeaponInfo } from "/wire/events.js" */

/**
 * Each sends one request. The view shows the `sentence` of a rejection.
 * @typedef {object} Actions
 * @property {(x: number) => Promise<unknown>} walk
 * @property {(power: number, angle: number, weapon: number) => Promise<unknown>} shoot
 * @property {() => Promise<unknown>} skip
 * @property {(item: string) => Promise<unknown>} useItem
 * @property {() => Promise<unknown>} switchMobile
 * @property {(x: number) => Promise<unknown>} chooseDrop
 */

/**
 * The view fills its container, which needs a height, and loads its own style sheet.
 * @typedef {object} BattleOptions
 * @property {string | null} me A login, or null for a spectator or a replay.
 * @property {string} matchId
 * @property {RoomSettings} settings
 * @property {readonly Seat[]} seats Later `Seat`, `Presence` and `Left` events may be fed too.
 * @property {readonly (MobileInfo | WeaponInfo | ItemInfo)[]} arsenal The arsenal's rows.
 * @property {(map: string, side: string) => Promise<readonly MapRow[]>} mask The map's rows.
 * @property {Actions} [actions] Only a player has them.
 * @property {boolean} [replay] Feed a replay all at once: the view paces it, at `view.speed`.
 * @property {import("/app/parts/composer.js").Composer} [composer] The line in which chat is typed.
 * @property {(results: Results) => void} onFinished Called after the last animation.
 * @property {() => unknown} onLeave Called once the user has confirmed.
 */

export {};
