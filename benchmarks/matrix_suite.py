"""The bot's CPU for each action in Dungeon Escape, against a stand-in homeserver."""

import json
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Condition, Thread
from typing import Any
from urllib.parse import unquote, urlsplit

from benchmarks import servers
from benchmarks.report import RUNS, Row
from linbound.matrix.events import ACTION, GAME, MEMBER

PLAYERS = [f"@player{number}:localhost" for number in range(3)]
_PATIENCE_SECONDS = 60


def matrix(seconds: float) -> Iterator[Row]:
    for games in 10, 1000:
        yield _measure(f"Matrix, {games:,} games, all busy", games, games, seconds)
        yield _measure(f"Matrix, {games:,} games, one action at a time", games, 1, seconds)


class _Players:
    """Once a room has been shown its state, it queues up to make its next move."""

    def __init__(self, games: int, at_once: int) -> None:
        self.changed = Condition()
        self.states = self.syncs = 0
        self._rooms = [f"!room{number}:localhost" for number in range(games)]
        self._at_once = at_once
        self._ready: deque[tuple[str, str]] = deque()
        self._unanswered = games
        self._numbers = count()
        self._directions = cycle(["up", "left", "down", "right", "down", "left", "up"])

    def sync(self) -> dict[str, Any]:
        """The first brings the rooms, the second starts their games, and the rest play them."""
        with self.changed:
            self.syncs += 1
            if self.syncs == 1:
                joins = [
                    self._event(MEMBER, each, membership="join") | {"state_key": each}
                    for each in PLAYERS
                ]
                news = dict.fromkeys(self._rooms, joins)
            elif self.syncs == 2:
                news = {
                    room: [self._event(ACTION, each, verb="start") for each in PLAYERS]
                    for room in self._rooms
                }
            else:
                self.changed.wait_for(self._may_move, _PATIENCE_SECONDS)
                news = {}
                while self._may_move():
                    (room, player), direction = self._ready.popleft(), next(self._directions)
                    news[room] = [self._event(ACTION, player, verb="move", direction=direction)]
                    self._unanswered += 1
        rooms = {room: {"timeline": {"events": events}} for room, events in news.items()}
        return {"next_batch": f"s{self.syncs}", "rooms": {"join": rooms}}

    def shown(self, room: str, content: dict[str, Any]) -> None:
        with self.changed:
            self.states += 1
            self._unanswered -= 1
            self._ready.append((room, content["visible_state"]["current_player"]))
            self.changed.notify_all()

    def await_states(self, more: int) -> None:
        with self.changed:
            wanted = self.states + more
            if not self.changed.wait_for(lambda: self.states >= wanted, _PATIENCE_SECONDS):
                raise RuntimeError("the bot stopped answering")

    def _may_move(self) -> bool:
        return bool(self._ready) and self._unanswered < self._at_once

    def _event(self, kind: str, sender: str, **content: str) -> dict[str, Any]:
        number = next(self._numbers)
        origin = {"event_id": f"${number:043}", "origin_server_ts": number}
        return {"type": kind, "sender": sender, "content": content} | origin


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # The daemon is killed mid-request.
            super().handle_error(request, client_address)


@contextmanager
def _homeserver(players: _Players) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def do_GET(self) -> None:
            is_sync = urlsplit(self.path).path.endswith("/sync")
            self._answer(players.sync() if is_sync else {"user_id": "@bot:localhost"})

        def do_PUT(self) -> None:
            content = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            room, _, kind = self.path.split("/")[5:8]
            self._answer({"event_id": "$sent"})
            if kind == GAME:
                players.shown(unquote(room), content)

        def _answer(self, answer: object) -> None:
            body = json.dumps(answer).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with _Server(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _measure(work: str, games: int, at_once: int, seconds: float) -> Row:
    players, costs = _Players(games, at_once), []
    with TemporaryDirectory() as folder, _homeserver(players) as url:
        token = Path(folder, "token")
        token.write_text("benchmark")
        settings = "enabled=yes", f"homeserver={url}", f"access_token_file={token}"
        with servers.daemon(*(f"matrix.{each}" for each in settings)) as daemon:
            players.await_states(games + at_once)
            first_state, first_sync = players.states, players.syncs
            for _ in range(RUNS):
                states, cpu, ends = players.states, daemon.cpu_seconds(), time.monotonic() + seconds
                while time.monotonic() < ends:
                    players.await_states(at_once)
                costs.append(1000 * (daemon.cpu_seconds() - cpu) / (players.states - states))
            per_sync = (players.states - first_state) / (players.syncs - first_sync)
    return Row(
        work,
        f"{median(costs):.2f} ms an action ({min(costs):.2f} to {max(costs):.2f})",
        f"read, judged, stored on disk and answered; {per_sync:.1f} actions to a sync",
    )
