"""Everything that happened since a sync position, in order and without gaps."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

from linbound.matrix.events import (
    CREATE,
    ENCRYPTION,
    MEMBER,
    POWER_LEVELS,
    TOMBSTONE,
    RoomEvent,
    RoomNews,
)
from linbound.matrix.homeserver import Homeserver, Rejected
from linbound.store.matrix import HANDLED_KEPT_SECONDS

_TIMELINE_LIMIT = 50
_PAGE_LIMIT = 100


@dataclass(slots=True)
class Batch:
    """What one sync has brought, by room ID."""

    position: str
    inviters: dict[str, str] = field(default_factory=dict)
    entered: dict[str, list[RoomEvent]] = field(default_factory=dict)
    """The state of each room that is new."""
    events: list[tuple[str, RoomEvent]] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    reaches_back: bool = False
    """Whether history was read, which may hold events of an earlier batch."""


class Feed:
    """Reads for a bot. `follows` says whether a room has been entered already."""

    def __init__(self, homeserver: Homeserver, bot: str, follows: Callable[[str], bool]) -> None:
        self._homeserver = homeserver
        self._bot = bot
        self._follows = follows
        self._filter = {
            "state": {"types": [CREATE, ENCRYPTION, MEMBER, POWER_LEVELS, TOMBSTONE]},
            # Its own boards would wake the bot for nothing.
            "timeline": {"limit": _TIMELINE_LIMIT, "not_senders": [bot]},
        }

    async def read(self, since: str | None, seconds: float) -> Batch:
        """Wait so long for news. What came before the very first position is not for us."""
        sync = await self._homeserver.sync(since, self._filter, seconds)
        batch = Batch(sync.next_batch, left=list(sync.rooms.leave))
        for room_id, news in sync.rooms.invite.items():
            # The last is the real one; any others are the inviting server's say-so.
            for event in news.invite_state.events:
                if event.membership_of(self._bot) == "invite":
                    batch.inviters[room_id] = event.sender
        timelines = []
        for room_id, news in sync.rooms.join.items():
            if self._follows(room_id):
                events = await self._gap(room_id, since, news)
                events += news.state.events + news.timeline.events
            else:
                events = await self._since_invitation(room_id, sync.next_batch) if since else []
                batch.entered[room_id] = _state_before(events, news)
            batch.reaches_back |= news.timeline.limited or room_id in batch.entered
            timelines.append([(room_id, event) for event in events])
        # A game hears from many rooms. Each room's own order stands, whatever its clocks say.
        batch.events = list(heapq.merge(*timelines, key=lambda each: each[1].origin_server_ts))
        return batch

    async def _gap(self, room_id: str, since: str | None, news: RoomNews) -> list[RoomEvent]:
        if not news.timeline.limited or news.timeline.prev_batch is None:
            return []
        query = {"dir": "f", "from": since, "to": news.timeline.prev_batch}
        return await self._history(room_id, query, lambda _: False)

    async def _since_invitation(self, room_id: str, position: str) -> list[RoomEvent]:
        events = await self._history(room_id, {"dir": "b", "from": position}, self._is_arrival)
        return events[::-1]

    def _is_arrival(self, event: RoomEvent) -> bool:
        """Whether this is the bot's invitation, its joining without one, or long before now."""
        age = event.unsigned.get("age")
        if isinstance(age, int) and age > HANDLED_KEPT_SECONDS * 1000:
            return True  # Whether it has been acted on can no longer be told.
        membership = event.membership_of(self._bot)
        if membership != "join":
            return membership is not None
        before = event.unsigned.get("prev_content")
        return not isinstance(before, dict) or before.get("membership") not in ("invite", "join")

    async def _history(
        self, room_id: str, query: dict[str, str | None], is_end: Callable[[RoomEvent], bool]
    ) -> list[RoomEvent]:
        events: list[RoomEvent] = []
        while True:
            try:
                page = await self._homeserver.page(room_id, {**query, "limit": _PAGE_LIMIT})
            except Rejected as rejection:
                if rejection.forbidden:  # The bot has been put out, as the next sync will say.
                    return events
                raise
            for event in page.chunk:
                if is_end(event):
                    return events
                events.append(event)
            if page.end in (None, query["from"]):
                return events
            query = {**query, "from": page.end}


def _state_before(events: list[RoomEvent], news: RoomNews) -> list[RoomEvent]:
    to_come = {event.event_id for event in events}
    earlier = (event for event in news.timeline.events if event.event_id not in to_come)
    return [event for event in (*news.state.events, *earlier) if event.state_key is not None]
