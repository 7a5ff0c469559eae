"""Who is logged in."""

from typing import TYPE_CHECKING

from linbound.lobby.connection import Audience, Connection, Reach, per_second
from linbound.lobby.requests import State
from linbound.net.peer import Peer
from linbound.store.accounts import Account
from linbound.wire.codes import Refusal, Status

if TYPE_CHECKING:
    from linbound.lobby.room import Member
    from linbound.lobby.ties import Ties

_LOBBY, _ROOM, _MATCH = State.LOBBY, State.ROOM, State.MATCH


class Player:
    """One login on one connection. Logging in again makes a new Player."""

    __slots__ = ("account", "channel", "chats", "connection", "member", "ties")

    ties: "Ties"  # Given as soon as the player is admitted.

    def __init__(
        self, account: Account, connection: Connection, channel: Audience, chats_per_second: float
    ) -> None:
        self.account = account
        self.connection = connection
        self.channel = channel
        self.chats = per_second(chats_per_second)
        self.member: Member | None = None

    @property
    def login(self) -> str:
        return self.account.login

    @property
    def is_gone(self) -> bool:
        """Whether the player has been out of reach for too long to count as online."""
        return self.connection.reach is Reach.GONE

    @property
    def state(self) -> State:
        if self.member is None:
            return _LOBBY
        return _ROOM if self.member.room.match is None else _MATCH

    @property
    def seat(self) -> "Member":
        """The player's place in a room, for handlers that are allowed only there."""
        assert self.member is not None
        return self.member

    @property
    def team_seat(self) -> "Member":
        """Like `seat`, for what a spectator may not do."""
        if not self.seat.team:
            raise Refusal(Status.FORBIDDEN, "A spectator can only watch and chat.")
        return self.seat


class BarePlayer:
    """A login in the bare dialect, which can neither chat nor play."""

    __slots__ = ("account", "heard_at", "peer")

    def __init__(self, account: Account, peer: Peer, now: float) -> None:
        self.account = account
        self.peer = peer
        self.heard_at = now
