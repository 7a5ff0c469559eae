"""The changes to an account that the store has recorded and its world must hear of."""

from typing import NamedTuple, Self

from linbound.store.accounts import Sanction
from linbound.store.addresses import Block
from linbound.store.contacts import Related
from linbound.store.standing import Guild
from linbound.wire.community_events import Measure, Role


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

    @classmethod
    def kick(cls, sentence: str, block: Block | None = None) -> Self:
        return cls(None, Sanction(sentence, None), block)


class Unmuted(NamedTuple):
    block: Block | None


class WhisperLeft(NamedTuple):
    """A whisper waits for the player, who may have come since its author looked."""


Change = Related | Enrolled | Appointed | Sanctioned | Unmuted | WhisperLeft
