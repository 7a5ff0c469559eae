// Written by `python -m tools.generate` from the server's declarations. Do not edit.

/**
 * How a field is read: as a scalar, as a list that takes up the rest, or as a group.
 * @typedef {"string" | "number" | "boolean" | [Shape] | {[name: string]: Shape}} Shape
 */

export const PROTOCOL_VERSION = "1";

export const Code = Object.freeze({
  PING: 8,
  PONG: 9,
  LOGIN: 10,
  RELAX_ACKS: 11,
  CHANGE_PASSWORD: 20,
  REGISTER: 21,
  TICKET_LOGIN: 22,
  GUEST_LOGIN: 24,
  END_TICKET: 25,
  STANDING: 26,
  PAST_OVERVIEWS: 27,
  RENAME: 30,
  EXPORT_OWN_ACCOUNT: 31,
  DELETE_OWN_ACCOUNT: 32,
  USE_PASSWORD_LINK: 33,
  MARK_PROGRAM: 34,
  WHISPER_WAITED: 35,
  JOIN_ROOM: 49,
  CREATE_ROOM: 50,
  LEAVE_ROOM: 51,
  ROOM_UPDATE: 52,
  ADD_COMPUTER: 53,
  SPECTATE: 54,
  QUICK_MATCH: 55,
  INVITE: 56,
  PRESENCE: 57,
  SEAT: 58,
  OWNER: 59,
  ALLOWED_ITEMS: 60,
  STOP_SPECTATING: 61,
  DRESSED: 62,
  MATCH_ACCOUNTS: 63,
  RATED: 65,
  PROGRAM: 66,
  CREATE_GUILD: 70,
  GUILD_INVITE: 71,
  JOIN_GUILD: 72,
  LEAVE_GUILD: 73,
  GUILD: 74,
  GUILD_EXPEL: 75,
  GUILD_LEADER: 76,
  SELL: 80,
  BUY: 81,
  INVENTORY: 82,
  ADD_FRIEND: 90,
  REMOVE_FRIEND: 91,
  FRIENDS: 92,
  BLOCK: 93,
  REPORT: 94,
  KICK: 95,
  MUTE: 99,
  CHAT: 100,
  TEAM_CHAT: 101,
  ROOM_CHAT: 102,
  SERVER_CHAT: 103,
  WEATHER: 110,
  WIND: 111,
  MOBILE_STATE: 112,
  TURN_ORDER: 113,
  TURN: 114,
  MATCH: 115,
  YOUR_TURN: 116,
  REWARD: 116,
  PENALTY: 117,
  NOTICE: 118,
  SHOT: 120,
  SKIP: 121,
  SWITCH_MOBILE: 122,
  HELLO: 123,
  TARGET: 124,
  DAMAGE: 125,
  PATH: 126,
  CRATER: 127,
  MAP: 128,
  MAPS: 129,
  POSITION: 130,
  SCORE: 131,
  ARSENAL: 132,
  DROP_IN: 133,
  LOADOUT: 134,
  USE_ITEM: 135,
  PICKUP: 136,
  EFFECT: 137,
  DEATH: 140,
  RESPAWN: 141,
  DROP: 142,
  LEFT: 145,
  RESULTS: 150,
  BAN: 160,
  UNBAN: 161,
  BANS: 162,
  DISCONNECT: 163,
  AUDIT: 164,
  REPORTS: 165,
  CLOSE_REPORT: 166,
  SHARED_ADDRESSES: 167,
  INVITATION_CODE: 168,
  OVERVIEW: 170,
  ONLINE: 171,
  ADMINISTER: 172,
  ANNOUNCEMENTS: 173,
  WITHDRAW_ANNOUNCEMENT: 174,
  INVITATION_CODES: 175,
  REVOKE_CODE: 176,
  ACCOUNTS: 177,
  PASSWORD_LINK: 178,
  GAMES: 180,
  GAME_SETTINGS: 181,
  GAME_INVITATION: 182,
  ACT: 183,
  VIEW: 184,
  SERVER_INFO: 200,
  WORLDS: 201,
  SEND_TICKET: 202,
  COLLECT_TICKET: 203,
  ROOMS: 210,
  ROOM_SETTINGS: 215,
  PLAYER_INFO: 220,
  LOCATION: 221,
  ROLE: 222,
  STATISTICS: 225,
  HISTORY: 226,
  LEADERBOARD: 227,
  RANK: 228,
  REPLAY: 229,
  WORN: 230,
  CATALOGUE: 235,
  MOBILE: 240,
  CLOSED: 254,
  LOGOUT: 255,
  LIST_TOURNAMENTS: 185,
  SHOW_TOURNAMENT: 186,
  ENTER_TOURNAMENT: 187,
  CHECK_IN: 188,
  WITHDRAW: 189,
  JOIN_PAIRING: 190,
  CREATE_TOURNAMENT: 191,
  START_TOURNAMENT: 192,
  SET_RESULT: 193,
  CANCEL_TOURNAMENT: 194,
});

export const Status = Object.freeze({
  DONE: 0,
  SERVER_FAULT: 1,
  BANNED: 2,
  FORBIDDEN: 3,
  NOT_FOUND: 4,
  BUSY: 5,
  FULL: 6,
  INVALID: 7,
  UNSUPPORTED_VERSION: 23,
});

export const Scope = Object.freeze({
  SERVER: "SERVER",
  CHANNEL: "CHANNEL",
  ROOM: "ROOM",
  TEAM: "TEAM",
});

export const CloseReason = Object.freeze({
  LOGOUT: "logout",
  IDLE: "idle",
  REPLACED: "replaced",
  KICKED: "kicked",
  SLOW: "slow",
  SHUTDOWN: "shutdown",
});

/** @type {Set<number>} The requests that get rows, and then a status. */
export const LISTS = new Set([
  Code.STANDING,
  Code.PAST_OVERVIEWS,
  Code.EXPORT_OWN_ACCOUNT,
  Code.ROOM_UPDATE,
  Code.MATCH_ACCOUNTS,
  Code.GUILD,
  Code.INVENTORY,
  Code.FRIENDS,
  Code.MAP,
  Code.MAPS,
  Code.ARSENAL,
  Code.BANS,
  Code.AUDIT,
  Code.REPORTS,
  Code.SHARED_ADDRESSES,
  Code.ONLINE,
  Code.ADMINISTER,
  Code.ANNOUNCEMENTS,
  Code.INVITATION_CODES,
  Code.ACCOUNTS,
  Code.GAMES,
  Code.WORLDS,
  Code.ROOMS,
  Code.STATISTICS,
  Code.HISTORY,
  Code.LEADERBOARD,
  Code.REPLAY,
  Code.CATALOGUE,
  Code.LIST_TOURNAMENTS,
  Code.SHOW_TOURNAMENT,
]);

