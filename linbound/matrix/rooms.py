"""What the bot knows of a room."""

from dataclasses import dataclass, field

from linbound.matrix.events import CREATE, ENCRYPTION, MADE_FOR, MEMBER, RoomEvent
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

    def name_of(self, user: str) -> str:
        """A member's display name, or its user ID if that would leave doubt."""
        name = self.members.get(user, "")
        distinct = name and not name.startswith("@") and [*self.members.values()].count(name) == 1
        return name if distinct else plain_name(user)
