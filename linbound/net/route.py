"""How a client reaches a server: which address, which carrier, and whom to believe."""

from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import CancelledError, Deferred, FailureGroup, TimeoutError, race
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThreadPool

from linbound.net.addresses import format_endpoint
from linbound.net.dialing import Dial, Link, UDPLink, Unreachable, resolve
from linbound.net.dtls.client import DTLSLink, HandshakeFailed
from linbound.net.peer import Receiver
from linbound.net.tls.client import TLSLink
from linbound.net.trust import Trust, connection_to

T = TypeVar("T")

ADDRESS_HEAD_START = 0.25  # As in RFC 8305.
DTLS_HEAD_START = 2
HANDSHAKE_SECONDS = 6
_DTLS_FAILURES_BELIEVED = 3


class Carrier(StrEnum):
    """AUTO is DTLS, or TLS where UDP is blocked. It never falls back to PLAIN."""

    AUTO = auto()
    DTLS = auto()
    TLS = auto()
    PLAIN = auto()


@dataclass(frozen=True)
class Route:
    """`tls_port` is needed only where it differs from `port`."""

    host: str
    port: int
    carrier: Carrier = Carrier.AUTO
    trust: Trust = field(default_factory=Trust)
    tls_port: int | None = None

    def __post_init__(self) -> None:
        for port in self.port, self.tls_port:
            if port is not None and not 0 < port < 65536:
                raise ValueError(f"a port is 1 to 65535, not {port}")
        if self.carrier == Carrier.PLAIN and (self.trust.fingerprint or self.trust.ca_file):
            raise ValueError("a server cannot be verified in plaintext")

    async def open(
        self, reactor: Any, attempt: Callable[[Dial], Coroutine[Any, Any, T]], timeout: float
    ) -> T:
        """Run an attempt for each of the host's addresses, until one reaches the server."""
        dials = [partial(self.dial, reactor, each) for each in await resolve(reactor, self.host)]
        attempts = [partial(attempt, dial) for dial in dials]
        racing = Deferred.fromCoroutine(_first_to_reach(reactor, attempts, ADDRESS_HEAD_START))
        try:
            return await racing.addTimeout(timeout, reactor)
        except TimeoutError:
            raise Unreachable(f"No answer from {format_endpoint(self.host, self.port)}.") from None

    async def dial(self, reactor: Any, address: str, receiver: Receiver) -> Link:
        """Make a verified link to one address, or raise Unreachable or Untrusted.

        Unanswered DTLS goes on until it is cancelled.
        """
        dtls = partial(self._dial_dtls, reactor, address, receiver)
        tls = partial(self._dial_tls, reactor, address, receiver)
        match Carrier(self.carrier):
            case Carrier.AUTO:
                return await _first_to_reach(reactor, [dtls, tls], DTLS_HEAD_START)
            case Carrier.DTLS:
                return await dtls()
            case Carrier.TLS:
                return await tls()
            case Carrier.PLAIN:
                return UDPLink(reactor, address, self.port, receiver)

    async def _dial_dtls(self, reactor: Any, address: str, receiver: Receiver) -> Link:
        # Anyone can stall or break a handshake with one datagram, so start afresh.
        open_path, failures = partial(UDPLink, reactor, address, self.port), 0
        while True:
            connection = await _in_thread(reactor, self.trust.new_connection, self.host, True)
            link = DTLSLink(reactor, connection, open_path)
            try:
                return await self._verified(reactor, link, receiver)
            except TimeoutError:
                pass
            except HandshakeFailed:
                failures += 1
                if failures == _DTLS_FAILURES_BELIEVED:
                    raise

    async def _dial_tls(self, reactor: Any, address: str, receiver: Receiver) -> Link:
        context = await _in_thread(reactor, self.trust.context, False)
        secure = partial(connection_to, self.host, context)
        link = TLSLink(reactor, secure, address, self.tls_port or self.port)
        try:
            return await self._verified(reactor, link, receiver)
        except TimeoutError:
            raise Unreachable(f"No answer from {link}.") from None

    async def _verified(self, reactor: Any, link: DTLSLink | TLSLink, receiver: Receiver) -> Link:
        try:
            await Deferred.fromCoroutine(link.shake_hands()).addTimeout(HANDSHAKE_SECONDS, reactor)
            await _in_thread(reactor, self.trust.check, link.connection, self.host, self.port)
        except BaseException:
            link.close()
            raise
        link.receiver = receiver
        return link


def _in_thread(reactor: Any, function: Callable[..., T], *arguments: object) -> Awaitable[T]:
    return deferToThreadPool(reactor, reactor.getThreadPool(), function, *arguments)


async def _first_to_reach(
    reactor: Any, attempts: Sequence[Callable[[], Coroutine[Any, Any, T]]], head_start: float
) -> T:
    """Start attempts one after another. Any outcome but Unreachable is the server's, and final."""

    async def run(rank: int) -> list[T] | Exception:
        await deferLater(reactor, rank * head_start)
        try:
            return [await attempts[rank]()]
        except (Unreachable, CancelledError):
            raise
        except Exception as error:
            return error

    try:
        _, outcome = await race([Deferred.fromCoroutine(run(n)) for n in range(len(attempts))])
    except FailureGroup as group:
        for failure in group.failures:
            failure.trap(Unreachable)
        raise Unreachable(" ".join(each.getErrorMessage() for each in group.failures)) from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome[0]
