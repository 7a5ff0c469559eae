"""Joins, leaves and makes rooms. Homeservers limit these apart from messages."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from twisted.internet.interfaces import IReactorTime

from linbound.game import State
from linbound.matrix.events import DIRECT_FOR, ENCRYPTION, GAME, MADE_FOR
from linbound.matrix.homeserver import Homeserver, Rejected
from linbound.matrix.outbox import Outbox
from linbound.net.limits import TokenBuckets

ROOMS_PER_HOUR = 10
_MAX_WAITING_EXITS = 1000
ALWAYS_ENCRYPTS = "My homeserver encrypts every room that I make, and I cannot read those."
# A homeserver that encrypts private rooms by default tells them by their preset. The initial state
# takes precedence over a preset, so these rooms are private all the same.
_UNENCRYPTED_PRIVATE = {
    "preset": "public_chat",
    "visibility": "private",
    "initial_state": [{"type": "m.room.join_rules", "content": {"join_rule": "invite"}}],
}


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
        self._room_quotas = TokenBuckets(ROOMS_PER_HOUR / 3600, ROOMS_PER_HOUR)

    def stop(self) -> None:
        """Abandon all that is not done."""
        for outbox in self._joins, self._exits, self._creations:
            outbox.stop()

    def join(self, room_id: str, via: str) -> None:
        """Accept an invitation, or follow an upgrade."""
        self._joins.put(f"joining {room_id}", partial(self._join, room_id, via))

    def leave(self, room_id: str, reason: str) -> None:
        """Leave a room, or decline an invitation."""
        if len(self._exits) < _MAX_WAITING_EXITS:
            request = self._homeserver.request
            job = partial(request, "POST", "rooms", room_id, "leave", body={"reason": reason})
            self._exits.put(f"leaving {room_id}", job)

    def make_room(self, origin: str, user: str, game: str, title: str) -> None:
        """Make a room for a user who asked in another."""
        options = {
            "name": title,
            "creation_content": {MADE_FOR: game},
            # This guards timeline events of the type as well as state events.
            "power_level_content_override": {"events": {GAME: 100}, "invite": 0},
        }
        news = f"You are invited to {title}, and may invite others. Its ID is "
        self._make(f"making a room for {user}", origin, user, options, news)

    def make_direct_room(self, game_room: str, player: str, title: str) -> None:
        """Make a room for one player's secrets, to which nobody else can be invited."""
        options = {
            "name": f"{title} (only you)",
            "is_direct": True,
            "creation_content": {DIRECT_FOR: {"player": player, "game_room": game_room}},
            "power_level_content_override": {"invite": 100},
        }
        self._make(f"making a direct room for {player} in {game_room}", game_room, player, options)

    def _make(self, key: str, origin: str, user: str, options: State, news: str = "") -> None:
        if key in self._creations:
            return
        if self._room_quotas[user].take(self._clock.seconds()):
            self._creations.put(key, partial(self._create, origin, user, options, news))
        else:
            self._reply(origin, f"I make at most {ROOMS_PER_HOUR} rooms an hour for one person.")

    async def _join(self, room_id: str, via: str) -> None:
        try:
            await self._homeserver.join(room_id, via)
        except Rejected:
            self._shut_out(room_id)
            raise

    async def _create(self, origin: str, user: str, options: State, news: str) -> None:
        try:
            options = _UNENCRYPTED_PRIVATE | options | {"invite": [user]}
            room_id = await self._homeserver.create_room(options)
        except Rejected:
            self._reply(origin, "The homeserver would not let me make a room.")
            raise
        # A job of its own, so that trying it again makes no second room.
        self._joins.put(f"checking {room_id}", partial(self._check, room_id, origin, user, news))

    async def _check(self, room_id: str, origin: str, user: str, news: str) -> None:
        if all(event.type != ENCRYPTION for event in await self._homeserver.state(room_id)):
            if news:
                self._reply(origin, news + room_id)
            return
        self._reply(origin, ALWAYS_ENCRYPTS)
        withdrawal = {"user_id": user, "reason": ALWAYS_ENCRYPTS}
        with suppress(Rejected):  # They have declined already.
            await self._homeserver.request("POST", "rooms", room_id, "kick", body=withdrawal)
        self.leave(room_id, ALWAYS_ENCRYPTS)