/**
 * A row of the list of all accounts. One that has never logged in was last seen at 0.
 * @typedef {object} AccountInfo
 * @property {"AccountInfo"} event
 * @property {string} login
 * @property {string} role
 * @property {boolean} guest
 * @property {boolean} program
 * @property {boolean} onBoards
 * @property {number} level
 * @property {number} since
 * @property {number} lastSeen
 * @property {boolean} banned
 * @property {boolean} muted
 */

/**
 * An account, perhaps banned, has used an address, where it last came or went at this time.
 * @typedef {object} AddressUse
 * @property {"AddressUse"} event
 * @property {string} address
 * @property {string} login
 * @property {number} lastSeen
 * @property {boolean} banned
 */

/**
 * Whether new guests may log in. Registration is `open`, `invitation` or `closed`.
 * @typedef {object} Admission
 * @property {"Admission"} event
 * @property {boolean} guests
 * @property {string} registration
 */

/**
 * The only items that the room allows. Until one comes, all are allowed.
 * @typedef {object} AllowedItems
 * @property {"AllowedItems"} event
 * @property {string[]} items
 */

/**
 * An announcement that is shown once to each who logs in until it ends.
 * @typedef {object} Announcement
 * @property {"Announcement"} event
 * @property {number} number
 * @property {number} since
 * @property {number} until
 * @property {string} maker
 * @property {string} text
 */

/**
 * Something that a moderator, or the `#host`, did.
 * @typedef {object} AuditEntry
 * @property {"AuditEntry"} event
 * @property {number} time
 * @property {string} actor
 * @property {string} action
 * @property {string} target
 * @property {number} until
 * @property {string} detail
 */

/**
 * Lightning strikes straight down from the sky to (x, y).
 * @typedef {object} Bolt
 * @property {"Bolt"} event
 * @property {number} x
 * @property {number} y
 * @property {number} timeMs
 */

/**
 * A purchase, and the gold that is left. `seconds left` is 0 for good.
 * @typedef {object} Bought
 * @property {"Bought"} event
 * @property {string} item
 * @property {number} price
 * @property {number} gold
 * @property {number} secondsLeft
 */

/**
 * An account's totals.
 * @typedef {object} Career
 * @property {"Career"} event
 * @property {string} login
 * @property {number} level
 * @property {number} points
 * @property {number} pointsIntoLevel
 * @property {number} pointsToNext
 * @property {number} rating
 * @property {boolean} rated
 * @property {number} games
 * @property {number} wins
 * @property {number} desertions
 * @property {number} damage
 * @property {number} kills
 * @property {number} deaths
 * @property {number} shots
 * @property {number} hits
 */

/**
 * Text for the scope or the login that `recipient` names.
 * @typedef {object} Chat
 * @property {"Chat"} event
 * @property {string} recipient
 * @property {string} author
 * @property {string} text
 */

/**
 * The connection is over. The login is empty if there was none.
 * @typedef {object} Closed
 * @property {"Closed"} event
 * @property {string} login
 * @property {string} reason
 */

/**
 * Nobody has been found for a quick match, but a computer would play. You are still queued.
 * @typedef {object} ComputerOffer
 * @property {"ComputerOffer"} event
 * @property {string} strength
 */

/**
 * A row of the friend list or, with response ID 0, a change to it. Only a friend has a place.
 * @typedef {object} Contact
 * @property {"Contact"} event
 * @property {string} login
 * @property {string} relation
 * @property {string} place
 * @property {number} room
 * @property {string} world
 */

/**
 * Ground within the radius is gone, this long after the shot was fired.
 * @typedef {object} Crater
 * @property {"Crater"} event
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {number} timeMs
 */

/**
 * The sum of a shot's hits on each player in the match, hit or not.
 * @typedef {object} Damage
 * @property {"Damage"} event
 * @property {Hurt[]} players
 */

/**
 * A player has died or deserted, or is alive in a team that is out.
 * @typedef {object} Died
 * @property {"Died"} event
 * @property {string} login
 */

/**
 * Sudden death takes this much life from everyone alive.
 * @typedef {object} Drained
 * @property {"Drained"} event
 * @property {number} life
 */

/**
 * Someone in the room has put an item on or taken one off.
 * @typedef {object} Dressed
 * @property {"Dressed"} event
 * @property {string} login
 * @property {string} wornItems
 */

/**
 * An item falls to rest at (x, y): from the sky, or further if its number is known.
 * @typedef {object} Drop
 * @property {"Drop"} event
 * @property {string} item
 * @property {number} x
 * @property {number} y
 * @property {number} number
 */

/**
 * A dead player lives again, and comes down from the sky to (x, y).
 * @typedef {object} DroppedIn
 * @property {"DroppedIn"} event
 * @property {string} login
 * @property {number} x
 * @property {number} y
 */

/**
 * Part of an account's export. Joined and decoded from base64, the pieces are JSON.
 * @typedef {object} ExportPiece
 * @property {"ExportPiece"} event
 * @property {string} piece
 */

/**
 * A game that rooms can play.
 * @typedef {object} GameInfo
 * @property {"GameInfo"} event
 * @property {string} id
 * @property {string} title
 * @property {number} minSeats
 * @property {number} maxSeats
 * @property {boolean} rated
 * @property {boolean} computers
 * @property {number} tickMs
 * @property {boolean} open
 */

/**
 * Takes the place of `RoomInvitation`.
 * @typedef {object} GameInvitation
 * @property {"GameInvitation"} event
 * @property {string} inviter
 * @property {number} room
 * @property {string} roomName
 * @property {string} world
 * @property {string} game
 */

/**
 * Takes the place of `RoomSettings`. `options` is a JSON object of the owner's choices.
 * @typedef {object} GameSettings
 * @property {"GameSettings"} event
 * @property {string} game
 * @property {number} minSeats
 * @property {number} maxSeats
 * @property {string} options
 */

/**
 * News of your guild, even about you. The change is `joined`, `left`, `expelled` or `leads`.
 * @typedef {object} GuildChange
 * @property {"GuildChange"} event
 * @property {string} guild
 * @property {string} login
 * @property {string} change
 */

/**
 * A guild that you may join.
 * @typedef {object} GuildInvitation
 * @property {"GuildInvitation"} event
 * @property {string} guild
 * @property {string} inviter
 */

/**
 * A row of a guild's list. Only its members are told who is online.
 * @typedef {object} GuildMember
 * @property {"GuildMember"} event
 * @property {string} guild
 * @property {string} login
 * @property {boolean} leads
 * @property {number} level
 * @property {boolean} online
 */

/**
 * A mobile gains life.
 * @typedef {object} Healed
 * @property {"Healed"} event
 * @property {string} login
 * @property {number} life
 */

