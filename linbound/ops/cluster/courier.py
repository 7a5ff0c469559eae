"""The courier of a world in a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from twisted.python.failure import Failure

from linbound.lobby.courier import NOBODY, Courier
from linbound.lobby.lobby import Lobby
from linbound.lobby.players import BarePlayer, Player
from linbound.lobby.ties import OFFLINE, Change, Pass, Sanctioned, Whereabouts
from linbound.net.limits import TokenBuckets
from linbound.ops.cluster import passes
from linbound.ops.cluster.bus import Bus
from linbound.ops.cluster.letters import (
    Contested,
    Letter,
    Moved,
    Outdated,
    OutdatedEveryone,
    Pulse,
    Told,
    ToldEveryone,
    ToldGuild,
    WorldsChanged,
    address,
    write,
)
from linbound.ops.cluster.line import BusDown
from linbound.ops.cluster.presence import Presence
from linbound.wire.codes import CloseReason, Refusal, Status
from linbound.wire.community_events import Location, Place, RoomInvitation, World

MAX_UNSENT_CHANGES = 10_000
PASSES_PER_MINUTE = 10
_CUT_OFF = "The other worlds are out of reach; try again in a moment."


@contextmanager
def _refusing_when_down() -> Iterator[None]:
    try:
        yield
    except BusDown:
        raise Refusal(Status.BUSY, _CUT_OFF) from None


class ClusterCourier(Courier):
    """Serves this world's players directly, and uses the bus only for the others."""

    def __init__(self, lobby: Lobby, bus: Bus) -> None:
        super().__init__(lobby)
        self._bus = bus
        self._name = lobby.settings.daemon.name
        self._unsent: deque[tuple[str, Change | Outdated]] = deque(maxlen=MAX_UNSENT_CHANGES)
        self._owes_outdating = False
        self._passes = TokenBuckets(PASSES_PER_MINUTE / 60, PASSES_PER_MINUTE)
        self.presence = Presence(lobby, bus)
        self.other_worlds: list[World] = []
        self.reached_at: Callable[[], dict[str, Any]] = dict
        """Gives the fields of this world's row that say how to reach it."""

    @property
    def is_cut_off(self) -> bool:
        return not self._bus.is_up

    async def find(self, key: str) -> tuple[int, str] | None:
        if self._lobby.logins.online_as(key):
            return await super().find(key)
        with _refusing_when_down():
            found = await self._bus.ask("find", key=key)
        return (found[0], found[1].decode()) if found else None

    async def locate(self, account_ids: Iterable[int]) -> dict[int, Whereabouts]:
        account_ids, found = list(account_ids), []
        if absent := self._absent(account_ids):
            with suppress(BusDown):
                found = await self._bus.ask("locate", accounts=absent)
        places = await super().locate(account_ids)  # Only now, as they may have moved meanwhile.
        for each, place, room, world in found:
            if places[each] == OFFLINE:
                places[each] = Whereabouts(Place(place.decode()), room, world.decode())
        return places

    def tell(self, account_ids: Iterable[int], payload: bytes, author_id: int = NOBODY) -> None:
        account_ids = list(account_ids)
        super().tell(account_ids, payload, author_id)
        if absent := self._absent(account_ids):
            self._bus.send("tell", accounts=absent, letter=write(Told(payload, author_id)))

    def tell_guild(self, guild_id: int, payload: bytes, author_id: int = NOBODY) -> None:
        super().tell_guild(guild_id, payload, author_id)
        letter = write(ToldGuild(guild_id, payload, author_id))
        self._bus.send("tell_guild", guild=guild_id, letter=letter)

    def tell_everyone(self, payload: bytes, author_id: int = NOBODY) -> None:
        super().tell_everyone(payload, author_id)
        letter = write(ToldEveryone(self._name, payload, author_id))
        self._bus.send("tell_all", channel=self._bus.common_channel, letter=letter)

    def invite(self, account_id: int, invitation: RoomInvitation, author_id: int) -> None:
        if account_id not in self._lobby.logins:
            invitation = replace(invitation, world=self._name)
        super().invite(account_id, invitation, author_id)

    def change(self, account_ids: Iterable[int], change: Change) -> None:
        account_ids = list(account_ids)
        super().change(account_ids, change)
        if account_ids:  # Even those who are here may be logging in elsewhere.
            self._send_change(address(account_ids), change)

    def show(self, player: Player) -> None:
        super().show(player)
        self.update(player)

    def worlds(self) -> list[World]:
        return sorted([self.own_row(), *self.other_worlds], key=lambda world: world.name)

    def own_row(self) -> World:
        """This world in the list."""
        return replace(super().worlds()[0], **self.reached_at())

    def check_entry(self, account_id: int | None) -> None:
        if self.is_cut_off and not self.presence.holds(account_id):
            raise Refusal(Status.BUSY, _CUT_OFF)

    async def claim(self, player: Player | BarePlayer) -> None:
        account_id = player.account.id
        was_here = self.presence.holds(account_id)
        try:
            if await self.presence.claim(player):
                self.rereader.reread([account_id])
        except BusDown:
            if was_here or self._lobby.logins.get(account_id) is not player:
                return
            if isinstance(player, Player):  # With this reason, a client tries again.
                self._lobby.switchboard.close(player.connection, CloseReason.SLOW)
            else:
                self._lobby.switchboard.bare.dismiss(player)

    def release(self, account_id: int) -> None:
        self.presence.release(account_id)

    def update(self, player: Player) -> None:
        self.presence.put(player.account.id)

    def outdate(self, account_id: int) -> None:
        self._send_change(address([account_id]), Outdated())

    def outdate_everyone(self) -> None:
        def keep(failure: Failure) -> None:
            failure.trap(BusDown)
            self._owes_outdating = True
            self.rereader.reread_everyone()  # The letter will not come back to us.

        self._owes_outdating = False
        letter = write(OutdatedEveryone())
        self._bus.ask("tell_all", channel=self._bus.common_channel, letter=letter).addErrback(keep)

    async def send_ahead(self, world: str, held: Pass) -> str:
        if not any(each.name == world for each in self.other_worlds):
            return await super().send_ahead(world, held)
        if not self._passes[held.login].take(self._lobby.clock.seconds()):
            raise Refusal(Status.BUSY, "You are changing worlds too fast.")
        with _refusing_when_down():
            return await passes.leave(self._bus, world, held)

    async def collect(self, code: str) -> Pass | None:
        with _refusing_when_down():
            return await passes.take(self._bus, self._name, code)

    def catch_up(self) -> None:
        """Make good what was neither sent nor received while the bus was down."""
        unsent = list(self._unsent)
        self._unsent.clear()
        for accounts, change in unsent:
            # A later change may have undone this one. Only of a kick has the store no record.
            is_kick = isinstance(change, Sanctioned) and change.measure is None
            self._send_change(accounts, change if is_kick else Outdated())
        if self._owes_outdating:
            self.outdate_everyone()
        self.rereader.reread_everyone(show_friends=True)

    def receive(self, account_ids: list[int], letter: Letter) -> None:
        """Act on a letter from another world."""
        match letter:
            case Told(payload, author_id):
                super().tell(account_ids, payload, author_id)
            case ToldGuild(guild_id, payload, author_id):
                super().tell_guild(guild_id, payload, author_id)
            case ToldEveryone(world, payload, author_id):
                is_too_much = author_id != NOBODY and self._lobby.channels.is_backed_up
                if world != self._name and not is_too_much:
                    super().tell_everyone(payload, author_id)
            case Moved(account_id, login, where):
                # Of its own players this world knows best, until it evicts one and asks again.
                is_here = isinstance(self._lobby.logins.get(account_id), Player)
                if not is_here and where.world != self._name:
                    super().tell(account_ids, Location(login, *where).encode())
            case Contested():
                for account_id in account_ids:
                    self.presence.put(account_id)
            case Outdated():
                self.rereader.reread(account_ids)
            case OutdatedEveryone():
                self.rereader.reread_everyone()
            case Pulse() | WorldsChanged():
                pass
            case _:
                super().change(account_ids, letter)
                # A later change made on this world may have overtaken the letter.
                self.rereader.reread(account_ids)

    def _absent(self, account_ids: Iterable[int]) -> str:
        return address(each for each in account_ids if each not in self._lobby.logins)

    def _send_change(self, accounts: str, change: Change | Outdated) -> None:
        def keep(failure: Failure) -> None:
            failure.trap(BusDown)
            self._unsent.append((accounts, change))

        self._bus.ask("change", accounts=accounts, letter=write(change)).addErrback(keep)
