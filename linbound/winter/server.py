"""Hosts games for archers on any carrier."""

from collections.abc import Iterable
from random import Random

from linbound.net.drops import Drop, Drops
from linbound.net.peer import Peer, Receiver
from linbound.winter.audience import Audience
from linbound.winter.codec import ALL_GAMES, Announce, Hit, Lose, Miss, Shoot, encode, verdict
from linbound.winter.rules import WALL, Game, Zombie
from linbound.winter.screening import read_request


class WinterServer(Receiver):
    """Its owner calls `step` to make the zombies walk."""

    def __init__(
        self, names: Iterable[bytes], random: Random, audience: Audience, drops: Drops
    ) -> None:
        self.games = {name: Game(random) for name in names}
        self._audience = audience
        self._drops = drops

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        request = read_request(peer, datagram, self._drops)
        if request is None:
            return
        name = request.game
        if name not in self.games and (name != ALL_GAMES or isinstance(request, Shoot)):
            self._drops.count(Drop.OTHER_GAME, peer)
        elif not self._audience.admit(peer, name, now):
            return
        elif not isinstance(request, Shoot):
            self._show_zombies(peer, self.games if name == ALL_GAMES else [name])
        elif self.games[name].shoot(request.x, request.y):
            self._audience.tell(name, verdict(datagram, Hit))
        else:
            self._audience.tell_miss(name, verdict(datagram, Miss), peer, now)

    def step(self) -> None:
        """Move every zombie, and say where to."""
        for name, game in self.games.items():
            if zombie := game.step():
                self._audience.tell(name, _announcement(name, zombie))
                if zombie.y == WALL:
                    self._audience.tell(name, encode(Lose(name)))

    def _show_zombies(self, peer: Peer, names: Iterable[bytes]) -> None:
        for name in names:
            if zombie := self.games[name].zombie:
                peer.send(_announcement(name, zombie))


def _announcement(game: bytes, zombie: Zombie) -> bytes:
    return encode(Announce(game, zombie.name, zombie.x, zombie.y))
