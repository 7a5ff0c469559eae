"""Hosts games for archers on any carrier."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from twisted.logger import Logger

from linbound.net.broadcast import Broadcast
from linbound.net.drops import DropReason
from linbound.net.peer import Peer
from linbound.net.timers import repeating
from linbound.service import Service, ServiceContext
from linbound.winter.audience import SUBSCRIPTION_SECONDS, WinterAudience
from linbound.winter.codec import (
    ALL_GAMES,
    AnnounceMessage,
    HitMessage,
    LoseMessage,
    MissMessage,
    ShootMessage,
    encode,
    verdict,
)
from linbound.winter.rules import WALL, Zombie, ZombieField
from linbound.winter.screening import read_request
from linbound.winter.settings import WinterSettings


class WinterService(Service):
    """Makes the zombies walk, and judges the shots."""

    settings: WinterSettings
    settings_model = WinterSettings
    page = Path(__file__).parent / "page"
    idle_timeout = 2 * SUBSCRIPTION_SECONDS
    limits_own_rate = True

    _log = Logger(namespace="linbound")

    def __init__(self, settings: WinterSettings, context: ServiceContext) -> None:
        super().__init__(settings, context)
        self.games = {name.encode(): ZombieField(context.random) for name in settings.games}
        self.audience = WinterAudience(context.clock, context.limits, context.drops)
        self._drops = context.drops
        self._opened = ExitStack()

    def start(self) -> None:
        settings = self.settings
        steps = repeating(self.context.clock, settings.step_ms / 1000, self.step)
        self._opened.enter_context(steps)
        if settings.broadcast is not None:
            broadcast = Broadcast(settings.broadcast, settings.broadcast_port, self._drops)
            self.audience.broadcast = self._opened.enter_context(closing(broadcast))
            self._log.info("winter sends its news by {to}", to=str(broadcast))

    def stop(self) -> None:
        self.audience.dismiss()
        self._opened.close()

    def client_count(self) -> int:
        return len(self.audience)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        request = read_request(peer, datagram, self._drops)
        if request is None:
            return
        name = request.game
        if name not in self.games and (name != ALL_GAMES or isinstance(request, ShootMessage)):
            self._drops.count(DropReason.OTHER_GAME, peer)
        elif not self.audience.admit(peer, name, now):
            return
        elif not isinstance(request, ShootMessage):
            self._show_zombies(peer, self.games if name == ALL_GAMES else [name])
        elif self.games[name].shoot(request.x, request.y):
            self.audience.tell(name, verdict(datagram, HitMessage))
        else:
            self.audience.tell_miss(name, verdict(datagram, MissMessage), peer, now)

    def step(self) -> None:
        """Move every zombie, and say where to."""
        for name, game in self.games.items():
            if zombie := game.step():
                self.audience.tell(name, _announcement(name, zombie))
                if zombie.y == WALL:
                    self.audience.tell(name, encode(LoseMessage(name)))

    def _show_zombies(self, peer: Peer, names: Iterable[bytes]) -> None:
        for name in names:
            if zombie := self.games[name].zombie:
                peer.send(_announcement(name, zombie))


def _announcement(game: bytes, zombie: Zombie) -> bytes:
    return encode(AnnounceMessage(game, zombie.name, zombie.x, zombie.y))
