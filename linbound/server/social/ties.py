"""Indexes the guilds and blocks of those logged in, so that no message has to walk them all."""

from linbound.server.sessions.audience import Audience
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Player
from linbound.server.sessions.outgoing import Outgoing


class TieIndex:
    """`guilds` has each guild's members, and `blockers` those who block each account."""

    def __init__(self, outgoing: Outgoing) -> None:
        self._outgoing = outgoing
        self.guilds: dict[int, Audience] = {}
        self.blockers: dict[int, set[Connection]] = {}

    def add(self, player: Player) -> None:
        if player.guild:
            audience = self.guilds.setdefault(player.guild.id, Audience(self._outgoing))
            audience.add(player.connection)
        for other_id in player.blocked:
            self.blockers.setdefault(other_id, set()).add(player.connection)

    def remove(self, player: Player, *_: object) -> None:
        if player.guild:
            self.guilds[player.guild.id].discard(player.connection)
            if not self.guilds[player.guild.id]:
                del self.guilds[player.guild.id]
        for other_id in player.blocked:
            self.blockers[other_id].remove(player.connection)
            if not self.blockers[other_id]:
                del self.blockers[other_id]
