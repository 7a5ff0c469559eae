"""The two interfaces between a carrier and a game service."""

from abc import ABC, abstractmethod

from linbound.net.addresses import IPAddress, format_endpoint


class Peer(ABC):
    """The far end of one path. While a service holds a peer, that path keeps the same object."""

    __slots__ = ("__weakref__", "address", "closed", "port")

    carrier: str
    encrypted: bool
    guests_only = False
    """Whether passwords and full accounts' tickets must be refused, as from a page over HTTP."""
    is_stream = False
    """Whether what `send_all` accepts arrives, in order, for as long as the path lasts."""

    def __init__(self, address: IPAddress, port: int) -> None:
        self.address = address
        self.port = port
        self.closed = False

    @property
    def is_behind(self) -> bool:
        """Whether what is sent now would have to wait for what was sent before."""
        return False

    @property
    def is_read_late(self) -> bool:
        """Whether what comes by this path now waits in a long queue before it is handled."""
        return False

    @abstractmethod
    def send(self, datagram: bytes) -> None:
        """Send one datagram, which may be lost. Never raises or blocks."""

    def send_all(self, datagrams: list[bytes]) -> bool:
        """Send datagrams together. False means that a congested stream has dropped them."""
        for datagram in datagrams:
            self.send(datagram)
        return True

    def __str__(self) -> str:
        return f"{self.carrier} {format_endpoint(self.address, self.port)}"


class Receiver(ABC):
    """What a carrier delivers to."""

    @abstractmethod
    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        """Handle one datagram. The carrier calls `flush` before the reactor next sleeps."""

    def plaintext_refused(self, peer: Peer, datagram: bytes) -> None:  # noqa: B027
        """A peer that must encrypt did not. Any answer must be no longer than the datagram."""

    def peer_closed(self, peer: Peer) -> None:  # noqa: B027
        """A stream or an association has ended. Plain UDP has neither. No `flush` follows."""

    def flush(self) -> None:  # noqa: B027
        """A batch of datagrams has ended: send whatever it caused."""
