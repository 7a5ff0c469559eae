"""One client's connection."""

from collections.abc import Callable
from enum import Enum, auto

from twisted.internet.defer import Deferred

from linbound.net.addresses import origin_of
from linbound.net.limits import TokenBucket
from linbound.net.peer import Peer
from linbound.wire.channel import Channel
from linbound.wire.codes import Status
from linbound.wire.envelope import SERVER, RawMessage, encode_payload, in_response_to, join_fields
from linbound.wire.request import SessionState
from linbound.wire.vitals import Vitals

BURST_SECONDS = 5
_HELD_BEFORE_LOGIN = 8
_ACK_DELAY = 0.015  # A carrier that batches and the shared timer use up the rest of 50 ms.


def status_payload(status: Status, *fields: object) -> bytes:
    """Encode a status."""
    return encode_payload(status, join_fields(fields), SERVER)


def per_second(rate: float) -> TokenBucket:
    """A limit on one connection."""
    return TokenBucket(rate, rate * BURST_SECONDS)


class Reach(Enum):
    """Whether a connection answers. One that is away for long enough is gone."""

    HERE = auto()
    AWAY = auto()
    GONE = auto()


class Connection:
    """A token, the path that it last came by, and the one request being handled."""

    __slots__ = (
        "_wake",
        "account_id",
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
        "peer",
        "pinned",
        "reach",
        "relaxes_on_streams",
        "request",
        "state",
        "was_plain",
        "window_opened",
    )

    def __init__(
        self,
        token: bytes,
        peer: Peer,
        wake: Callable[["Connection"], None],
        vitals: Vitals,
        rate: float,
        now: float,
    ) -> None:
        self.channel = Channel(token, _HELD_BEFORE_LOGIN, ack_delay=_ACK_DELAY, vitals=vitals)
        self.outbox = self.channel.outbox
        self._wake = wake  # Has it transmit before the reactor next sleeps.
        self.peer = peer
        self.origin = origin_of(peer.address)
        self.moves = 0
        self.relaxes_on_streams = False
        self.was_plain = not peer.encrypted  # Then anyone on that path may know the token.
        self.pinned = False  # It must keep to its peer, since it has carried a secret.
        self.opened_at = self.heard_at = now
        self.closed = False
        self.reach = Reach.HERE
        self.doubted_at: float | None = None  # Since when it has owed an answer.
        self.state = SessionState.ANONYMOUS
        self.account_id = 0  # Until it logs in.
        self.messages = per_second(rate)
        self.request: RawMessage | None = None  # Until something ends it.
        self.busy = False  # A handler is waiting, so later requests wait too.
        self.window_opened: Deferred[None] | None = None

    def send(self, payload: bytes) -> None:
        """Queue a message that answers nothing."""
        self.outbox.append(payload)
        self._wake(self)

    def send_row(self, payload: bytes) -> None:
        """Queue part of the answer to the current request."""
        assert self.request is not None
        self.send(in_response_to(self.request[0], payload))

    def reply(self, payload: bytes) -> None:
        """End the current request."""
        assert self.request is not None
        self.outbox.append(in_response_to(self.request[0], payload))
        self.request = None
        self._wake(self)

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