/**
 * One blast takes life from a mobile, wears its shield down, or adds to its delay.
 * @typedef {object} Hit
 * @property {"Hit"} event
 * @property {string} login
 * @property {number} damage
 * @property {number} absorbed
 * @property {number} delay
 * @property {number} timeMs
 */

/**
 * A secret that lets people register. The server cannot show it again.
 * @typedef {object} InvitationCode
 * @property {"InvitationCode"} event
 * @property {string} secret
 * @property {number} until
 */

/**
 * An invitation code that still works. Its ID can revoke it, and lets nobody in.
 * @typedef {object} InvitationCodeInfo
 * @property {"InvitationCodeInfo"} event
 * @property {string} id
 * @property {string} maker
 * @property {number} used
 * @property {number} uses
 * @property {number} until
 */

/**
 * An item that a player can carry, in `slots` of the `capacity` that each player has.
 * @typedef {object} ItemInfo
 * @property {"ItemInfo"} event
 * @property {string} item
 * @property {string} name
 * @property {string} description
 * @property {number} slots
 * @property {number} capacity
 * @property {number} delay
 * @property {number} amount
 */

/**
 * A player uses an item.
 * @typedef {object} ItemUsed
 * @property {"ItemUsed"} event
 * @property {string} login
 * @property {string} item
 */

/**
 * The owner puts someone out of the room for good. If it is you, you are in the lobby.
 * @typedef {object} Kicked
 * @property {"Kicked"} event
 * @property {string} login
 */

/**
 * A row of a leaderboard. Ranks count from 1, and equal scores share one.
 * @typedef {object} Leader
 * @property {"Leader"} event
 * @property {number} rank
 * @property {string} login
 * @property {number} level
 * @property {number} rating
 * @property {number} points
 * @property {number} wins
 * @property {number} games
 * @property {boolean} program
 */

/**
 * A member or spectator has left the room. If it names you, the room has closed.
 * @typedef {object} Left
 * @property {"Left"} event
 * @property {string} login
 */

/**
 * The items that a member of your team brings to a match. Until one comes, there are none.
 * @typedef {object} Loadout
 * @property {"Loadout"} event
 * @property {string} login
 * @property {string[]} items
 */

/**
 * A friend is `offline`, or in the `lobby`, a `room` or a `match`. Room 0 means none.
 * @typedef {object} Location
 * @property {"Location"} event
 * @property {string} login
 * @property {string} place
 * @property {number} room
 * @property {string} world
 */

/**
 * A map, with one side or two. The size is side A's, and the colour is `#rrggbb`.
 * @typedef {object} MapInfo
 * @property {"MapInfo"} event
 * @property {string} name
 * @property {string} title
 * @property {number} sides
 * @property {number} width
 * @property {number} height
 * @property {string} backgroundColor
 */

/**
 * A piece of a ground mask, without craters. Joined, they are base64 of zlib of the mask.
 * @typedef {object} MapRow
 * @property {"MapRow"} event
 * @property {number} width
 * @property {number} height
 * @property {string} data
 */

/**
 * An account that played in a match, by its present login.
 * @typedef {object} MatchAccount
 * @property {"MatchAccount"} event
 * @property {string} login
 * @property {string} team
 */

/**
 * A match begins, or is described anew. The hash names the ground, so that you can cache it.
 * @typedef {object} MatchStarted
 * @property {"MatchStarted"} event
 * @property {string} matchId
 * @property {string} maskHash
 */

/**
 * A mobile, whose body has this radius. `wind percent` is how much wind moves its shots.
 * @typedef {object} MobileInfo
 * @property {"MobileInfo"} event
 * @property {string} mobile
 * @property {string} description
 * @property {number} life
 * @property {number} walk
 * @property {number} climb
 * @property {number} minAngle
 * @property {number} maxAngle
 * @property {number} windPercent
 * @property {number} radius
 */

/**
 * An account's totals with one mobile.
 * @typedef {object} MobileRecord
 * @property {"MobileRecord"} event
 * @property {string} mobile
 * @property {number} games
 * @property {number} wins
 * @property {number} desertions
 * @property {number} damage
 * @property {number} kills
 * @property {number} deaths
 * @property {number} shots
 * @property {number} hits
 */

/**
 * All about a player's mobile but its position and life, sent whenever a field changes.
 * @typedef {object} MobileState
 * @property {"MobileState"} event
 * @property {string} login
 * @property {string} mobile
 * @property {number} maxLife
 * @property {number} minAngle
 * @property {number} maxAngle
 * @property {number} superWait
 * @property {number} walkLeft
 * @property {number} shield
 * @property {string} reserve
 * @property {number} reserveLife
 * @property {boolean} canSwitch
 * @property {string} itemInUse
 * @property {string[]} items
 */

/**
 * A sentence to show. `seconds` is what is left of a ban or mute that ends, or else 0.
 * @typedef {object} Notice
 * @property {"Notice"} event
 * @property {string} kind
 * @property {string} text
 * @property {number} seconds
 */

/**
 * A row of the catalogue. A price of 0 means that the item is not sold for that period.
 * @typedef {object} Offer
 * @property {"Offer"} event
 * @property {string} item
 * @property {string} name
 * @property {string} slot
 * @property {string} description
 * @property {number} day
 * @property {number} week
 * @property {number} month
 * @property {number} year
 * @property {number} forever
 * @property {ItemEffect[]} effects
 */

/**
 * Someone who is logged in. The room is 0 outside one, and another admin's address is empty.
 * @typedef {object} OnlinePlayer
 * @property {"OnlinePlayer"} event
 * @property {string} login
 * @property {string} role
 * @property {boolean} guest
 * @property {string} place
 * @property {number} room
 * @property {string} carrier
 * @property {string} address
 */

/**
 * The item in each slot, or nothing, and what they do together in battle.
 * @typedef {object} Outfit
 * @property {"Outfit"} event
 * @property {string} head
 * @property {string} body
 * @property {string} glasses
 * @property {string} flag
 * @property {ItemEffect[]} effects
 */

/**
 * The server now. Datagrams count from its start; the round trip is a recent one, or 0.
 * @typedef {object} Overview
 * @property {"Overview"} event
 * @property {number} players
 * @property {number} connections
 * @property {number} rooms
 * @property {number} matches
 * @property {number} queued
 * @property {number} datagramsIn
 * @property {number} datagramsOut
 * @property {number} roundTripMs
 * @property {boolean} draining
 */

/**
 * You are a `player`, `moderator` or `admin`. It comes on a change, and at a staff login.
 * @typedef {object} OwnRole
 * @property {"OwnRole"} event
 * @property {string} role
 */

