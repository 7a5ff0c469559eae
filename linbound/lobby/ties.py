"""What is known of an online player's place in the community, and the changes to it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from linbound.store.addresses import Block
from linbound.store.standing import Guild, Sanction, Standing
from linbound.wire.community_events import Measure, Place, Relation, Role

# Shared, because most players have no ties and an empty set of one's own takes 216 bytes.
_NOBODY: frozenset[int] = frozenset()
_NO_MUTES: Mapping[str, Sanction] = MappingProxyType({})


class Whereabouts(NamedTuple):
    place: Place
    room: int = 0
    world: str = ""  # Empty for this one.


OFFLINE = Whereabouts(Place.OFFLINE)


class Pass(NamedTuple):
    """What a browser keeps in order to log in again."""

    login: str
    ticket: str
    guest: bool


class Ties:
    """A copy of what the store holds, so that chat and presence never wait for it."""

    __slots__ = ("blocked", "friends", "guild", "mutes", "role", "shown")

    def __init__(self, standing: Standing) -> None:
        self.role = standing.role
        self.guild = standing.guild
        self.friends = frozenset(standing.friends) or _NOBODY
        self.blocked = frozenset(standing.blocked) or _NOBODY
        self.mutes = standing.mutes or _NO_MUTES
        self.shown = OFFLINE  # What friends were last told.


class Related(NamedTuple):
    """Another account has become something else to the player."""

    other_id: int
    login: str
    relation: Relation


class Enrolled(NamedTuple):
    """The player has joined a guild, or left one."""

    guild: Guild | None


class Appointed(NamedTuple):
    role: Role


class Sanctioned(NamedTuple):
    """A ban or mute, or with no measure a kick. With a block, it is only for a player there."""

    measure: Measure | None
    sanction: Sanction
    block: Block | None


class Unmuted(NamedTuple):
    block: Block | None


Change = Related | Enrolled | Appointed | Sanctioned | Unmuted
