"""A player's view of one game room."""

import json
from collections.abc import Callable
from secrets import token_hex
from typing import Any, NoReturn

from twisted.internet.task import deferLater

from linbound.config.errors import printable
from linbound.game import State
from linbound.matrix.events import (
    ACTION,
    CREATE,
    GAME,
    MADE_FOR,
    MESSAGE,
    TOMBSTONE,
    RoomEvent,
    RoomNews,
)
from linbound.matrix.homeserver import (
    POLL_SECONDS,
    Homeserver,
    MatrixError,
    RateLimited,
    Unavailable,
    retry_delays,
)
from linbound.matrix.messages import GREETING


class Removed(MatrixError):
    """The player has left the room or has been put out, or the room has been replaced."""


def maker_of(state: list[RoomEvent]) -> str | None:
    """The bot, if it made the room that has this state."""
    made = (event for event in state if event.type == CREATE and MADE_FOR in event.content)
    return next((event.sender for event in made), None)


async def acting_as_bots(homeserver: Homeserver, room_id: str) -> set[str]:
    """Those who have lately sent a room a board or the bot's greeting, as any member may."""
    senders = set()
    for kind in GAME, MESSAGE:
        query = {"dir": "b", "limit": 100, "filter": json.dumps({"types": [kind]})}
        for event in (await homeserver.page(room_id, query)).chunk:
            if event.type == GAME or event.content.get("body") == GREETING:
                senders.add(event.sender)
    return senders


class GameRoom:
    """Follows the `m.room.game` events of one sender, since any member may be able to send one."""

    def __init__(self, reactor: Any, homeserver: Homeserver, room_id: str, bot: str) -> None:
        self._reactor = reactor
        self._homeserver = homeserver
        self._room_id = room_id
        self._bot = bot
        self._wanted = {"types": [GAME], "senders": [bot]}
        self.trouble = ""
        """Why the homeserver is being waited for, if it is."""

    async def follow(self, show: Callable[[State], None]) -> NoReturn:
        """Pass on each newest content, which is empty while there is no game."""
        position = None
        while True:
            position = await self._persist(self._read, position, show)

    async def act(self, action: State) -> None:
        """Send an action, once, however many tries that takes."""
        await self._persist(self._homeserver.send, self._room_id, ACTION, action, token_hex(12))

    async def _read(self, since: str | None, show: Callable[[State], None]) -> str:
        # The timeline is not filtered: Synapse omits a room whose latest events all fail a filter.
        rooms = {"rooms": [self._room_id], "state": {"types": [GAME, TOMBSTONE]}}
        sync = await self._homeserver.sync(since, rooms, POLL_SECONDS if since else 0)
        if self._room_id in sync.rooms.leave and since:
            raise Removed("You are no longer in the room.")
        news = sync.rooms.join.get(self._room_id, RoomNews())
        for event in (*news.timeline.events[::-1], *news.state.events):
            successor = event.content.get("replacement_room")
            if (event.type, event.state_key) == (TOMBSTONE, "") and successor:
                raise Removed(f"This room has been upgraded. Play in '{printable(successor)}' now.")
        newest = self._newest(news.timeline.events)
        if newest is None and news.timeline.limited:
            query = {"dir": "b", "limit": 1, "filter": json.dumps(self._wanted)}
            newest = self._newest((await self._homeserver.page(self._room_id, query)).chunk)
        newest = newest or self._newest(news.state.events)
        if newest or since is None:
            show(newest.content if newest else {})
        return sync.next_batch

    def _newest(self, events: list[RoomEvent]) -> RoomEvent | None:
        genuine = (each for each in events[::-1] if (each.type, each.sender) == (GAME, self._bot))
        return next(genuine, None)

    async def _persist(self, request: Callable[..., Any], *arguments: object) -> Any:
        delays = retry_delays()
        while True:
            try:
                answer = await request(*arguments)
            except RateLimited as limit:
                self.trouble, delay = "The homeserver is slowing you down.", limit.seconds
            except Unavailable as error:
                self.trouble, delay = f"Trying again: {error}", next(delays)
            else:
                self.trouble = ""
                return answer
            await deferLater(self._reactor, delay)
            self.trouble = ""