/**
 * An item that you own. `seconds left` is 0 for good, and a withdrawn item has no slot.
 * @typedef {object} Owned
 * @property {"Owned"} event
 * @property {string} item
 * @property {string} name
 * @property {string} slot
 * @property {boolean} worn
 * @property {number} secondsLeft
 * @property {number} sellsFor
 */

/**
 * The room's owner.
 * @typedef {object} Owner
 * @property {"Owner"} event
 * @property {string} login
 */

/**
 * How many pages the room list has, which is at least 1.
 * @typedef {object} PageCount
 * @property {"PageCount"} event
 * @property {number} count
 */

/**
 * A secret for `UsePasswordLink`. The server cannot show it again.
 * @typedef {object} PasswordLink
 * @property {"PasswordLink"} event
 * @property {string} login
 * @property {string} secret
 * @property {number} until
 */

/**
 * A row of an account's history. Gold, points and rating are what it gained or lost.
 * @typedef {object} PastMatch
 * @property {"PastMatch"} event
 * @property {string} matchId
 * @property {number} finishedAt
 * @property {string} map
 * @property {string} roomType
 * @property {string} team
 * @property {string} mobile
 * @property {boolean} won
 * @property {boolean} deserted
 * @property {number} damage
 * @property {number} kills
 * @property {number} gold
 * @property {number} points
 * @property {number} rating
 * @property {number} paidPercent
 * @property {boolean} rated
 * @property {PastPlayer[]} players
 */

/**
 * Some of what an `Overview` would have said a moment ago.
 * @typedef {object} PastOverview
 * @property {"PastOverview"} event
 * @property {number} secondsAgo
 * @property {number} players
 * @property {number} datagramsIn
 * @property {number} datagramsOut
 * @property {number} roundTripMs
 */

/**
 * A projectile's positions, as x, y, x, y…, one a step, which may lie outside the map.
 * @typedef {object} Path
 * @property {"Path"} event
 * @property {number} projectile
 * @property {number} startMs
 * @property {number} stepMs
 * @property {number[]} coordinates
 */

/**
 * Gold and points that the match's result will take away, written without a sign.
 * @typedef {object} Penalty
 * @property {"Penalty"} event
 * @property {string} login
 * @property {string} name
 * @property {number} gold
 * @property {number} points
 */

/**
 * A dropped item is gone: to this player, or off the map if the login is empty.
 * @typedef {object} Pickup
 * @property {"Pickup"} event
 * @property {string} login
 * @property {string} item
 * @property {number} number
 */

/**
 * An account's figures. The worn items are IDs in the order of the slots, with commas.
 * @typedef {object} PlayerInfo
 * @property {"PlayerInfo"} event
 * @property {string} login
 * @property {number} level
 * @property {string} guild
 * @property {number} points
 * @property {number} gold
 * @property {number} wins
 * @property {number} games
 * @property {string} wornItems
 * @property {boolean} program
 */

/**
 * Where a player's mobile now stands, and its life.
 * @typedef {object} Position
 * @property {"Position"} event
 * @property {string} login
 * @property {number} x
 * @property {number} y
 * @property {number} life
 */

/**
 * A player in a team is away, or is back. One who is `gone` no longer holds up a start.
 * @typedef {object} Presence
 * @property {"Presence"} event
 * @property {string} login
 * @property {boolean} connected
 * @property {boolean} gone
 */

/**
 * Someone in the room has an account that is marked as a program's. It holds until `Left`.
 * @typedef {object} Program
 * @property {"Program"} event
 * @property {string} login
 */

/**
 * What flies along the paths that follow: a weapon's projectile, or a `beacon`.
 * @typedef {object} Projectile
 * @property {"Projectile"} event
 * @property {number} projectile
 * @property {string} kind
 * @property {string} ending
 * @property {number} endMs
 */

/**
 * An account's rank (0 if it has none) and page, on a board of so many players and pages.
 * @typedef {object} Rank
 * @property {"Rank"} event
 * @property {string} login
 * @property {string} board
 * @property {number} rank
 * @property {number} score
 * @property {number} page
 * @property {number} players
 * @property {number} pages
 */

/**
 * Whether the room's matches may change ratings. Until one comes, they may.
 * @typedef {object} Rated
 * @property {"Rated"} event
 * @property {boolean} rated
 */

/**
 * A player has taken a new name. A friend who is also in their guild hears twice.
 * @typedef {object} Renamed
 * @property {"Renamed"} event
 * @property {string} oldLogin
 * @property {string} login
 */

/**
 * A piece of a replay. Joined, the pieces are base64 of `size` bytes.
 * @typedef {object} ReplayRow
 * @property {"ReplayRow"} event
 * @property {number} size
 * @property {string} data
 */

/**
 * One player's complaint about another. The reporter is `#deleted` if that account is gone.
 * @typedef {object} ReportInfo
 * @property {"ReportInfo"} event
 * @property {number} number
 * @property {number} time
 * @property {string} reporter
 * @property {string} login
 * @property {boolean} open
 * @property {string} reason
 */

/**
 * Something that a reported player said. The scope is the chat's recipient, or `whisper`.
 * @typedef {object} ReportLine
 * @property {"ReportLine"} event
 * @property {number} time
 * @property {string} scope
 * @property {string} text
 */

/**
 * A dead player drops in at x as the last of this many turns begins, or with 0 not at all.
 * @typedef {object} Respawn
 * @property {"Respawn"} event
 * @property {string} login
 * @property {number} x
 * @property {number} turns
 */

/**
 * The match is over and its result is saved. It is empty if a fault ended the match.
 * @typedef {object} Results
 * @property {"Results"} event
 * @property {PlayerResult[]} players
 */

/**
 * Gold and points that the match's result will add.
 * @typedef {object} Reward
 * @property {"Reward"} event
 * @property {string} login
 * @property {string} name
 * @property {number} gold
 * @property {number} points
 */

/**
 * Text for the room, from the sender. The recipient is `ROOM`.
 * @typedef {object} RoomChat
 * @property {"RoomChat"} event
 * @property {string} sender
 * @property {string} text
 */

/**
 * A room on the watched page has closed, or moved to the page before.
 * @typedef {object} RoomGone
 * @property {"RoomGone"} event
 * @property {number} number
 */

/**
 * A row of the room list or, with response ID 0, the room that you are now in.
 * @typedef {object} RoomInfo
 * @property {"RoomInfo"} event
 * @property {number} number
 * @property {string} name
 * @property {boolean} hasPassword
 * @property {string} status
 * @property {string} type
 * @property {string} map
 * @property {number} players
 * @property {number} seats
 * @property {number} spectators
 * @property {string} game
 * @property {boolean} unrated
 */

