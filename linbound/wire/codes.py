"""The numbers and words that the protocol fixes."""

from enum import IntEnum, StrEnum

PROTOCOL_VERSION = "1"
DEFAULT_PORT = 6545
DEFAULT_GAME = "linbound"
ANY_GAME = "*"
TEAMS = "ABCDEFGHIJKL"  # So many names fit in a result.
STRENGTHS = "easy", "normal", "hard"
USUAL_STRENGTH = "normal"


class Status(IntEnum):
    """How a request ended. Any status but DONE means that it had no effect."""

    DONE = 0
    SERVER_FAULT = 1
    BANNED = 2
    FORBIDDEN = 3
    NOT_FOUND = 4
    BUSY = 5
    FULL = 6
    INVALID = 7
    UNSUPPORTED_VERSION = 23


class Code(IntEnum):
    """Names for the codes of protocol version 1. A new declaration just gives its number."""

    PING = 8
    PONG = 9
    LOGIN = 10
    RELAX_ACKS = 11
    CHANGE_PASSWORD = 20
    REGISTER = 21
    TICKET_LOGIN = 22
    GUEST_LOGIN = 24
    END_TICKET = 25
    STANDING = 26
    PAST_OVERVIEWS = 27
    RENAME = 30
    EXPORT_OWN_ACCOUNT = 31
    DELETE_OWN_ACCOUNT = 32
    USE_PASSWORD_LINK = 33
    MARK_PROGRAM = 34
    WHISPER_WAITED = 35
    JOIN_ROOM = 49
    CREATE_ROOM = 50
    LEAVE_ROOM = 51
    ROOM_UPDATE = 52
    ADD_COMPUTER = 53
    SPECTATE = 54
    QUICK_MATCH = 55
    INVITE = 56
    PRESENCE = 57
    SEAT = 58
    OWNER = 59
    ALLOWED_ITEMS = 60
    STOP_SPECTATING = 61
    DRESSED = 62
    MATCH_ACCOUNTS = 63
    RATED = 65
    PROGRAM = 66
    CREATE_GUILD = 70
    GUILD_INVITE = 71
    JOIN_GUILD = 72
    LEAVE_GUILD = 73
    GUILD = 74
    GUILD_EXPEL = 75
    GUILD_LEADER = 76
    SELL = 80
    BUY = 81
    INVENTORY = 82
    ADD_FRIEND = 90
    REMOVE_FRIEND = 91
    FRIENDS = 92
    BLOCK = 93
    REPORT = 94
    KICK = 95
    MUTE = 99
    CHAT = 100
    TEAM_CHAT = 101
    ROOM_CHAT = 102
    SERVER_CHAT = 103
    WEATHER = 110
    WIND = 111
    MOBILE_STATE = 112
    TURN_ORDER = 113
    TURN = 114
    MATCH = 115
    YOUR_TURN = 116
    REWARD = 116
    PENALTY = 117
    NOTICE = 118
    SHOT = 120
    SKIP = 121
    SWITCH_MOBILE = 122
    HELLO = 123
    TARGET = 124
    DAMAGE = 125
    PATH = 126
    CRATER = 127
    MAP = 128
    MAPS = 129
    POSITION = 130
    SCORE = 131
    ARSENAL = 132
    DROP_IN = 133
    LOADOUT = 134
    USE_ITEM = 135
    PICKUP = 136
    EFFECT = 137
    DEATH = 140
    RESPAWN = 141
    DROP = 142
    LEFT = 145
    RESULTS = 150
    BAN = 160
    UNBAN = 161
    BANS = 162
    DISCONNECT = 163
    AUDIT = 164
    REPORTS = 165
    CLOSE_REPORT = 166
    SHARED_ADDRESSES = 167
    INVITATION_CODE = 168
    OVERVIEW = 170
    ONLINE = 171
    ADMINISTER = 172
    ANNOUNCEMENTS = 173
    WITHDRAW_ANNOUNCEMENT = 174
    INVITATION_CODES = 175
    REVOKE_CODE = 176
    ACCOUNTS = 177
    PASSWORD_LINK = 178
    GAMES = 180
    GAME_SETTINGS = 181
    GAME_INVITATION = 182
    ACT = 183
    VIEW = 184
    SERVER_INFO = 200
    WORLDS = 201
    SEND_TICKET = 202
    COLLECT_TICKET = 203
    ROOMS = 210
    ROOM_SETTINGS = 215
    PLAYER_INFO = 220
    LOCATION = 221
    ROLE = 222
    STATISTICS = 225
    HISTORY = 226
    LEADERBOARD = 227
    RANK = 228
    REPLAY = 229
    WORN = 230
    CATALOGUE = 235
    MOBILE = 240
    CLOSED = 254
    LOGOUT = 255


class Scope(StrEnum):
    """Recipients that are not a login."""

    SERVER = "SERVER"
    CHANNEL = "CHANNEL"
    ROOM = "ROOM"
    TEAM = "TEAM"


class CloseReason(StrEnum):
    """Why the server closed a connection."""

    LOGOUT = "logout"
    IDLE = "idle"
    REPLACED = "replaced"
    KICKED = "kicked"
    SLOW = "slow"
    SHUTDOWN = "shutdown"


class Refusal(Exception):
    """A request ended with a status other than DONE, and a sentence for a person."""

    def __init__(self, status: Status, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status
        self.sentence = sentence
