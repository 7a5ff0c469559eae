"""The parts of a homeserver's answers that are read, and the event types that are written."""

from typing import Any

from pydantic import BaseModel, Field, OnErrorOmit

GAME = "m.room.game"
ACTION = "m.room.game.action"
MESSAGE = "m.room.message"
MEMBER = "m.room.member"
CREATE = "m.room.create"
POWER_LEVELS = "m.room.power_levels"
ENCRYPTION = "m.room.encryption"
TOMBSTONE = "m.room.tombstone"
# In the creation event of a room that the bot made, this names the game that it is for.
MADE_FOR = "linbound.game"
# Or this names the `player` and the `game_room` of a direct room.
DIRECT_FOR = "linbound.direct"


class RoomEvent(BaseModel):
    """Its content is whatever its sender chose."""

    type: str
    sender: str
    content: dict[Any, Any]
    event_id: str = ""
    origin_server_ts: int = 0
    state_key: str | None = None
    unsigned: dict[Any, Any] = Field(default_factory=dict)

    def sent_before(self, moment: float, now: float) -> bool:
        """Judged by its age where that is given, since the homeserver's clock is not ours."""
        age = self.unsigned.get("age")
        sent = round(now * 1000) - age if isinstance(age, int) else self.origin_server_ts
        return sent < round(moment * 1000)

    def membership_of(self, user: str) -> object:
        """The membership that this event gives a user, or None."""
        about_user = self.type == MEMBER and self.state_key == user
        return self.content.get("membership") if about_user else None


# One odd event from another server must not make a whole answer unreadable.
Events = list[OnErrorOmit[RoomEvent]]


class EventSection(BaseModel):
    events: Events = Field(default_factory=list)
    limited: bool = False
    prev_batch: str | None = None


class RoomNews(BaseModel):
    state: EventSection = Field(default_factory=EventSection)
    timeline: EventSection = Field(default_factory=EventSection)
    invite_state: EventSection = Field(default_factory=EventSection)


class SyncRooms(BaseModel):
    join: dict[str, RoomNews] = Field(default_factory=dict)
    invite: dict[str, RoomNews] = Field(default_factory=dict)
    leave: dict[str, RoomNews] = Field(default_factory=dict)


class SyncResponse(BaseModel):
    next_batch: str
    rooms: SyncRooms = Field(default_factory=SyncRooms)


class EventPage(BaseModel):
    chunk: Events
    end: str | None = None