/**
 * Someone asks you into a room, which then needs no password. Log in to its world first.
 * @typedef {object} RoomInvitation
 * @property {"RoomInvitation"} event
 * @property {string} inviter
 * @property {number} room
 * @property {string} roomName
 * @property {string} world
 */

/**
 * A room is new on the watched page, or has changed.
 * @typedef {object} RoomListed
 * @property {"RoomListed"} event
 * @property {number} number
 * @property {string} name
 * @property {boolean} hasPassword
 * @property {string} status
 * @property {string} type
 * @property {string} map
 * @property {number} players
 * @property {number} seats
 * @property {number} spectators
 * @property {string} game
 * @property {boolean} unrated
 */

/**
 * How the room's matches are played.
 * @typedef {object} RoomSettings
 * @property {"RoomSettings"} event
 * @property {string} type
 * @property {string} map
 * @property {string} side
 * @property {number} teams
 * @property {number} teamSize
 * @property {number} suddenDeathTurn
 * @property {string} suddenDeath
 */

/**
 * A ban or mute in force, on an `account` or an `address`. `until` is 0 if it never ends.
 * @typedef {object} SanctionInfo
 * @property {"SanctionInfo"} event
 * @property {string} measure
 * @property {string} kind
 * @property {string} target
 * @property {number} since
 * @property {number} until
 * @property {string} reason
 */

/**
 * In `multi` a team is out at the goal of 0 `lives`; in `points` it wins at the goal.
 * @typedef {object} Score
 * @property {"Score"} event
 * @property {string} unit
 * @property {number} goal
 * @property {TeamScore[]} teams
 */

/**
 * A member, new or changed. Only a computer has a strength, or a space in its name.
 * @typedef {object} Seat
 * @property {"Seat"} event
 * @property {string} login
 * @property {string} team
 * @property {boolean} ready
 * @property {string} mobile
 * @property {string} secondMobile
 * @property {string} strength
 */

/**
 * Text for everyone on the server, from the sender. The recipient is `SERVER`.
 * @typedef {object} ServerChat
 * @property {"ServerChat"} event
 * @property {string} sender
 * @property {string} text
 */

/**
 * The answer to a hello. Load is in percent; versions are separated by commas.
 * @typedef {object} ServerInfo
 * @property {"ServerInfo"} event
 * @property {string} name
 * @property {number} minLevel
 * @property {number} maxLevel
 * @property {number} load
 * @property {string} versions
 */

/**
 * The sender fires.
 * @typedef {object} Shot
 * @property {"Shot"} event
 * @property {string} sender
 * @property {number} power
 * @property {number} angle
 * @property {number} weapon
 */

/**
 * The sender's turn ends without a shot, by choice or because time ran out.
 * @typedef {object} Skipped
 * @property {"Skipped"} event
 * @property {string} sender
 */

/**
 * A sale, and the gold that you have now.
 * @typedef {object} Sold
 * @property {"Sold"} event
 * @property {string} item
 * @property {number} price
 * @property {number} gold
 */

/**
 * Someone watches the room.
 * @typedef {object} Spectator
 * @property {"Spectator"} event
 * @property {string} login
 */

/**
 * Sudden death has begun.
 * @typedef {object} SuddenDeath
 * @property {"SuddenDeath"} event
 * @property {string} kind
 */

/**
 * A player's reserve takes the field, by choice or by need. A `Position` has its life.
 * @typedef {object} Switched
 * @property {"Switched"} event
 * @property {string} login
 * @property {string} mobile
 */

/**
 * A target bursts, and its value goes to this player's team.
 * @typedef {object} TargetHit
 * @property {"TargetHit"} event
 * @property {number} number
 * @property {string} login
 * @property {number} value
 * @property {number} timeMs
 */

/**
 * An account, or an address, which has no role. `subject` says whether you may act on it.
 * @typedef {object} TargetInfo
 * @property {"TargetInfo"} event
 * @property {string} target
 * @property {string} role
 * @property {boolean} guest
 * @property {boolean} subject
 * @property {boolean} online
 */

/**
 * Every target that there now is. Each is a disc, given by its centre.
 * @typedef {object} Targets
 * @property {"Targets"} event
 * @property {Target[]} targets
 */

/**
 * Text for your team, from the sender. The recipient is `TEAM`.
 * @typedef {object} TeamChat
 * @property {"TeamChat"} event
 * @property {string} sender
 * @property {string} text
 */

/**
 * A mobile vanishes and appears at (x, y). The time is 0 outside a shot.
 * @typedef {object} Teleported
 * @property {"Teleported"} event
 * @property {string} login
 * @property {number} x
 * @property {number} y
 * @property {number} timeMs
 */

/**
 * An entrant, who replaces any with the same seed. Seeds can change until the start.
 * @typedef {object} TournamentEntrant
 * @property {"TournamentEntrant"} event
 * @property {number} seed
 * @property {string} login
 * @property {number} rating
 * @property {boolean} checkedIn
 * @property {boolean} removed
 * @property {number} place
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} points
 */

/**
 * A tournament. The stage is `open`, `running`, `finished` or `cancelled`.
 * @typedef {object} TournamentInfo
 * @property {"TournamentInfo"} event
 * @property {number} number
 * @property {string} name
 * @property {string} game
 * @property {string} format
 * @property {string} stage
 * @property {number} entrants
 * @property {number} noShowSeconds
 * @property {string} winner
 * @property {string} options
 */

/**
 * Two entrants who meet, by seed. A seed of 0 is nobody, and -1 is not known yet.
 * @typedef {object} TournamentPairing
 * @property {"TournamentPairing"} event
 * @property {number} number
 * @property {number} round
 * @property {number} first
 * @property {number} second
 * @property {string} state
 * @property {number} winner
 * @property {string} decidedBy
 * @property {number} draws
 * @property {number} until
 * @property {string} world
 * @property {number} room
 * @property {string} matchId
 */

/**
 * Ends the description of a pairing's room. Its match starts when both players are ready.
 * @typedef {object} TournamentRoom
 * @property {"TournamentRoom"} event
 * @property {number} tournament
 * @property {number} pairing
 */

/**
 * What to ask with next, and the server's Unix time. Only a referee is told the key.
 * @typedef {object} TournamentVersion
 * @property {"TournamentVersion"} event
 * @property {number} version
 * @property {number} time
 * @property {string} key
 */

/**
 * A player's turn begins. Turns count from 1, and `seconds` is the time left.
 * @typedef {object} Turn
 * @property {"Turn"} event
 * @property {string} login
 * @property {number} number
 * @property {number} seconds
 */

/**
 * The living, from the player whose turn it is. Delays count from theirs, even below 0.
 * @typedef {object} TurnOrder
 * @property {"TurnOrder"} event
 * @property {Due[]} players
 */

