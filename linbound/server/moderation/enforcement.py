"""Gives effect to roles, mutes, bans and kicks on those who are logged in."""

from collections.abc import Callable, Mapping

from linbound.server.accounts import notices
from linbound.server.sessions.logins import Login, Logins, Player
from linbound.server.signal import Signal
from linbound.server.social.changes import Appointed, Change, Sanctioned, Unmuted
from linbound.store.accounts import Sanction
from linbound.store.addresses import Block
from linbound.store.standing import OWN_ACCOUNT
from linbound.wire.codes import CloseReason
from linbound.wire.community_events import Measure, OwnRole, Role


class Enforcement:
    """`end` ends a login. `on_silenced` hears of each account that is banned or muted."""

    def __init__(
        self,
        logins: Logins,
        end: Callable[[Login, CloseReason], None],
        wall_time: Callable[[], float],
    ) -> None:
        self.on_silenced = Signal[[int]]()
        self._logins = logins
        self._end = end
        self._now = wall_time

    def greet(self, player: Player) -> None:
        """Tell a player who has just logged in of any role or mute."""
        if player.role is not Role.PLAYER:
            player.connection.send(OwnRole(player.role).encode())
        if player.mutes:
            self._tell_of_mutes(player)

    def apply(self, account_id: int, change: Change) -> None:
        login = self._logins.get(account_id)
        match change, login:
            case Sanctioned(block=block), _ if block is None or (
                login and block.holds(login.origin)
            ):
                self._sanction(account_id, login, change)
            case Appointed(role), Player() as player:
                player.role = role
                player.connection.send(OwnRole(role).encode())
                if role is not Role.PLAYER:
                    self._unmute(player, player.mutes.keys() - {OWN_ACCOUNT})
            case Unmuted(block), Player() as player:
                self._unmute(player, {_source(block)})

    def set_mutes(self, player: Player, mutes: Mapping[str, Sanction]) -> None:
        """Replace a player's mutes, and tell them if that changes the one that binds."""
        before, player.mutes = notices.binding(player.mutes, self._now()), mutes
        if (after := notices.binding(mutes, self._now())) != before:
            self._tell_of_mutes(player)
        if after:
            self.on_silenced(player.account.id)

    def _sanction(self, account_id: int, login: Login | None, change: Sanctioned) -> None:
        if change.measure:
            self.on_silenced(account_id)
        if isinstance(login, Player) and change.measure is Measure.MUTE:
            login.mutes = {**login.mutes, _source(change.block): change.sanction}
            self._tell_of_mutes(login)
        elif login and change.measure is not Measure.MUTE:
            if isinstance(login, Player):
                notice = notices.sanction_notice(change.measure, change.sanction, self._now())
                login.connection.send(notice.encode())
            self._end(login, CloseReason.KICKED)

    def _unmute(self, player: Player, sources: set[str]) -> None:
        if not sources.isdisjoint(player.mutes):
            player.mutes = {each: player.mutes[each] for each in player.mutes.keys() - sources}
            self._tell_of_mutes(player)

    def _tell_of_mutes(self, player: Player) -> None:
        now = self._now()
        mute = notices.binding(player.mutes, now)
        notice = notices.sanction_notice(Measure.MUTE, mute, now) if mute else notices.UNMUTED
        player.connection.send(notice.encode())


def _source(block: Block | None) -> str:
    return block.text if block else OWN_ACCOUNT
