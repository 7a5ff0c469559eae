"""One client's connection, and groups of them."""

from collections.abc import Container
from enum import Enum, auto
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from linbound.config import LimitsSettings
from linbound.net.addresses import origin_of
from linbound.net.limits import TokenBucket
from linbound.net.peer import Peer
from linbound.wire.channel import Channel
from linbound.wire.codes import Status
from linbound.wire.envelope import SERVER, RawMessage, encode_payload, in_response_to, join_fields

if TYPE_CHECKING:
    from linbound.lobby.outgoing import Outgoing
    from linbound.lobby.players import Player

BURST_SECONDS = 5
_HELD_BEFORE_LOGIN = 8
_ACK_DELAY = 0.015  # A resting carrier and the shared timer use up the rest of 50 ms.


def status_payload(status: Status, *fields: object) -> bytes:
    """Encode a status."""
    return encode_payload(status, join_fields(fields), SERVER)


def per_second(rate: float) -> TokenBucket:
    """The allowance of one connection."""
    return TokenBucket(rate, rate * BURST_SECONDS)


class Reach(Enum):
    """Whether a connection answers. One that is away for long enough is gone."""

    HERE = auto()
    AWAY = auto()
    GONE = auto()


class Connection:
    """A token, the path that it last came by, and the one request being handled."""

    __slots__ = (
        "busy",
        "channel",
        "closed",
        "doubted_at",
        "heard_at",
        "messages",
        "moves",
        "opened_at",
        "origin",
        "outbox",
        "outgoing",
        "peer",
        "player",
        "reach",
        "request",
        "window_opened",
    )

    def __init__(
        self, token: bytes, peer: Peer, outgoing: "Outgoing", limits: LimitsSettings, now: float
    ) -> None:
        self.channel = Channel(
            token, _HELD_BEFORE_LOGIN, ack_delay=_ACK_DELAY, vitals=outgoing.vitals
        )
        self.outbox = self.channel.outbox
        self.outgoing = outgoing
        self.peer = peer
        self.origin = origin_of(peer.address)
        self.moves = 0
        self.opened_at = self.heard_at = now
        self.closed = False
        self.reach = Reach.HERE
        self.doubted_at: float | None = None  # Since when it has owed an answer.
        self.player: Player | None = None
        self.messages = per_second(limits.messages_per_second)
        self.request: RawMessage | None = None  # Until something ends it.
        self.busy = False  # A handler is waiting, so later requests wait too.
        self.window_opened: Deferred[None] | None = None

    def send(self, payload: bytes) -> None:
        """Queue a message that answers nothing."""
        self.outbox.append(payload)
        self.outgoing.add(self)

    def send_row(self, payload: bytes) -> None:
        """Queue part of the answer to the current request."""
        assert self.request is not None
        self.send(in_response_to(self.request[0], payload))

    def reply(self, payload: bytes) -> None:
        """End the current request."""
        assert self.request is not None
        self.outbox.append(in_response_to(self.request[0], payload))
        self.request = None
        self.outgoing.add(self)

    def done(self, *fields: object) -> None:
        """End the current request with status 0."""
        self.reply(status_payload(Status.DONE, *fields))

    async def wait_for_window(self) -> bool:
        """Wait until more of a long answer can go out. False means that it never will."""
        while not (self.closed or self.channel.window_is_open):
            self.window_opened = Deferred()
            await self.window_opened
        return not self.closed

    def wake_producer(self) -> None:
        """Let `wait_for_window` look again."""
        waiting, self.window_opened = self.window_opened, None
        if waiting is not None:
            waiting.callback(None)


class Audience:
    """Connections that hear the same messages, each encoded once."""

    __slots__ = ("_members", "_outgoing", "roster")

    def __init__(self, outgoing: "Outgoing") -> None:
        self._outgoing = outgoing
        self._members: dict[Connection, None] = {}
        self.roster: tuple[int, ...] = ()  # What `take_roster` returned, while that holds.

    def __len__(self) -> int:
        return len(self._members)

    def add(self, connection: Connection) -> None:
        self._members[connection] = None
        self.roster = ()

    def discard(self, connection: Connection) -> None:
        self._members.pop(connection, None)
        self.roster = ()

    def take_roster(self) -> tuple[int, ...]:
        """The members' account ids."""
        self.roster = tuple([each.player.account.id for each in self._members if each.player])
        return self.roster

    def send(self, payload: bytes, but: Connection | None = None) -> None:
        """Queue a message for everyone, or for all but one."""
        for connection in self._members:
            if connection is not but:
                connection.outbox.append(payload)
        self._outgoing.add_all(self._members)

    def send_except(self, payload: bytes, skipped: Container[Connection]) -> None:
        """Queue a message for all but some."""
        for connection in self._members:
            if connection not in skipped:
                connection.outbox.append(payload)
        self._outgoing.add_all(self._members)

    def relay(self, payload: bytes, cause: Connection) -> None:
        """Queue a message for everyone, ending the request that caused it with its own copy."""
        self.send(payload, cause)
        cause.reply(payload)
