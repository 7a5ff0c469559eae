"""What a saved room holds. This is a stored format: add fields with defaults, and rename none."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import TypeAdapter

from linbound.game import Result
from linbound.server.matches.hosting import HostedMatch
from linbound.server.rooms.room import Member, Reservation, Room
from linbound.store.identity.rating import Skill

FORMAT: Literal[1] = 1


@dataclass(slots=True)
class SavedMember:
    login: str
    team: str
    ready: bool
    strength: str
    account_id: int | None
    kit: Any
    stood_aside: bool = False
    is_program: bool = False


@dataclass(slots=True)
class SavedAccount:
    """As much of an account as a result needs, should it be deleted during the match."""

    id: int
    skill: Skill | None

    def skill_in(self, game: str) -> Skill | None:
        return self.skill


@dataclass(slots=True)
class SavedMatch:
    """`state` is the game's own. A match that has a `result` only awaits being recorded."""

    id: str
    elapsed: float
    map: str
    mode: str
    accounts: dict[str, SavedAccount]
    departed: list[SavedMember]
    log_sizes: tuple[int, int] | None
    state: Any
    result: Result | None


@dataclass(slots=True)
class SavedRoom:
    """`attempts` counts the restorings that began and did not end."""

    format: Literal[1]
    name: str
    named_by: int | None
    password: str
    game: str
    setup: Any
    members: list[SavedMember]
    owner: str
    invited: set[int] = field(default_factory=set)
    kicked: set[int] = field(default_factory=set)
    match: SavedMatch | None = None
    attempts: int = 0
    rated: bool = True
    reserved: Reservation | None = None

    @property
    def accounts(self) -> list[int]:
        return [each.account_id for each in self.members if each.account_id is not None]

    @property
    def players(self) -> list[int]:
        """The accounts that are not spectators."""
        return [each.account_id for each in self.members if each.account_id and each.team]

    def take_out(self, leavers: list[SavedMember]) -> None:
        self.members = [each for each in self.members if each not in leavers]
        if self.match is not None:
            self.match.departed += [each for each in leavers if each.team]


_ROOM = TypeAdapter(SavedRoom)
encode_room = _ROOM.serializer.to_json
decode_room = _ROOM.validate_json


def describe_room(room: Room, hosted: HostedMatch | None) -> SavedRoom:
    """It calls the game's code, which may raise."""
    return SavedRoom(
        FORMAT,
        room.name,
        room.named_by,
        room.password,
        room.game,
        room.setup.save(),
        list(map(_describe_member, room.everyone)),
        room.owner.login if room.owner else "",
        room.invited,
        room.kicked,
        None if hosted is None else _describe_match(hosted),
        rated=room.rated,
        reserved=room.reserved,
    )


def _describe_member(member: Member) -> SavedMember:
    return SavedMember(
        member.login,
        member.team,
        member.ready,
        member.strength,
        member.account_id,
        member.kit,
        member.stood_aside,
        member.is_program,
    )


def _describe_match(hosted: HostedMatch) -> SavedMatch:
    room = hosted.room
    return SavedMatch(
        hosted.id,
        hosted.elapsed,
        room.setup.map,
        room.setup.mode,
        {
            login: SavedAccount(account.id, account.skill_in(room.game))
            for login, account in hosted.accounts.items()
        },
        list(map(_describe_member, hosted.departed_members)),
        hosted.log.sizes,
        None if hosted.result else hosted.match.save(),
        hosted.result,
    )
