"""Reaches the players of every world in a cluster."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from linbound.ops.cluster.bus import Bus
from linbound.ops.cluster.line import BusDown
from linbound.ops.cluster.messages import (
    Announced,
    BusMessage,
    Contested,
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
from linbound.ops.cluster.worlds import ClusterWorlds, refusing_when_down
from linbound.server.sessions.logins import OFFLINE, Player, Whereabouts
from linbound.server.social.changes import Change
from linbound.server.social.router import NOBODY, PlayerRouter
from linbound.wire.community_events import Location, Place, RoomInvitation
from linbound.wire.game_events import GameInvitation


class ClusterRouter(PlayerRouter):
    """Serves this world's players directly, and uses the bus only for the others."""

    def __init__(self, bus: Bus, worlds: ClusterWorlds, *local_parts: Any) -> None:
        super().__init__(*local_parts)
        self._bus = bus
        self._worlds = worlds
        self._name = worlds.name

    async def find(self, key: str) -> tuple[int, str] | None:
        if self._logins.online_as(key):
            return await super().find(key)
        with refusing_when_down():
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
            self._bus.send("tell", accounts=absent, message=write(Told(payload, author_id)))

    def tell_guild(self, guild_id: int, payload: bytes, author_id: int = NOBODY) -> None:
        super().tell_guild(guild_id, payload, author_id)
        message = write(ToldGuild(guild_id, payload, author_id))
        self._bus.send("tell_guild", guild=guild_id, message=message)

    def tell_everyone(self, payload: bytes, author_id: int = NOBODY) -> None:
        super().tell_everyone(payload, author_id)
        message = write(ToldEveryone(self._name, payload, author_id))
        self._bus.send("tell_all", channel=self._bus.common_channel, message=message)

    def invite(
        self, account_id: int, invitation: RoomInvitation | GameInvitation, author_id: int
    ) -> None:
        if account_id not in self._logins:
            invitation = replace(invitation, world=self._name)
        super().invite(account_id, invitation, author_id)

    def change(self, account_ids: Iterable[int], change: Change) -> None:
        account_ids = list(account_ids)
        super().change(account_ids, change)
        if account_ids:  # Even those who are here may be logging in elsewhere.
            self._worlds.send_change(address(account_ids), change)

    def announce_stored(self) -> None:
        super().announce_stored()
        self._bus.send(
            "tell_all", channel=self._bus.common_channel, message=write(Announced(self._name))
        )

    def receive(self, account_ids: list[int], message: BusMessage) -> None:
        """Act on a message from another world."""
        match message:
            case Told(payload, author_id):
                super().tell(account_ids, payload, author_id)
            case ToldGuild(guild_id, payload, author_id):
                super().tell_guild(guild_id, payload, author_id)
            case ToldEveryone() | Announced():
                self._hear_broadcast(message)
            case Moved(account_id, login, where):
                # Of its own players this world knows best, until it evicts one and asks again.
                is_here = isinstance(self._logins.get(account_id), Player)
                if not is_here and where.world != self._name:
                    super().tell(account_ids, Location(login, *where).encode())
            case Contested():
                for account_id in account_ids:
                    self._worlds.update(account_id)
            case Outdated():
                self._worlds.on_outdated(account_ids, False)
            case OutdatedEveryone():
                self._worlds.reread_everyone()
            case Pulse() | WorldsChanged():
                pass
            case _:
                super().change(account_ids, message)
                # A later change made on this world may have overtaken the message.
                self._worlds.on_outdated(account_ids, False)

    def _hear_broadcast(self, message: ToldEveryone | Announced) -> None:
        if message.world == self._name:
            return
        if isinstance(message, Announced):
            super().announce_stored()
        elif message.author_id == NOBODY or not self._channels.is_backed_up:
            super().tell_everyone(message.payload, message.author_id)

    def _absent(self, account_ids: Iterable[int]) -> str:
        return address(each for each in account_ids if each not in self._logins)
