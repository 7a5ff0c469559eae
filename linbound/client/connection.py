"""One token's life on the client: hello, requests and answers, new paths, and the end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any

from twisted.internet.defer import CancelledError, Deferred, TimeoutError, fail
from twisted.internet.task import LoopingCall, deferLater
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.client.greeting import HELLO, HELLO_INTERVAL, refusal_in, server_info_in
from linbound.net.backoff import retry_delays
from linbound.net.dialing import Dial, Link, Unreachable
from linbound.net.peer import Peer, Receiver
from linbound.net.timers import PendingCall
from linbound.net.trust import Untrusted
from linbound.wire.channel import Channel
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Code, Refusal, Status
from linbound.wire.envelope import (
    ZERO_TOKEN,
    MalformedDatagram,
    Message,
    RawMessage,
    decode_datagram,
    encode_payload,
)
from linbound.wire.lobby_events import ServerInfo

KEEPALIVE_SECONDS = 20
STALL_SECONDS = 3
GIVE_UP_SECONDS = 60
RESET_PROBES = 3

_PING = encode_payload(Code.PING, b"")
_RELAX_ACKS = encode_payload(Code.RELAX_ACKS, b"1")


class Disconnected(Exception):
    """The connection ended. A request that was under way may or may not have had its effect.

    `reason` is the server's (a CloseReason), or `reset`, `silent` or `closed`.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(f"The connection ended: {reason}.")
        self.reason = reason


@dataclass
class _PendingRequest:
    lists: bool
    on_done: Callable[[Message], None] | None
    answered: Deferred[list[Message]] = field(default_factory=Deferred)
    messages: list[Message] = field(default_factory=list)


