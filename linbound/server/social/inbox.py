"""What awaits a player at login: the day's message, lasting announcements and whispers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice

from sqlalchemy import Connection as Transaction
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from linbound.net.timers import PendingCall
from linbound.runtime.workers import Overloaded
from linbound.server.backend import Backend
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Logins, Player
from linbound.server.social.changes import Change, WhisperLeft
from linbound.server.social.chat_memory import ChatMemory
from linbound.store import announcements, whispers
from linbound.store.errors import StoreError
from linbound.store.whispers import Whisper
from linbound.wire.codes import Code
from linbound.wire.community_events import Announcement, Notice, WhisperWaited
from linbound.wire.envelope import encode_payload, join_fields

RETRY_SECONDS = 2
_AT_ONCE = 100  # So that other work for the store, and for the reactor, gets its turn.

_Mail = tuple[Sequence[Announcement], Sequence[Whisper]]


class Inbox:
    """Stored mail counts as delivered once the client has acked it, so a cut loses none.

    `motd` may be replaced at any time. `probe` pings a connection, and fires when there is news of
    it.
    """

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        logins: Logins,
        chat: ChatMemory,
        probe: Callable[[Connection], Deferred[None]],
        motd: str,
    ) -> None:
        self.motd = motd
        self._clock = clock
        self._backend = backend
        self._logins = logins
        self._chat = chat
        self._probe = probe
        self._due: dict[int, None] = {}
        self._awaited: set[Player] = set()
        # What has arrived, and the store has yet to hear of.
        self._seen: dict[int, int] = {}
        self._heard: set[int] = set()
        self._is_working = False
        self._retry = PendingCall(clock)

    def greet(self, player: Player) -> None:
        if self.motd:
            player.connection.send(_notice(self.motd))
        if player.has_mail:
            self._look_for([player.account.id])

    def apply(self, account_id: int, change: Change) -> None:
        if isinstance(change, WhisperLeft) and account_id in self._logins:
            self._look_for([account_id])

    def look_for_everyone(self) -> None:
        self._look_for([each.account.id for each in self._logins])

    def stop(self) -> None:
        """Give the store its last chance to hear of what has arrived."""
        self._retry.cancel()
        if self._seen or self._heard:
            noting = self._backend.transact(_exchange, {**self._seen}, {*self._heard}, [], 0)
            noting.addErrback(lambda failure: failure.trap(StoreError, Overloaded))

    def _look_for(self, account_ids: Collection[int]) -> None:
        self._due |= dict.fromkeys(account_ids)
        if not (self._is_working or self._retry.active()):
            self._is_working = True
            Deferred.fromCoroutine(self._work())

    async def _work(self) -> None:
        try:
            while (self._due or self._seen or self._heard) and not self._backend.stopping:
                await self._visit_store()
        except (StoreError, Overloaded):
            if not self._backend.stopping:
                self._retry.start(RETRY_SECONDS, self._look_for, ())
        finally:
            self._is_working = False

    async def _visit_store(self) -> None:
        """Arrivals are stored before anything is read, so that nothing is sent twice."""
        batch = list(islice(self._due, _AT_ONCE))
        players = {}
        for account_id in batch:
            del self._due[account_id]
            if isinstance(player := self._logins.get(account_id), Player):
                player.has_mail = player in self._awaited  # Then it is looked for afterwards.
                if not player.has_mail:
                    players[account_id] = player
        seen, self._seen, heard, self._heard = self._seen, {}, self._heard, set()
        try:
            now = self._backend.wall_time()
            mail = await self._backend.transact(_exchange, seen, heard, list(players), now)
        except (StoreError, Overloaded):
            self._seen, self._heard = seen | self._seen, heard | self._heard
            self._due |= dict.fromkeys(players)
            raise
        for account_id, player in players.items():
            if any(mail[account_id]) and not player.connection.closed:
                Deferred.fromCoroutine(self._deliver(player, *mail[account_id]))

    async def _deliver(
        self, player: Player, unseen: Sequence[Announcement], waiting: Sequence[Whisper]
    ) -> None:
        connection, account_id = player.connection, player.account.id
        for announcement in unseen:
            connection.send(_notice(announcement.text))
        for whisper in waiting:
            if whisper.author_id not in player.blocked:
                self._send_whisper(player, whisper)
        channel, last_id = connection.channel, connection.channel.last_queued_id
        self._awaited.add(player)
        while channel.last_acked_id < last_id and not connection.closed:
            await self._probe(connection)
        self._awaited.remove(player)
        if channel.last_acked_id >= last_id:
            self._heard.update(each.id for each in waiting)
            if unseen:
                self._seen[account_id] = unseen[-1].number
            self._look_for([account_id] if player.has_mail else [])

    def _send_whisper(self, player: Player, whisper: Whisper) -> None:
        content = join_fields([whisper.author, whisper.text])
        payload = encode_payload(Code.CHAT, content, whisper.author.encode(), player.login.encode())
        player.connection.send(WhisperWaited(int(whisper.said_at)).encode())
        player.connection.send(payload)
        self._chat.remember(whisper.author_id, (player.account.id,), payload, self._clock.seconds())


def _notice(text: str) -> bytes:
    return Notice("announcement", text, 0).encode()


def _exchange(
    transaction: Transaction,
    seen: Mapping[int, int],
    heard: Collection[int],
    account_ids: list[int],
    now: float,
) -> dict[int, _Mail]:
    announcements.note_seen(transaction, seen)
    whispers.forget(transaction, heard)
    if not account_ids:
        return {}
    unseen = announcements.unseen(transaction, account_ids, now)
    waiting = whispers.waiting(transaction, account_ids, now)
    return {each: (unseen[each], waiting.get(each, ())) for each in account_ids}
