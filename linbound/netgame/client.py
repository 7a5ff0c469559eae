"""Keeps a pilot connected to a server."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from linbound.net.backoff import retry_delays
from linbound.net.dialing import Dial, Link, Unreachable
from linbound.net.peer import Peer, Receiver
from linbound.net.route import Route
from linbound.net.timers import repeating
from linbound.netgame.codec import Control, PlaceMessage, StateMessage, decode
from linbound.netgame.pilot import Pilot
from linbound.wire.malformed import Malformed

DIAL_SECONDS = 10
REDIAL_SECONDS = 60
SILENCE_SECONDS = 4
"""Longer than the slowest turn that a server can be set to."""
_TICK_SECONDS = 0.1
_GREETING_SECONDS = 0.5


class TurnedAway(Exception):
    """The server answered a greeting with END."""


class _Inbox(Receiver):
    """Notes whether a link is admitted, and hands on what comes once it has a reader."""

    def __init__(self) -> None:
        self.admitted: Deferred[bool] = Deferred()
        self.read: Callable[[bytes, float], None] | None = None

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        if self.read is not None:
            self.read(datagram, now)
        elif not self.admitted.called:
            with suppress(Malformed):
                message = decode(datagram)
                if isinstance(message, PlaceMessage | StateMessage) or message is Control.END:
                    self.admitted.callback(message is not Control.END)


class NetgameClient:
    """Call `connect`, then run `stay_connected` for as long as the game lasts, then `close`."""

    def __init__(
        self, reactor: Any, route: Route, playing: bool = True, silence: float = SILENCE_SECONDS
    ) -> None:
        self._reactor = reactor
        self._route = route
        self._silence = silence
        self._heard_at = 0.0
        self.link: Link | None = None
        self.pilot = Pilot(self._send, playing)

    async def connect(self) -> None:
        """Reach the server, or raise Unreachable, Untrusted or TurnedAway."""
        self.link, inbox = await self._route.open(self._reactor, self._attempt, DIAL_SECONDS)
        inbox.read = self._receive
        self._heard_at = self._reactor.seconds()
        self.pilot.restart()
        self.pilot.tick(self._heard_at)

    async def stay_connected(self) -> NoReturn:
        """Dial again whenever the server ends the session or falls silent, until it stays away."""
        while True:
            await deferLater(self._reactor, _TICK_SECONDS)
            now = self._reactor.seconds()
            ended = self.link is None or self.link.closed or self.pilot.refusal is Control.END
            if ended or now > self._heard_at + self._silence:
                self.close()
                await self._reconnect(now + REDIAL_SECONDS)
            else:
                self.pilot.tick(now)

    def close(self) -> None:
        """Say BYE, and let go of the link."""
        if self.link is not None:
            _hang_up(self.link)
            self.link = None

    async def _reconnect(self, deadline: float) -> None:
        delays = retry_delays()
        while self.link is None:
            try:
                await self.connect()
            except (Unreachable, TurnedAway):
                if self._reactor.seconds() > deadline:
                    raise
                await deferLater(self._reactor, next(delays))

    async def _attempt(self, dial: Dial) -> tuple[Link, _Inbox]:
        inbox = _Inbox()
        link = await dial(inbox)
        greet = partial(link.send, self.pilot.greeting.encode())
        try:
            with repeating(self._reactor, _GREETING_SECONDS, greet, now=True):
                if not await inbox.admitted:
                    hint = "" if link.encrypted else ", or wants this address to encrypt"
                    raise TurnedAway(f"The server at {link} turned us away: it is full{hint}.")
        except BaseException:
            _hang_up(link)
            raise
        return link, inbox

    def _send(self, datagram: bytes) -> None:
        if self.link is not None:
            self.link.send(datagram)

    def _receive(self, datagram: bytes, now: float) -> None:
        self._heard_at = now
        self.pilot.receive(datagram, now)


def _hang_up(link: Link) -> None:
    link.send(Control.BYE.encode())
    link.close()
