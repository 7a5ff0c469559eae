"""Joins, leaves and makes rooms. Homeservers limit these apart from messages."""

from collections.abc import Callable
from functools import partial

from twisted.internet.interfaces import IReactorTime

from linbound.matrix.events import GAME, MADE_FOR
from linbound.matrix.homeserver import Homeserver, Rejected
from linbound.matrix.outbox import Outbox
from linbound.net.limits import TokenBuckets

ROOMS_PER_HOUR = 10
_MAX_WAITING_EXITS = 1000


class RoomManager:
    """`reply` says something in a room, and `shut_out` hears of a room that cannot be joined."""

    def __init__(
        self,
        clock: IReactorTime,
        homeserver: Homeserver,
        reply: Callable[[str, str], None],
        shut_out: Callable[[str], None],
    ) -> None:
        self._clock = clock
        self._homeserver = homeserver
        self._reply = reply
        self._shut_out = shut_out
        # Apart, so that a flood of unwanted invitations delays no wanted one.
        self._joins, self._exits, self._creations = Outbox(clock), Outbox(clock), Outbox(clock)
        self._allowances = TokenBuckets(ROOMS_PER_HOUR / 3600, ROOMS_PER_HOUR)

    def stop(self) -> None:
        """Abandon all that is not done."""
        for outbox in self._joins, self._exits, self._creations:
            outbox.stop()

    def join(self, room_id: str) -> None:
        """Accept an invitation."""
        self._joins.put(f"joining {room_id}", partial(self._join, room_id))

    def leave(self, room_id: str, reason: str) -> None:
        """Leave a room, or decline an invitation."""
        if len(self._exits) < _MAX_WAITING_EXITS:
            request = self._homeserver.request
            job = partial(request, "POST", "rooms", room_id, "leave", body={"reason": reason})
            self._exits.put(f"leaving {room_id}", job)

    def make_room(self, origin: str, user: str, game: str, title: str) -> None:
        """Make a room for a user who asked in another."""
        if self._allowances[user].take(self._clock.seconds()):
            job = partial(self._create, origin, user, game, title)
            self._creations.put(f"making a room for {user}", job)
        else:
            self._reply(origin, f"I make at most {ROOMS_PER_HOUR} rooms an hour for one person.")

    async def _join(self, room_id: str) -> None:
        try:
            await self._homeserver.join(room_id)
        except Rejected:
            self._shut_out(room_id)
            raise

    async def _create(self, origin: str, user: str, game: str, title: str) -> None:
        options = {
            "name": title,
            "preset": "private_chat",
            "invite": [user],
            "creation_content": {MADE_FOR: game},
            # This guards timeline events of the type as well as state events.
            "power_level_content_override": {"events": {GAME: 100}, "invite": 0},
        }
        try:
            room_id = await self._homeserver.create_room(options)
        except Rejected:
            self._reply(origin, "The homeserver would not let me make a room.")
            raise
        self._reply(
            origin, f"You are invited to {title}, and may invite others. Its ID is {room_id}"
        )
