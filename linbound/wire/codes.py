"""The numbers and words that the protocol fixes."""

from enum import IntEnum, StrEnum

PROTOCOL_VERSION = "1"
DEFAULT_PORT = 6545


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
    """What a message is about. Many codes serve both as a request and as its answer."""

    PING = 8
    PONG = 9
    LOGIN = 10
    CHANGE_PASSWORD = 20
    REGISTER = 21
    TICKET_LOGIN = 22
    GUEST_LOGIN = 24
    JOIN_ROOM = 49
    CREATE_ROOM = 50
    LEAVE_ROOM = 51
    SEAT = 58
    OWNER = 59
    CHAT = 100
    TEAM_CHAT = 101
    ROOM_CHAT = 102
    SERVER_CHAT = 103
    WIND = 111
    TURN = 114
    MATCH = 115
    YOUR_TURN = 116
    REWARD = 116
    PENALTY = 117
    SHOT = 120
    SKIP = 121
    HELLO = 123
    DAMAGE = 125
    PATH = 126
    CRATER = 127
    MAP = 128
    POSITION = 130
    DEATH = 140
    LEFT = 145
    RESULTS = 150
    SERVER_INFO = 200
    ROOMS = 210
    ROOM_SETTINGS = 215
    PLAYER_INFO = 220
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
