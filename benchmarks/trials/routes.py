"""The ways into a daemon's games, with WebSockets as links like any other."""

from dataclasses import dataclass
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import SSL4ClientEndpoint, TCP4ClientEndpoint
from twisted.internet.error import ConnectError
from twisted.internet.ssl import CertificateOptions
from twisted.python.failure import Failure
from twisted.web.websocket import WebSocketClientEndpoint, WebSocketTransport

from benchmarks.servers import Server
from linbound.client import Carrier, Client, Trust, Unreachable
from linbound.net.addresses import parse_address
from linbound.net.dialing import Dial, Link
from linbound.net.peer import Receiver
from linbound.net.route import Route

HOST = "127.0.0.1"
PATIENCE = 30


def routes_to(server: Server, game: str, trust: Trust) -> dict[str, Route]:
    """A route to a game on each carrier."""
    udp, tls = (server.logged_port(f"{game} listens on {each}") for each in ("UDP", "TLS"))
    http, https = (server.logged_port(f"web listens on {each}") for each in ("HTTP", "HTTPS"))
    return {
        "UDP": Route(HOST, udp, Carrier.PLAIN),
        "DTLS": Route(HOST, udp, Carrier.DTLS, trust),
        "TLS": Route(HOST, udp, Carrier.TLS, trust, tls),
        "WS": WebRoute(HOST, http, Carrier.PLAIN, game=game),
        "WSS": WebRoute(HOST, https, Carrier.TLS, game=game),
    }


async def open_client(reactor: Any, route: Route) -> Client:
    """Like `linbound.client.connect`, for any route."""

    async def attempt(dial: Dial) -> Client:
        client = Client(reactor, dial, PATIENCE)
        await client.open()
        return client

    return await route.open(reactor, attempt, PATIENCE)


@dataclass(frozen=True)
class WebRoute(Route):
    """To a game's WebSocket. It verifies nothing: the daemon is ours."""

    game: str = "linbound"

    async def dial(self, reactor: Any, address: str, receiver: Receiver) -> Link:
        link: Any = _WebSocketLink(reactor, self, receiver)
        try:
            url = f"ws://{address}:{self.port}/ws/{self.game}"
            connected: Link = await WebSocketClientEndpoint(link, url).connect(link)
        except ConnectError as error:
            raise Unreachable(str(error)) from None
        return connected


class _WebSocketLink(Link):
    """Also the factory of itself, and of its endpoint."""

    _socket: WebSocketTransport

    def __init__(self, reactor: Any, route: WebRoute, receiver: Receiver) -> None:
        super().__init__(parse_address(route.host), route.port)
        self.encrypted = route.carrier is Carrier.TLS
        self.carrier = "wss" if self.encrypted else "ws"
        self._reactor = reactor
        self._receiver = receiver
        self.lost = Deferred[None]()

    def send(self, datagram: bytes) -> None:
        if not self.closed:
            self._socket.sendBytesMessage(datagram)

    def close(self) -> None:
        """With no close frame, as when a browser's tab is killed."""
        self.closed = True
        self._socket.transport.loseConnection()  # type: ignore[attr-defined]

    def endpointForURI(self, uri: object) -> object:
        where = self._reactor, str(self.address), self.port
        if self.encrypted:
            return SSL4ClientEndpoint(*where, CertificateOptions())
        return TCP4ClientEndpoint(*where)

    def buildProtocol(self, url: str) -> "_WebSocketLink":
        return self

    def negotiationStarted(self, transport: WebSocketTransport) -> None:
        self._socket = transport

    def negotiationFinished(self) -> None:
        """`dial` has returned."""

    def bytesMessageReceived(self, data: bytes) -> None:
        if not self.closed:
            self._receiver.datagram_received(self, bytes(data), self._reactor.seconds())
            self._receiver.flush()

    def connectionLost(self, reason: Failure) -> None:
        self.closed = True
        self.lost.callback(None)
