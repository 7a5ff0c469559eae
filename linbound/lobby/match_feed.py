"""The one way by which a match's events reach its players, its spectators and its replay."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from twisted.internet.interfaces import IReactorTime

from linbound.lobby.connection import Connection
from linbound.lobby.players import Player
from linbound.lobby.room import Room
from linbound.wire.event import Event
from linbound.wire.lobby_events import AllowedItems, Left
from linbound.wire.match_events import Crater, MobileState
from linbound.wire.replay import MatchLog


class MatchFeed:
    """The log holds exactly what spectators are sent. Only a team learns what it carries."""

    def __init__(self, clock: IReactorTime, room: Room) -> None:
        self._clock = clock
        self._room = room
        self._began = clock.seconds()
        self._entrants = {member.login: member for member in room.members}
        self._encode_crater = cache(_encode_crater)  # Newcomers may share thousands.
        self.log = MatchLog()
        self.log.append(0, room.settings.encode())
        if room.allowed_items is not None:
            self.log.append(0, AllowedItems(room.allowed_items).encode())
        for member in room.members:
            self.log.append(0, member.describe())

    @property
    def elapsed_ms(self) -> int:
        return round((self._clock.seconds() - self._began) * 1000)

    def announce(self, events: Iterable[Event], cause: Connection | None = None) -> None:
        """Log and send events. The first that all see alike ends the request that caused them."""
        room, now = self._room, self.elapsed_ms
        for event in events:
            public = self._as_seen_by("", event)
            payload = public.encode()
            self.log.append(now, payload)
            if public is not event:
                for team in "", *room.team_sizes():
                    seen = self._as_seen_by(team, event)
                    room.team_audience(team).send(event.encode() if seen is event else payload)
            elif cause is not None and cause.request is not None:
                room.audience.relay(payload, cause)
            else:
                room.audience.send(payload)

    def catch_up(self, player: Player, state: Iterable[Event]) -> None:
        """Send one newcomer the state of the match, which names even those who have left it."""
        connection, team = player.connection, player.seat.team
        gone = [member for member in self._entrants.values() if member not in self._room.members]
        payloads = [
            *(member.describe() for member in gone),
            *(self._encode_for(team, event) for event in state),
            *(Left(member.login).encode() for member in gone),
        ]
        for payload in payloads:
            connection.send(payload)
        connection.channel.excuse(payloads)

    def _encode_for(self, team: str, event: Event) -> bytes:
        if isinstance(event, Crater):
            return self._encode_crater(event.x, event.y, event.radius, event.time_ms)
        return self._as_seen_by(team, event).encode()

    def _as_seen_by(self, team: str, event: Event) -> Event:
        if not (isinstance(event, MobileState) and event.items):
            return event
        return event if self._entrants[event.login].team == team else replace(event, items=())


def _encode_crater(x: int, y: int, radius: int, time_ms: int) -> bytes:
    return Crater(x, y, radius, time_ms).encode()
