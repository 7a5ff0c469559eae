"""Keeps the directory's records of this world's players, and so each account on one world."""

from dataclasses import dataclass
from typing import Any

from twisted.internet.defer import Deferred, DeferredList
from twisted.python.failure import Failure

from linbound.lobby.courier import whereabouts
from linbound.lobby.lobby import Lobby
from linbound.lobby.players import BarePlayer, Player
from linbound.ops.cluster.bus import Bus
from linbound.ops.cluster.letters import address
from linbound.ops.cluster.line import BusDown

_RESTORED_AT_ONCE = 200


@dataclass(slots=True)
class _Login:
    stamp: int = 0
    """When it was claimed, by Valkey's clock. Of two logins, the later stays."""


class Presence:
    """Valkey may forget everything at any time; the lobby's own state is what counts."""

    def __init__(self, lobby: Lobby, bus: Bus) -> None:
        self._lobby = lobby
        self._bus = bus
        self._logins: dict[int, _Login] = {}

    def holds(self, account_id: int | None) -> bool:
        return account_id in self._logins

    async def claim(self, player: Player | BarePlayer) -> bool:
        """Take an account from any other world. True means that it has changed of late."""
        earlier = self._logins.get(player.account.id, _Login())
        login = self._logins[player.account.id] = _Login(earlier.stamp)
        login.stamp, has_changed = await self._bus.ask("claim", **self._record(player))
        return bool(has_changed)

    def put(self, account_id: int) -> Deferred[Any] | None:
        """Bring an account's record up to date, or end its login if a later one has it."""
        login, player = self._logins.get(account_id), self._lobby.logins.get(account_id)
        if login is None or player is None:
            return None

        def settle(is_ours: bool) -> None:
            player = self._lobby.logins.get(account_id)
            if not is_ours and self._logins.get(account_id) is login and player is not None:
                del self._logins[account_id]
                record = self._record(player)
                self._lobby.evict(player)
                self._bus.send("evicted", **record)
                # It may have bought or won something here since the other world read it.
                self._lobby.community.courier.outdate(account_id)

        putting = self._bus.ask("put", stamp=login.stamp, **self._record(player))
        return putting.addCallback(settle).addErrback(Failure.trap, BusDown)

    def release(self, account_id: int) -> None:
        """Take an account's record away."""
        if self._logins.pop(account_id, None):
            self._bus.send("release", id=account_id)

    async def restore(self) -> None:
        """Write every record anew."""
        accounts = list(self._logins)
        for start in range(0, len(accounts), _RESTORED_AT_ONCE):
            if self._bus.is_up:
                puts = map(self.put, accounts[start : start + _RESTORED_AT_ONCE])
                await DeferredList(filter(None, puts))

    def _record(self, player: Player | BarePlayer) -> dict[str, object]:
        account, where = player.account, whereabouts(player)
        ties = player.ties if isinstance(player, Player) else None
        return {
            "id": account.id,
            "key": account.key,
            "login": account.login,
            "world": self._lobby.settings.daemon.name,
            "place": where.place,
            "room": where.room,
            "guild": ties.guild.id if ties and ties.guild else 0,
            "friends": address(ties.friends) if ties else "",
        }
