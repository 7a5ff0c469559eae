"""Short visits to everything but the lobby: netgame, winter, the rendezvous and the pages."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.task import deferLater
from twisted.web.client import Agent, readBody

from benchmarks.servers import Server
from benchmarks.trials.routes import HOST, PATIENCE, routes_to
from linbound.client import Trust
from linbound.net.dialing import UDPLink
from linbound.net.peer import Peer, Receiver
from linbound.netgame.client import NetgameClient
from linbound.netgame.codec import PlayerAction
from linbound.winter import codec as winter
from linbound.winter.bridge import codec as bridge

SETTINGS = ("rendezvous.enabled=yes", "rendezvous.port=0")
_PAGES = ("/", "/site.json", "/qr.svg", "/wire/events.js", "/netgame.html")
_CHANCE_OF_A_CRASH = 0.1


async def fetch(reactor: Any, port: int, path: str) -> bytes:
    agent: Any = Agent(reactor)
    response = await agent.request(b"GET", f"http://{HOST}:{port}{path}".encode())
    body: bytes = await readBody(response)
    if response.code != 200:
        raise RuntimeError(f"{path} got {response.code}")
    return body


class _Inbox(Receiver):
    def __init__(self) -> None:
        self.datagrams = DeferredQueue[bytes]()

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        self.datagrams.put(datagram)


class PassersBy:
    """A visit that is not served raises."""

    def __init__(self, reactor: Any, server: Server, trust: Trust) -> None:
        self.visits = Counter[str]()
        self._reactor = reactor
        self._random = Random()
        self._netgame = list(routes_to(server, "netgame", trust).values())
        self._winter = list(routes_to(server, "winter", trust).values())
        self._http = server.logged_port("web listens on HTTP")
        self._rendezvous = server.logged_port("rendezvous listens on UDP")

    async def netgame(self) -> None:
        await self._visit("netgame", self._play_netgame, 1)

    async def winter(self) -> None:
        await self._visit("winter", self._shoot_a_zombie, 1)

    async def pages(self) -> None:
        path = self._random.choice(_PAGES)
        await self._visit("pages", lambda: fetch(self._reactor, self._http, path), 1)

    async def rendezvous(self) -> None:
        await self._visit("rendezvous", self._host_a_meeting, 5)  # An address may host only 16.

    async def _visit(self, service: str, visit: Callable[[], Awaitable[Any]], gap: float) -> None:
        async def counted() -> None:
            await visit()
            self.visits[service] += 1

        await deferLater(self._reactor, gap * self._random.uniform(0.8, 1.2))
        await Deferred.fromCoroutine(counted()).addTimeout(PATIENCE, self._reactor)

    async def _play_netgame(self) -> None:
        with closing(NetgameClient(self._reactor, self._random.choice(self._netgame))) as client:
            await client.connect()
            for _ in range(10):
                await deferLater(self._reactor, 0.2)
                client.pilot.tick(now := self._reactor.seconds())
                client.pilot.press(self._random.choice(list(PlayerAction)), now)
            if client.pilot.state is None:
                raise RuntimeError("netgame sent no STATE")
            if client.link and self._random.random() < _CHANCE_OF_A_CRASH:
                client.link.close()
                client.link = None

    async def _shoot_a_zombie(self) -> None:
        inbox, route = _Inbox(), self._random.choice(self._winter)
        with closing(await route.dial(self._reactor, HOST, inbox)) as link:
            link.send(winter.encode(winter.SubscribeMessage(winter.ALL_GAMES)))
            while not isinstance(
                news := winter.decode(await inbox.datagrams.get()), winter.AnnounceMessage
            ):
                pass
            shot = winter.encode(winter.ShootMessage(news.game, b"archer", news.x, news.y))
            link.send(shot)
            verdicts = {
                winter.verdict(shot, winter.HitMessage),
                winter.verdict(shot, winter.MissMessage),
            }
            while await inbox.datagrams.get() not in verdicts:
                pass

    async def _host_a_meeting(self) -> None:
        inbox, meeting = _Inbox(), self._random.randbytes(bridge.MEETING_SIZE)
        with closing(UDPLink(self._reactor, HOST, self._rendezvous, inbox)) as link:
            token = bytes(bridge.TOKEN_SIZE)
            for expected in bridge.BridgeKind.CHALLENGE, bridge.BridgeKind.HOSTING:
                link.send(bridge.BridgeMessage(bridge.BridgeKind.HOST, meeting, token).encode())
                answer = bridge.decode(await inbox.datagrams.get())
                if answer.kind is not expected:
                    raise RuntimeError(f"the rendezvous sent {answer.kind.name}")
                token = answer.body
