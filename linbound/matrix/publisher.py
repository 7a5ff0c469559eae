"""What the bot says in its rooms: each game's newest state, boards and replies."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from secrets import token_hex

from twisted.internet.interfaces import IReactorTime

from linbound.matrix import messages
from linbound.matrix.events import GAME, MESSAGE
from linbound.matrix.homeserver import Homeserver, Rejected
from linbound.matrix.outbox import Outbox
from linbound.matrix.tables import GameTable

_MAX_WAITING_REPLIES = 5


class Publisher:
    """A room has at most one state, one board and one reply waiting, so none crowds out another."""

    def __init__(self, clock: IReactorTime, homeserver: Homeserver) -> None:
        self._homeserver = homeserver
        self._outbox = Outbox(clock)
        self._powerless: set[str] = set()
        self._replies: dict[str, list[str]] = {}
        self._owed: dict[str, set[tuple[str, str]]] = {}
        self._published: dict[str, str] = {}

    def stop(self) -> None:
        """Abandon all that is unsent."""
        self._outbox.stop()

    def publish(self, room_id: str, table: GameTable, private: Mapping[str, str]) -> None:
        """Show a state that has been stored. `private` is the text for each of its direct rooms."""
        parts = [*(GAME, MESSAGE)[: 1 + table.typed], *private]
        self._owed[room_id] = {(part, table.stamp) for part in parts}
        for direct, text in private.items():
            self.show_private(room_id, table, direct, text, table.stamp)
        self._outbox.put(f"the state of {room_id}", partial(self._send_state, room_id, table))
        if table.typed:
            self.show_board(room_id, table, table.stamp)

    def show_board(self, room_id: str, table: GameTable, transaction: str) -> None:
        """Send the board as a message."""
        job = partial(self._send_board, room_id, table, transaction)
        self._outbox.put(f"the board of {room_id}", job)

    def show_private(
        self, room_id: str, table: GameTable, direct: str, text: str, transaction: str
    ) -> None:
        """Send a player's own board to their direct room."""
        job = partial(self._send_private, room_id, table, direct, text, transaction)
        self._outbox.put(f"the board of {direct}", job)

    def reply(self, room_id: str, text: str) -> None:
        """Say something, in one message with whatever else is waiting to be said."""
        waiting = self._replies.setdefault(room_id, [])
        if text not in waiting and len(waiting) < _MAX_WAITING_REPLIES:
            waiting.append(text)
            job = partial(self._send_replies, room_id, token_hex(12))
            self._outbox.put(f"a reply in {room_id}", job)

    def powers_changed(self, room_id: str, table: GameTable, private: Mapping[str, str]) -> None:
        """Try again what the bot was not allowed to send."""
        if room_id in self._powerless:
            self._powerless.remove(room_id)
            self.publish(room_id, table, private)

    def forget(self, room_id: str) -> None:
        """Let go of a room that the bot is no longer in."""
        self._powerless.discard(room_id)
        self._owed.pop(room_id, None)

    def take_published(self) -> dict[str, str]:
        """Return the stamp of what each room has been shown since the last call."""
        published, self._published = self._published, {}
        return published

    async def _send_state(self, room_id: str, table: GameTable) -> None:
        content = table.content()
        if room_id not in self._powerless:
            try:
                await self._homeserver.request(
                    "PUT", "rooms", room_id, "state", GAME, "", body=content
                )
            except Rejected as rejection:
                if not rejection.forbidden:
                    raise
                self._powerless.add(room_id)
            else:
                return self._delivered(room_id, GAME, table)
        await self._homeserver.send(room_id, GAME, content, table.stamp)
        return self._delivered(room_id, GAME, table)

    async def _send_board(self, room_id: str, table: GameTable, transaction: str) -> None:
        text = table.board + "\nType !start to play again." * table.over
        await self._homeserver.send(room_id, MESSAGE, messages.board(text), f"board-{transaction}")
        self._delivered(room_id, MESSAGE, table)

    async def _send_private(
        self, room_id: str, table: GameTable, direct: str, text: str, transaction: str
    ) -> None:
        await self._homeserver.send(direct, MESSAGE, messages.board(text), f"board-{transaction}")
        self._delivered(room_id, direct, table)

    async def _send_replies(self, room_id: str, transaction: str) -> None:
        waiting = self._replies.get(room_id, [])
        if count := len(waiting):
            content = messages.notice("\n".join(waiting))
            # Where the bot may not speak, there is nobody to tell.
            with suppress(Rejected):
                await self._homeserver.send(room_id, MESSAGE, content, transaction)
            del waiting[:count]
            if not waiting:
                del self._replies[room_id]

    def _delivered(self, room_id: str, part: str, table: GameTable) -> None:
        if owed := self._owed.get(room_id):
            owed.discard((part, table.stamp))
            if not owed:
                del self._owed[room_id]
                self._published[room_id] = table.stamp