class ClientConnection(Receiver):
    """Calls `on_message` with every message but a list's rows, and `on_end` once."""

    _log = Logger()
    server: ServerInfo

    def __init__(
        self,
        clock: Any,
        dial: Dial,
        on_message: Callable[[Message], None],
        on_end: Callable[[Disconnected], None],
    ) -> None:
        self._clock = clock
        self._dial = dial
        self._on_message = on_message
        self._on_end = on_end
        self.keepalive: float = KEEPALIVE_SECONDS
        self.link: Link | None = None
        self.ended: Disconnected | None = None
        self._channel = Channel(ZERO_TOKEN)
        self._requests: dict[int, _PendingRequest] = {}
        self._opening: Deferred[None] | None = None
        self._dialing: Deferred[None] | None = None
        self._timer = PendingCall(clock)
        self._watchdog = LoopingCall(self._watch)
        self._watchdog.clock = clock
        self._heard_at = self._waiting_since = clock.seconds()
        self._probes: int | None = None  # Pings sent since a reset that nothing has contradicted.

    async def open(self, timeout: float) -> None:
        """Get a token and open the connection, or raise Unreachable or Refusal."""
        try:
            await Deferred.fromCoroutine(self._open()).addTimeout(timeout, self._clock)
        except BaseException as error:
            self._opening = None
            self._on_end = lambda _: None
            self.end("closed")
            if isinstance(error, TimeoutError):
                raise Unreachable(f"No answer from {self.link or 'the server'}.") from None
            raise

    def request(
        self, payload: bytes, lists: bool = False, on_done: Callable[[Message], None] | None = None
    ) -> Deferred[list[Message]]:
        """Send a request. The result is its answer, or with `lists` the rows before its status.

        Cancelling cannot take a request back, so `on_done` gets a successful answer even then.
        """
        if self.ended is not None:
            return fail(self.ended)
        self._send(payload)
        request = self._requests[self._channel.last_queued_id] = _PendingRequest(lists, on_done)
        return request.answered

    def send_unnumbered(self, payload: bytes) -> None:
        """Send a message once, ahead of any that wait. It may be lost."""
        if self.ended is None and self.link is not None and not self.link.closed:
            self.link.send(self._channel.unnumbered(payload))

    @property
    def is_stalled(self) -> bool:
        """Whether the server has stopped answering, or seems to have forgotten us."""
        if self.link is None:
            return False
        return self._dialing is not None or self._probes is not None or self._needs_new_path()

    async def redial(self, dial: Dial | None = None) -> None:
        """Take a new path, on another carrier if given one, and resume there."""
        link = await (dial or self._dial)(self)
        if self.ended is not None:
            link.close()
            return
        assert self.link is not None
        if dial is not None:
            self._dial = dial
            if self._dialing is not None:  # It would take us back to the old carrier.
                self._dialing.cancel()
        self.link.close()
        self.link = link
        self._channel.relax_acks(link.is_stream)
        self._send(_PING)  # Repeated until the server has moved.
        self._waiting_since = self._clock.seconds()
        self._channel.repeat_now(self._waiting_since)

    def end(self, reason: str) -> None:
        """Stop, without a word to the server."""
        if self.ended is not None:
            return
        self.ended = ended = Disconnected(reason)
        self._set_timer(inf)
        if self._watchdog.running:
            self._watchdog.stop()
        if self._dialing is not None:
            self._dialing.cancel()
        if self.link is not None:
            self.link.close()
        self._on_end(ended)
        self._finish_opening(ended)
        requests, self._requests = self._requests, {}
        for request in requests.values():
            request.answered.errback(ended)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        try:
            token, ack, ack_bits, messages = decode_datagram(datagram)
            if token == ZERO_TOKEN or self._channel.token == ZERO_TOKEN:
                self._before_connection(token, messages)
                return
        except MalformedDatagram:
            return
        if token != self._channel.token:
            return
        self._heard_at = now
        self._probes = None
        if self._channel.take_ack(ack, ack_bits, now):
            self._waiting_since = now
        for message in messages:
            if message[0]:
                self._channel.accept(message, now)
                while self._channel.inbox and self.ended is None:
                    self._deliver(Message(*self._channel.inbox.pop(0)))
            elif message[2] == Code.PING:
                peer.send(self._channel.unnumbered(encode_payload(Code.PONG, message[5])))
                self._channel.repeat_now(now)  # The server has ignored this path until now.
            elif message[2] == Code.CLOSED:
                self.end([*Message(*message).fields, CloseReason.IDLE][1])
            elif message[2] == Code.VIEW and self.ended is None:
                self._on_message(Message(*message))

    def flush(self) -> None:
        if self.ended is None and self.link is not None:
            for datagram in self._channel.transmit(self._clock.seconds()):
                self.link.send(datagram)
            self._set_timer(self._channel.deadline)

    async def _open(self) -> None:
        self.link = await self._dial(self)
        if self.ended is not None:
            self.link.close()
            raise self.ended
        opening = self._opening = Deferred[None]()
        self._watchdog.start(HELLO_INTERVAL)
        await opening

    def _before_connection(self, token: bytes, messages: list[RawMessage]) -> None:
        if token != ZERO_TOKEN:
            if info := server_info_in(messages):
                self._greeted(token, info)
        elif messages:
            if refusal := refusal_in(Message(*messages[0])):
                self._finish_opening(refusal)
        elif self._opening is not None:  # Our address changed, so the token is no good.
            self._channel = Channel(ZERO_TOKEN)
        elif self._probes is None:
            self._probes = 0

    def _greeted(self, token: bytes, info: ServerInfo) -> None:
        if PROTOCOL_VERSION not in info.versions.split(","):
            sentence = "The server does not speak this client's protocol version."
            self._finish_opening(Refusal(Status.UNSUPPORTED_VERSION, sentence))
            return
        self.server = info
        self._channel = Channel(token)
        self._channel.relax_acks(self.link is not None and self.link.is_stream)
        self._send(_RELAX_ACKS)  # Its answer shows that the connection is open.

    def _finish_opening(self, error: Exception | None) -> None:
        opening, self._opening = self._opening, None
        if opening is not None and error is not None:
            opening.errback(error)
        elif opening is not None:
            self._watchdog.stop()
            self._watchdog.start(1, now=False)
            opening.callback(None)

    def _deliver(self, message: Message) -> None:
        request = self._requests.get(message.response_id)
        if request is None:
            if self._opening is not None or message.code == Code.PONG:
                self._finish_opening(None)
            elif message.code == Code.PING:
                self._send(encode_payload(Code.PONG, message.content, response_id=message.id))
            else:
                self._on_message(message)
        elif refusal := refusal_in(message):
            self._requests.pop(message.response_id).answered.errback(refusal)
        elif request.lists and message.code != Status.DONE:
            request.messages.append(message)
        else:
            del self._requests[message.response_id]
            if request.on_done is not None:
                request.on_done(message)
            self._on_message(message)
            request.answered.callback(request.messages if request.lists else [message])

    def _send(self, payload: bytes) -> None:
        now = self._clock.seconds()
        if not self._channel.outbox:
            self._waiting_since = now
        self._channel.outbox.append(payload)
        self._set_timer(now)

    def _set_timer(self, when: float) -> None:
        if when < inf:
            self._timer.start(max(0, when - self._clock.seconds()), self.flush)
        else:
            self._timer.cancel()

    def _watch(self) -> None:
        assert self.link is not None
        now = self._clock.seconds()
        if self._opening is not None:
            if self._channel.token == ZERO_TOKEN:
                self.link.send(HELLO)
        elif self._probes == RESET_PROBES:
            self.end("reset")
        elif self._probes is not None:
            self._probes += 1
            self.link.send(self._channel.unnumbered(_PING))
        elif now - self._heard_at >= GIVE_UP_SECONDS:
            self.end("silent")
        elif self._dialing is None and self._needs_new_path():
            self._dialing = Deferred.fromCoroutine(self._find_new_path())
            self._dialing.addErrback(self._dial_failed).addBoth(self._dialed)
        elif not self._channel.outbox and now - self._heard_at >= self.keepalive:
            self._send(_PING)

    def _needs_new_path(self) -> bool:
        assert self.link is not None
        waited = self._clock.seconds() - self._waiting_since
        return self.link.closed or bool(self._channel.outbox and waited >= STALL_SECONDS)

    async def _find_new_path(self) -> None:
        delays = retry_delays()
        while self.ended is None and self._needs_new_path():
            try:
                await self.redial()
                return
            except (Unreachable, Untrusted):  # A captive portal may soon let us by.
                await deferLater(self._clock, next(delays))

    def _dial_failed(self, failure: Failure) -> None:
        if not failure.check(CancelledError):
            self._log.failure("Could not dial the server again", failure)

    def _dialed(self, outcome: object) -> None:
        self._dialing = None
