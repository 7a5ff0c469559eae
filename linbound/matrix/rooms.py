"""What the bot knows of a room."""

from dataclasses import dataclass, field

from linbound.matrix.events import (
    CREATE,
    DIRECT_FOR,
    ENCRYPTION,
    MADE_FOR,
    MEMBER,
    TOMBSTONE,
    RoomEvent,
)
from linbound.matrix.messages import plain_name


@dataclass(slots=True)
class MatrixRoom:
    """A room that the bot is in, or has yet to join. The bot is not among its members."""

    joined: bool = True
    members: dict[str, str] = field(default_factory=dict)
    """Display names by user ID."""
    invited: set[str] = field(default_factory=set)
    encrypted: bool = False
    game: str = ""
    """What starts here when no game is named. Without one, it is the first that is installed."""
    predecessor: str = ""
    successor: str = ""
    """The IDs of the rooms that this one says it replaces, and is replaced by."""
    only_as_successor: bool = False
    """Whether the bot is to stay only if this turns out to be the upgrade of one of its rooms."""
    via: str = ""
    """A server through which to join."""
    player: str = ""
    game_room: str = ""
    """In a direct room that the bot made: whose secrets it is for, and from which room's game."""

    def note(self, event: RoomEvent) -> None:
        """Take in a state event."""
        if event.type == MEMBER and (user := event.state_key):
            membership = event.content.get("membership")
            self.members.pop(user, None)
            self.invited.discard(user)
            if membership == "join":
                self.members[user] = plain_name(event.content.get("displayname"))
            elif membership == "invite":
                self.invited.add(user)
        elif event.type == ENCRYPTION and event.state_key == "":
            self.encrypted = True
        elif event.type == CREATE:
            self.game = plain_name(event.content.get(MADE_FOR)) or self.game
            self.predecessor = _text_in(event.content.get("predecessor"), "room_id")
        elif event.type == TOMBSTONE and event.state_key == "":
            replacement = _text_in(event.content, "replacement_room")
            self.successor = replacement if replacement.startswith("!") else ""

    def note_own_creation(self, event: RoomEvent) -> None:
        """Take in a creation event that the bot sent. Anyone else's could ask for any secrets."""
        self.player = _text_in(event.content.get(DIRECT_FOR), "player")
        self.game_room = _text_in(event.content.get(DIRECT_FOR), "game_room")

    def holds_only(self, user: str) -> bool:
        """Whether nobody else is in the room or invited to it."""
        return {*self.members, *self.invited} <= {user}

    def name_of(self, user: str) -> str:
        """A member's display name, or its user ID if that would leave doubt."""
        name = self.members.get(user, "")
        distinct = name and not name.startswith("@") and [*self.members.values()].count(name) == 1
        return name if distinct else plain_name(user)


def _text_in(content: object, key: str) -> str:
    value = content.get(key) if isinstance(content, dict) else None
    return value if isinstance(value, str) and value.isprintable() else ""