/**
 * One of the `count` pieces of a JSON object. Join the pieces' `data` in order of `index`.
 * @typedef {object} View
 * @property {"View"} event
 * @property {string} part
 * @property {number} number
 * @property {number} index
 * @property {number} count
 * @property {string} data
 */

/**
 * The way that a mobile took to the `Position` just sent, as x, y, x, y…
 * @typedef {object} Walked
 * @property {"Walked"} event
 * @property {string} login
 * @property {number} stepMs
 * @property {number[]} coordinates
 */

/**
 * A weapon, by its number in `Shoot`. `damage` is what a shot does if all of it hits.
 * @typedef {object} WeaponInfo
 * @property {"WeaponInfo"} event
 * @property {string} mobile
 * @property {number} weapon
 * @property {string} name
 * @property {string} description
 * @property {string} projectile
 * @property {number} projectiles
 * @property {number} damage
 * @property {number} blastRadius
 * @property {number} craterRadius
 * @property {number} delay
 */

/**
 * Every `hurricane`, `thunder`, `mirror` or `force` column now, with both edges inside it.
 * @typedef {object} Weather
 * @property {"Weather"} event
 * @property {Column[]} columns
 */

/**
 * The `Chat` that comes next was whispered at this time, while you were offline.
 * @typedef {object} WhisperWaited
 * @property {"WhisperWaited"} event
 * @property {number} time
 */

/**
 * The wind blows towards `angle`, from 0 to 359: 0 is right, 90 up.
 * @typedef {object} Wind
 * @property {"Wind"} event
 * @property {number} power
 * @property {number} angle
 */

/**
 * A row of the world list. An empty host is the one asked, and a port of 0 is not offered.
 * @typedef {object} World
 * @property {"World"} event
 * @property {string} name
 * @property {number} minLevel
 * @property {number} maxLevel
 * @property {number} load
 * @property {number} players
 * @property {string} host
 * @property {number} port
 * @property {number} tlsPort
 * @property {string} url
 */

/**
 * It is your turn. The shot or skip must answer this message's ID.
 * @typedef {object} YourTurn
 * @property {"YourTurn"} event
 */

/**
 * The life that one player lost to a shot.
 * @typedef {object} Hurt
 * @property {string} login
 * @property {number} damage
 */

/**
 * One thing that an item changes in battle. More is better.
 * @typedef {object} ItemEffect
 * @property {string} effect
 * @property {number} amount
 */

/**
 * Someone who played in a past match.
 * @typedef {object} PastPlayer
 * @property {string} login
 * @property {string} team
 * @property {boolean} won
 * @property {number} damage
 * @property {boolean} computer
 */

/**
 * One player's outcome. Gold and points are changes to the account.
 * @typedef {object} PlayerResult
 * @property {string} login
 * @property {string} team
 * @property {boolean} won
 * @property {number} damage
 * @property {number} gold
 * @property {number} points
 */

/**
 * A team's lives or points.
 * @typedef {object} TeamScore
 * @property {string} team
 * @property {number} amount
 */

/**
 * A disc to shoot at in a `points` match, given by its centre.
 * @typedef {object} Target
 * @property {number} number
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {number} value
 */

/**
 * A living player's delay, counted from that of the player whose turn it is.
 * @typedef {object} Due
 * @property {string} login
 * @property {number} delay
 */

/**
 * Weather from the top of the sky to the bottom of the map.
 * @typedef {object} Column
 * @property {string} kind
 * @property {number} left
 * @property {number} right
 */

/**
 * @typedef {(
 *   | AccountInfo
 *   | AddressUse
 *   | Admission
 *   | AllowedItems
 *   | Announcement
 *   | AuditEntry
 *   | Bolt
 *   | Bought
 *   | Career
 *   | Chat
 *   | Closed
 *   | ComputerOffer
 *   | Contact
 *   | Crater
 *   | Damage
 *   | Died
 *   | Drained
 *   | Dressed
 *   | Drop
 *   | DroppedIn
 *   | ExportPiece
 *   | GameInfo
 *   | GameInvitation
 *   | GameSettings
 *   | GuildChange
 *   | GuildInvitation
 *   | GuildMember
 *   | Healed
 *   | Hit
 *   | InvitationCode
 *   | InvitationCodeInfo
 *   | ItemInfo
 *   | ItemUsed
 *   | Kicked
 *   | Leader
 *   | Left
 *   | Loadout
 *   | Location
 *   | MapInfo
 *   | MapRow
 *   | MatchAccount
 *   | MatchStarted
 *   | MobileInfo
 *   | MobileRecord
 *   | MobileState
 *   | Notice
 *   | Offer
 *   | OnlinePlayer
 *   | Outfit
 *   | Overview
 *   | OwnRole
 *   | Owned
 *   | Owner
 *   | PageCount
 *   | PasswordLink
 *   | PastMatch
 *   | PastOverview
 *   | Path
 *   | Penalty
 *   | Pickup
 *   | PlayerInfo
 *   | Position
 *   | Presence
 *   | Program
 *   | Projectile
 *   | Rank
 *   | Rated
 *   | Renamed
 *   | ReplayRow
 *   | ReportInfo
 *   | ReportLine
 *   | Respawn
 *   | Results
 *   | Reward
 *   | RoomChat
 *   | RoomGone
 *   | RoomInfo
 *   | RoomInvitation
 *   | RoomListed
 *   | RoomSettings
 *   | SanctionInfo
 *   | Score
 *   | Seat
 *   | ServerChat
 *   | ServerInfo
 *   | Shot
 *   | Skipped
 *   | Sold
 *   | Spectator
 *   | SuddenDeath
 *   | Switched
 *   | TargetHit
 *   | TargetInfo
 *   | Targets
 *   | TeamChat
 *   | Teleported
 *   | TournamentEntrant
 *   | TournamentInfo
 *   | TournamentPairing
 *   | TournamentRoom
 *   | TournamentVersion
 *   | Turn
 *   | TurnOrder
 *   | View
 *   | Walked
 *   | WeaponInfo
 *   | Weather
 *   | WhisperWaited
 *   | Wind
 *   | World
 *   | YourTurn
 * )} ServerEvent
 */

/**
 * By code, or by code and fixed first field: name, header fields, content.
 * @type {Record<string, [string, ('sender' | 'recipient')[], Shape]>}
 */
