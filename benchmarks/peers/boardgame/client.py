"""Runs main.cjs, and bots that play on it as boardgame.io's own client would on a WebSocket."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from benchmarks.crowd import TICK
from benchmarks.installing import from_npm
from benchmarks.matches import OnReady, Table
from benchmarks.peers.launching import run_with_tls
from benchmarks.peers.websocket import TEXT, WebSocket, WebSocketCrowd
from benchmarks.servers import Server

SETTINGS = "states", "patches"
"""What it sends after a move."""

# Socket.IO's packets.
_PING, _PONG, _CONNECT, _EVENT = b"2", b"3", b"40/four,", b'42/four,["'
_STATES = _EVENT + b"sync", _EVENT + b"update", _EVENT + b"patch"
_SYNC = _EVENT + b'sync","%d","%d",null,2]'
_MOVE = (
    _EVENT + b'update",{"type":"MAKE_MOVE","payload":{"type":"drop","args":[%d],"playerID":"%d"}},'
    b'%d,"%d","%d"]'
)


@contextmanager
def start(setting: str) -> Iterator[tuple[Server, "BoardgameDuellists"]]:
    """A fresh server, and no bots yet."""
    script = from_npm(Path(__file__).parent) / "main.cjs"
    with (
        run_with_tls("node", script, setting) as (server, trust),
        BoardgameDuellists(server.port, trust) as duellists,
    ):
        yield server, duellists


class BoardgameDuellists(WebSocketCrowd[WebSocket]):
    """`Duellists` who make each match by syncing with it, the cheapest way that there is."""

    def __init__(self, port: int, trust: ssl.SSLContext) -> None:
        super().__init__()
        self._port = port
        self._trust = trust
        self._match_ids = count()
        self._match_at: dict[Table[WebSocket], int] = {}
        self._table_of: dict[WebSocket, Table[WebSocket]] = {}

    def open_tables(self, tables: int) -> list[Table[WebSocket]]:
        opened = [Table((self._connect(), self._connect())) for _ in range(tables)]
        self._table_of |= {bot: table for table in opened for bot in table.players}
        return opened

    def begin(self, table: Table[WebSocket]) -> None:
        match = self._match_at[table] = next(self._match_ids)
        for seat, bot in enumerate(table.players):
            self._send(bot, _SYNC % (match, seat))

    def drop(self, table: Table[WebSocket], column: int) -> None:
        seat = table.moves % 2
        move = _MOVE % (column, seat, table.moves, self._match_at[table], seat)
        self._send(table.players[seat], move)

    def step(self, on_ready: OnReady[WebSocket], wait: float = TICK) -> None:
        for bot, messages, now in self._exchange(wait):
            for message in messages:
                if message == _PING:
                    bot.queue(_PONG, TEXT)
                elif message.startswith(_STATES):
                    table = self._table_of[bot]
                    if table.is_last_view(bot) and b'"draw":true' not in message:
                        raise RuntimeError(f"the match did not end in a draw: {message!r}")
                    if table.note_view(bot):
                        on_ready(table, now)

    def _connect(self) -> WebSocket:
        bot = WebSocket(self._port, "/socket.io/?EIO=4&transport=websocket", self._trust)
        bot.wait()
        bot.queue(_CONNECT, TEXT)
        bot.flush()
        if not (answer := bot.wait()[0]).startswith(_CONNECT):
            raise ConnectionError(f"the server refused: {answer!r}")
        self._add(bot)
        return bot

    def _send(self, bot: WebSocket, packet: bytes) -> None:
        bot.queue(packet, TEXT)
        self._waiting[bot] = None
