"""The ties of the players on this server, kept in step with the store."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from linbound.lobby import notices
from linbound.lobby.chat_memory import ChatMemory
from linbound.lobby.connection import Audience, Connection
from linbound.lobby.courier import Courier, whereabouts
from linbound.lobby.last_seen import LastSeen
from linbound.lobby.moderation import Moderation
from linbound.lobby.players import BarePlayer, Player
from linbound.lobby.ties import (
    OFFLINE,
    Appointed,
    Change,
    Enrolled,
    Related,
    Sanctioned,
    Ties,
    Unmuted,
    Whereabouts,
)
from linbound.net.addresses import origin_of
from linbound.net.limits import TokenBucket, TokenBuckets
from linbound.store.addresses import Block
from linbound.store.standing import OWN_ACCOUNT, Guild, Sanction, Standing
from linbound.wire.codes import CloseReason, Refusal, Status
from linbound.wire.community_events import Contact, Measure, OwnRole, Relation, Role

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

APPROACHES_AT_ONCE = 10
SECONDS_PER_APPROACH = 3
REPORTS_PER_HOUR = 20


class Community:
    """Indexes those online, so that nothing here has to walk them all."""

    def __init__(self, lobby: "Lobby", courier: Courier) -> None:
        self._lobby = lobby
        self._now = lobby.backend.wall_time
        settings = lobby.settings.community
        self.courier = courier
        self.last_seen = LastSeen(lobby.clock, lobby.backend)
        self.moderation = Moderation(lobby.backend, self.courier, self.last_seen)
        self.chat = ChatMemory(settings.remembered_lines)
        self.guilds: dict[int, Audience] = {}
        self.blockers: dict[int, set[Connection]] = {}  # By the account that they block.
        # By account or by origin, so that logging in again resets none of them.
        cooldown = settings.server_chat_cooldown
        self._server_lines = TokenBuckets(1 / cooldown, 1) if cooldown else None
        self._approaches = TokenBuckets(1 / SECONDS_PER_APPROACH, APPROACHES_AT_ONCE)
        self._reports = TokenBuckets(REPORTS_PER_HOUR / 3600, REPORTS_PER_HOUR)

    def arrived(self, player: Player, standing: Standing) -> None:
        """Give a player who has just been admitted their ties."""
        player.ties = ties = Ties(standing)
        self.note_seen(player)
        self._index_guild(player, None, ties.guild)
        for other_id in ties.blocked:
            self._index_block(player, other_id, True)

    def greet(self, player: Player) -> None:
        """Finish a login: tell the player of any role or mute, and their friends of them."""
        if player.ties.role is not Role.PLAYER:
            player.connection.send(OwnRole(player.ties.role).encode())
        if player.ties.mutes:
            self._tell_of_mutes(player)
        self.moved(player)

    def moved(self, player: Player) -> None:
        """A player has changed room, is gone or back, or their match has begun or ended."""
        if not player.connection.closed:
            self._show(player, whereabouts(player))

    def departed(self, player: Player, replaced: bool) -> None:
        """A player's connection has closed."""
        self.note_seen(player)
        self._index_guild(player, player.ties.guild, None)
        for other_id in player.ties.blocked:
            self._index_block(player, other_id, False)
        if not (replaced or self._lobby.stopping):
            self._show(player, OFFLINE)
            self.courier.release(player.account.id)

    def note_seen(self, player: Player | BarePlayer) -> None:
        """Record when and where a player was last heard from."""
        if isinstance(player, Player):
            origin, heard_at = player.connection.origin, player.connection.heard_at
        else:
            origin, heard_at = origin_of(player.peer.address), player.heard_at
        self.last_seen.note(player.account.id, origin, heard_at)

    def deaf_to(self, author_id: int) -> set[Connection]:
        """The connections that an author's messages skip: blockers', and the author's own."""
        author = self._lobby.logins.get(author_id)
        own = {author.connection} if isinstance(author, Player) else set()
        return own.union(self.blockers.get(author_id, ()))

    def require_voice(self, player: Player) -> None:
        """Refuse a player who is muted."""
        notices.refuse_under(Measure.MUTE, player.ties.mutes, self._now())

    def is_muted(self, player: Player) -> bool:
        return notices.binding(player.ties.mutes, self._now()) is not None

    def spend_server_line(self, player: Player) -> None:
        """Start a player's cooldown on server-wide chat, or refuse during it."""
        if self._server_lines is None or player.ties.role is not Role.PLAYER:
            return
        if not self._server_lines[player.account.id].take(self._lobby.clock.seconds()):
            seconds = self._lobby.settings.community.server_chat_cooldown
            raise Refusal(Status.BUSY, f"You may write to everyone once in {seconds} seconds.")

    @contextmanager
    def approach(self, player: Player) -> Iterator[TokenBucket]:
        """Count an invitation or a friend request, unless it is refused."""
        allowance = self._approaches[player.account.id]
        with self._spending(allowance, "You are asking too many people; wait a moment."):
            yield allowance

    @contextmanager
    def report(self, player: Player) -> Iterator[None]:
        """Count a report, unless it is refused."""
        allowance = self._reports[player.connection.origin]
        with self._spending(allowance, "Too many reports from your address; try later."):
            yield

    def apply(self, player: Player | BarePlayer, change: Change) -> None:
        """Give effect to a change that the courier has brought."""
        if isinstance(player, BarePlayer):
            if (
                isinstance(change, Sanctioned)
                and change.measure is not Measure.MUTE
                and _covers(change.block, origin_of(player.peer.address))
            ):
                self._lobby.switchboard.bare.dismiss(player)
            return
        ties = player.ties
        match change:
            case Related():
                self._relate(player, change)
            case Enrolled(guild):
                self._index_guild(player, ties.guild, guild)
                ties.guild = guild
                self.courier.update(player)
            case Appointed(role):
                ties.role = role
                player.connection.send(OwnRole(role).encode())
                if role is not Role.PLAYER:
                    self._unmute(player, ties.mutes.keys() - {OWN_ACCOUNT})
            case Sanctioned() if _covers(change.block, player.connection.origin):
                self._sanction(player, change)
            case Unmuted(block):
                self._unmute(player, {_source(block)})

    def apply_in_absence(self, account_id: int, change: Change) -> None:
        """Like `apply`, for an account that is not online here."""
        if isinstance(change, Sanctioned) and change.measure and change.block is None:
            self._lobby.rooms.withdraw_names(account_id)

    @contextmanager
    def _spending(self, allowance: TokenBucket, objection: str) -> Iterator[None]:
        if not allowance.take(self._lobby.clock.seconds()):
            raise Refusal(Status.BUSY, objection)
        try:
            yield
        except Exception:
            allowance.give_back()
            raise

    def _show(self, player: Player, where: Whereabouts) -> None:
        if where != player.ties.shown:
            player.ties.shown = where
            self.courier.show(player)

    def _relate(self, player: Player, change: Related) -> None:
        ties, other = player.ties, {change.other_id}
        is_friend = change.relation is Relation.FRIEND
        is_blocked = change.relation is Relation.BLOCKED
        ties.friends = ties.friends | other if is_friend else ties.friends - other
        ties.blocked = ties.blocked | other if is_blocked else ties.blocked - other
        self._index_block(player, change.other_id, is_blocked)
        self.courier.update(player)
        Deferred.fromCoroutine(self._tell_of_relation(player, change))

    async def _tell_of_relation(self, player: Player, change: Related) -> None:
        [contact] = await self.describe([change])
        # Finding a friend on another world takes a moment, in which the friendship may end.
        holds = change.relation is not Relation.FRIEND or change.other_id in player.ties.friends
        if holds and change.login and not player.connection.closed:
            player.connection.send(contact.encode())

    async def describe(self, entries: Sequence[tuple[int, str, Relation]]) -> list[Contact]:
        """The entries of a friend list, from the id, login and relation of each."""
        friends = [other_id for other_id, _, relation in entries if relation is Relation.FRIEND]
        places = await self.courier.locate(friends)
        return [
            Contact(login, relation, *places[other_id])
            if other_id in places
            else Contact(login, relation, "", 0)
            for other_id, login, relation in entries
        ]

    def _sanction(self, player: Player, change: Sanctioned) -> None:
        if change.measure:
            self._lobby.rooms.withdraw_names(player.account.id)
        if change.measure is Measure.MUTE:
            player.ties.mutes = {**player.ties.mutes, _source(change.block): change.sanction}
            self._tell_of_mutes(player)
        else:
            notice = notices.sanction_notice(change.measure, change.sanction, self._now())
            player.connection.send(notice.encode())
            self._lobby.switchboard.close(player.connection, CloseReason.KICKED)

    def _unmute(self, player: Player, sources: set[str]) -> None:
        mutes = player.ties.mutes
        if not sources.isdisjoint(mutes):
            player.ties.mutes = {each: mutes[each] for each in mutes.keys() - sources}
            self._tell_of_mutes(player)

    def set_mutes(self, player: Player, mutes: Mapping[str, Sanction]) -> None:
        """Replace a player's mutes, and tell them if that changes the one that binds."""
        before, player.ties.mutes = notices.binding(player.ties.mutes, self._now()), mutes
        if self.is_muted(player):
            self._lobby.rooms.withdraw_names(player.account.id)
        if notices.binding(mutes, self._now()) != before:
            self._tell_of_mutes(player)

    def _tell_of_mutes(self, player: Player) -> None:
        now = self._now()
        mute = notices.binding(player.ties.mutes, now)
        notice = notices.sanction_notice(Measure.MUTE, mute, now) if mute else notices.UNMUTED
        player.connection.send(notice.encode())

    def _index_block(self, player: Player, other_id: int, is_blocked: bool) -> None:
        blockers = self.blockers.setdefault(other_id, set())
        (blockers.add if is_blocked else blockers.discard)(player.connection)
        if not blockers:
            del self.blockers[other_id]

    def _index_guild(self, player: Player, old: Guild | None, new: Guild | None) -> None:
        if old:
            self.guilds[old.id].discard(player.connection)
            if not self.guilds[old.id]:
                del self.guilds[old.id]
        if new:
            audience = Audience(player.connection.outgoing)
            self.guilds.setdefault(new.id, audience).add(player.connection)


def _covers(block: Block | None, origin: bytes) -> bool:
    return block is None or block.holds(origin)


def _source(block: Block | None) -> str:
    return block.text if block else OWN_ACCOUNT