export const LAYOUTS = {
  "177": ["AccountInfo", [], {"login": "string", "role": "string", "guest": "boolean", "program": "boolean", "onBoards": "boolean", "level": "number", "since": "number", "lastSeen": "number", "banned": "boolean", "muted": "boolean"}],
  "167": ["AddressUse", [], {"address": "string", "login": "string", "lastSeen": "number", "banned": "boolean"}],
  "222 admission": ["Admission", [], {"guests": "boolean", "registration": "string"}],
  "60": ["AllowedItems", [], {"items": ["string"]}],
  "173": ["Announcement", [], {"number": "number", "since": "number", "until": "number", "maker": "string", "text": "string"}],
  "164": ["AuditEntry", [], {"time": "number", "actor": "string", "action": "string", "target": "string", "until": "number", "detail": "string"}],
  "137 bolt": ["Bolt", [], {"x": "number", "y": "number", "timeMs": "number"}],
  "81": ["Bought", [], {"item": "string", "price": "number", "gold": "number", "secondsLeft": "number"}],
  "225 career": ["Career", [], {"login": "string", "level": "number", "points": "number", "pointsIntoLevel": "number", "pointsToNext": "number", "rating": "number", "rated": "boolean", "games": "number", "wins": "number", "desertions": "number", "damage": "number", "kills": "number", "deaths": "number", "shots": "number", "hits": "number"}],
  "100": ["Chat", ["recipient"], {"author": "string", "text": "string"}],
  "254": ["Closed", [], {"login": "string", "reason": "string"}],
  "55": ["ComputerOffer", [], {"strength": "string"}],
  "92": ["Contact", [], {"login": "string", "relation": "string", "place": "string", "room": "number", "world": "string"}],
  "127": ["Crater", [], {"x": "number", "y": "number", "radius": "number", "timeMs": "number"}],
  "125": ["Damage", [], {"players": [{"login": "string", "damage": "number"}]}],
  "140": ["Died", [], {"login": "string"}],
  "137 drain": ["Drained", [], {"life": "number"}],
  "62": ["Dressed", [], {"login": "string", "wornItems": "string"}],
  "142": ["Drop", [], {"item": "string", "x": "number", "y": "number", "number": "number"}],
  "133": ["DroppedIn", [], {"login": "string", "x": "number", "y": "number"}],
  "172": ["ExportPiece", [], {"piece": "string"}],
  "180": ["GameInfo", [], {"id": "string", "title": "string", "minSeats": "number", "maxSeats": "number", "rated": "boolean", "computers": "boolean", "tickMs": "number", "open": "boolean"}],
  "182": ["GameInvitation", [], {"inviter": "string", "room": "number", "roomName": "string", "world": "string", "game": "string"}],
  "181": ["GameSettings", [], {"game": "string", "minSeats": "number", "maxSeats": "number", "options": "string"}],
  "72": ["GuildChange", [], {"guild": "string", "login": "string", "change": "string"}],
  "71": ["GuildInvitation", [], {"guild": "string", "inviter": "string"}],
  "74": ["GuildMember", [], {"guild": "string", "login": "string", "leads": "boolean", "level": "number", "online": "boolean"}],
  "137 heal": ["Healed", [], {"login": "string", "life": "number"}],
  "137 hit": ["Hit", [], {"login": "string", "damage": "number", "absorbed": "number", "delay": "number", "timeMs": "number"}],
  "168": ["InvitationCode", [], {"secret": "string", "until": "number"}],
  "175": ["InvitationCodeInfo", [], {"id": "string", "maker": "string", "used": "number", "uses": "number", "until": "number"}],
  "132 item": ["ItemInfo", [], {"item": "string", "name": "string", "description": "string", "slots": "number", "capacity": "number", "delay": "number", "amount": "number"}],
  "135": ["ItemUsed", [], {"login": "string", "item": "string"}],
  "95": ["Kicked", [], {"login": "string"}],
  "227": ["Leader", [], {"rank": "number", "login": "string", "level": "number", "rating": "number", "points": "number", "wins": "number", "games": "number", "program": "boolean"}],
  "145": ["Left", [], {"login": "string"}],
  "134": ["Loadout", [], {"login": "string", "items": ["string"]}],
  "221": ["Location", [], {"login": "string", "place": "string", "room": "number", "world": "string"}],
  "129": ["MapInfo", [], {"name": "string", "title": "string", "sides": "number", "width": "number", "height": "number", "backgroundColor": "string"}],
  "128": ["MapRow", [], {"width": "number", "height": "number", "data": "string"}],
  "63": ["MatchAccount", [], {"login": "string", "team": "string"}],
  "115 start": ["MatchStarted", [], {"matchId": "string", "maskHash": "string"}],
  "132 mobile": ["MobileInfo", [], {"mobile": "string", "description": "string", "life": "number", "walk": "number", "climb": "number", "minAngle": "number", "maxAngle": "number", "windPercent": "number", "radius": "number"}],
  "225 mobile": ["MobileRecord", [], {"mobile": "string", "games": "number", "wins": "number", "desertions": "number", "damage": "number", "kills": "number", "deaths": "number", "shots": "number", "hits": "number"}],
  "112": ["MobileState", [], {"login": "string", "mobile": "string", "maxLife": "number", "minAngle": "number", "maxAngle": "number", "superWait": "number", "walkLeft": "number", "shield": "number", "reserve": "string", "reserveLife": "number", "canSwitch": "boolean", "itemInUse": "string", "items": ["string"]}],
  "118": ["Notice", [], {"kind": "string", "text": "string", "seconds": "number"}],
  "235": ["Offer", [], {"item": "string", "name": "string", "slot": "string", "description": "string", "day": "number", "week": "number", "month": "number", "year": "number", "forever": "number", "effects": [{"effect": "string", "amount": "number"}]}],
  "171": ["OnlinePlayer", [], {"login": "string", "role": "string", "guest": "boolean", "place": "string", "room": "number", "carrier": "string", "address": "string"}],
  "230": ["Outfit", [], {"head": "string", "body": "string", "glasses": "string", "flag": "string", "effects": [{"effect": "string", "amount": "number"}]}],
  "170": ["Overview", [], {"players": "number", "connections": "number", "rooms": "number", "matches": "number", "queued": "number", "datagramsIn": "number", "datagramsOut": "number", "roundTripMs": "number", "draining": "boolean"}],
  "222 role": ["OwnRole", [], {"role": "string"}],
  "82": ["Owned", [], {"item": "string", "name": "string", "slot": "string", "worn": "boolean", "secondsLeft": "number", "sellsFor": "number"}],
  "59": ["Owner", [], {"login": "string"}],
  "52 pages": ["PageCount", [], {"count": "number"}],
  "178": ["PasswordLink", [], {"login": "string", "secret": "string", "until": "number"}],
  "226": ["PastMatch", [], {"matchId": "string", "finishedAt": "number", "map": "string", "roomType": "string", "team": "string", "mobile": "string", "won": "boolean", "deserted": "boolean", "damage": "number", "kills": "number", "gold": "number", "points": "number", "rating": "number", "paidPercent": "number", "rated": "boolean", "players": [{"login": "string", "team": "string", "won": "boolean", "damage": "number", "computer": "boolean"}]}],
  "27": ["PastOverview", [], {"secondsAgo": "number", "players": "number", "datagramsIn": "number", "datagramsOut": "number", "roundTripMs": "number"}],
  "126": ["Path", [], {"projectile": "number", "startMs": "number", "stepMs": "number", "coordinates": ["number"]}],
  "117": ["Penalty", [], {"login": "string", "name": "string", "gold": "number", "points": "number"}],
  "136": ["Pickup", [], {"login": "string", "item": "string", "number": "number"}],
  "220": ["PlayerInfo", [], {"login": "string", "level": "number", "guild": "string", "points": "number", "gold": "number", "wins": "number", "games": "number", "wornItems": "string", "program": "boolean"}],
  "130": ["Position", [], {"login": "string", "x": "number", "y": "number", "life": "number"}],
  "57": ["Presence", [], {"login": "string", "connected": "boolean", "gone": "boolean"}],
  "66": ["Program", [], {"login": "string"}],
  "137 projectile": ["Projectile", [], {"projectile": "number", "kind": "string", "ending": "string", "endMs": "number"}],
  "228": ["Rank", [], {"login": "string", "board": "string", "rank": "number", "score": "number", "page": "number", "players": "number", "pages": "number"}],
  "65": ["Rated", [], {"rated": "boolean"}],
  "21": ["Renamed", [], {"oldLogin": "string", "login": "string"}],
  "229": ["ReplayRow", [], {"size": "number", "data": "string"}],
  "165 report": ["ReportInfo", [], {"number": "number", "time": "number", "reporter": "string", "login": "string", "open": "boolean", "reason": "string"}],
  "165 line": ["ReportLine", [], {"time": "number", "scope": "string", "text": "string"}],
  "141": ["Respawn", [], {"login": "string", "x": "number", "turns": "number"}],
  "150": ["Results", [], {"players": [{"login": "string", "team": "string", "won": "boolean", "damage": "number", "gold": "number", "points": "number"}]}],
  "116": ["Reward", [], {"login": "string", "name": "string", "gold": "number", "points": "number"}],
  "102": ["RoomChat", ["sender"], {"text": "string"}],
  "52 gone": ["RoomGone", [], {"number": "number"}],
  "210": ["RoomInfo", [], {"number": "number", "name": "string", "hasPassword": "boolean", "status": "string", "type": "string", "map": "string", "players": "number", "seats": "number", "spectators": "number", "game": "string", "unrated": "boolean"}],
  "56": ["RoomInvitation", [], {"inviter": "string", "room": "number", "roomName": "string", "world": "string"}],
  "52 room": ["RoomListed", [], {"number": "number", "name": "string", "hasPassword": "boolean", "status": "string", "type": "string", "map": "string", "players": "number", "seats": "number", "spectators": "number", "game": "string", "unrated": "boolean"}],
  "215": ["RoomSettings", [], {"type": "string", "map": "string", "side": "string", "teams": "number", "teamSize": "number", "suddenDeathTurn": "number", "suddenDeath": "string"}],
  "162": ["SanctionInfo", [], {"measure": "string", "kind": "string", "target": "string", "since": "number", "until": "number", "reason": "string"}],
  "131": ["Score", [], {"unit": "string", "goal": "number", "teams": [{"team": "string", "amount": "number"}]}],
  "58": ["Seat", [], {"login": "string", "team": "string", "ready": "boolean", "mobile": "string", "secondMobile": "string", "strength": "string"}],
  "103": ["ServerChat", ["sender"], {"text": "string"}],
  "200": ["ServerInfo", [], {"name": "string", "minLevel": "number", "maxLevel": "number", "load": "number", "versions": "string"}],
  "120": ["Shot", ["sender"], {"power": "number", "angle": "number", "weapon": "number"}],
  "121": ["Skipped", ["sender"], {}],
  "80": ["Sold", [], {"item": "string", "price": "number", "gold": "number"}],
  "54": ["Spectator", [], {"login": "string"}],
  "115 sudden death": ["SuddenDeath", [], {"kind": "string"}],
  "122": ["Switched", [], {"login": "string", "mobile": "string"}],
  "137 target": ["TargetHit", [], {"number": "number", "login": "string", "value": "number", "timeMs": "number"}],
  "26": ["TargetInfo", [], {"target": "string", "role": "string", "guest": "boolean", "subject": "boolean", "online": "boolean"}],
  "124": ["Targets", [], {"targets": [{"number": "number", "x": "number", "y": "number", "radius": "number", "value": "number"}]}],
  "101": ["TeamChat", ["sender"], {"text": "string"}],
  "137 teleport": ["Teleported", [], {"login": "string", "x": "number", "y": "number", "timeMs": "number"}],
  "187": ["TournamentEntrant", [], {"seed": "number", "login": "string", "rating": "number", "checkedIn": "boolean", "removed": "boolean", "place": "number", "wins": "number", "draws": "number", "losses": "number", "points": "number"}],
  "185": ["TournamentInfo", [], {"number": "number", "name": "string", "game": "string", "format": "string", "stage": "string", "entrants": "number", "noShowSeconds": "number", "winner": "string", "options": "string"}],
  "188": ["TournamentPairing", [], {"number": "number", "round": "number", "first": "number", "second": "number", "state": "string", "winner": "number", "decidedBy": "string", "draws": "number", "until": "number", "world": "string", "room": "number", "matchId": "string"}],
  "190": ["TournamentRoom", [], {"tournament": "number", "pairing": "number"}],
  "186": ["TournamentVersion", [], {"version": "number", "time": "number", "key": "string"}],
  "114": ["Turn", [], {"login": "string", "number": "number", "seconds": "number"}],
  "113": ["TurnOrder", [], {"players": [{"login": "string", "delay": "number"}]}],
  "184": ["View", [], {"part": "string", "number": "number", "index": "number", "count": "number", "data": "string"}],
  "137 walk": ["Walked", [], {"login": "string", "stepMs": "number", "coordinates": ["number"]}],
  "132 weapon": ["WeaponInfo", [], {"mobile": "string", "weapon": "number", "name": "string", "description": "string", "projectile": "string", "projectiles": "number", "damage": "number", "blastRadius": "number", "craterRadius": "number", "delay": "number"}],
  "110": ["Weather", [], {"columns": [{"kind": "string", "left": "number", "right": "number"}]}],
  "35": ["WhisperWaited", [], {"time": "number"}],
  "111": ["Wind", [], {"power": "number", "angle": "number"}],
  "201": ["World", [], {"name": "string", "minLevel": "number", "maxLevel": "number", "load": "number", "players": "number", "host": "string", "port": "number", "tlsPort": "number", "url": "string"}],
  "116 ": ["YourTurn", [], {}],
};
