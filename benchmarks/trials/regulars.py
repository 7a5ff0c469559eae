"""Players who stay at their tables through every restart, and play one match after another."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import deferLater

from benchmarks.trials.duellists import EXAMPLE_GAMES, TABLE_PASSWORD, HastyPlayer, open_table
from benchmarks.trials.moves import AnnouncedMoves, MoveReader
from benchmarks.trials.receipts import Receipts, open_database
from benchmarks.trials.routes import open_client
from benchmarks.trials.troubles import Troubles
from linbound.client import Client, Disconnected, Refusal, Status
from linbound.net.route import Route
from linbound.ops.load.report import LoadReport
from linbound.wire.codes import DEFAULT_GAME
from linbound.wire.event import Event
from linbound.wire.match_events import MatchStarted

_TABLES = DEFAULT_GAME, *EXAMPLE_GAMES
_REAL_TIME = {"paddle"}
_PAUSE_SECONDS = 0.02, 0.1
_FINISHERS = "SELECT count(*) FROM match_players WHERE match_id = ? AND NOT deserted"


class Regulars:
    """Only the client library brings them back to a new daemon, which must have the same ports."""

    def __init__(self, reactor: Any, troubles: Troubles, receipts: Receipts, haste: float) -> None:
        self.moves = AnnouncedMoves(_REAL_TIME)
        self.games: dict[str, str] = {}
        """The game of each match that has begun."""
        self._reactor = reactor
        self._troubles = troubles
        self._receipts = receipts
        self._haste = haste
        self._random = Random()
        self._clients: list[Client] = []
        self._playing: list[Deferred[None]] = []
        self._closing = False

    def __str__(self) -> str:
        matches = ", ".join(f"{n:,} of {game}" for game, n in Counter(self.games.values()).items())
        return f"{len(self.moves):,} announced moves, in matches: {matches}"

    @property
    def share_playing(self) -> float:
        """How many of them are connected and in a match."""
        playing = sum(_is_playing(each) and not each.interruption for each in self._clients)
        return playing / len(self._clients)

    async def sit_down(self, routes: Mapping[str, Route], leaving: ExitStack) -> None:
        carriers = cycle(routes.values())
        for game in _TABLES * 2:
            owner, guest = [await self._arrive(next(carriers), leaving) for _ in range(2)]
            await guest.join_room(await open_table(owner, game), TABLE_PASSWORD)
        self._playing = [self._troubles.watch(self._play(each)) for each in self._clients]

    async def finish(self) -> None:
        """Play out the matches that are under way."""
        self._closing = True
        await gatherResults(self._playing)

    def audit(self, state_dir: Path) -> Iterator[str]:
        yield from self.moves.contradictions()
        with open_database(state_dir) as database:
            for match_id, game in self.games.items():
                if database.execute(_FINISHERS, [match_id]).fetchone() != (2,):
                    yield f"a match was not finished by its players: {match_id} of {game}"
                    continue
                found = database.execute("SELECT log FROM replays WHERE match_id = ?", [match_id])
                yield from self.moves.audit(match_id, found.fetchone()[0])

    async def _arrive(self, route: Route, leaving: ExitStack) -> Client:
        client = await open_client(self._reactor, route)
        leaving.callback(client.drop)
        await client.log_in_as_guest(f"regular{len(self._clients)}")
        client.listeners += [
            partial(self._hear, client, MoveReader()),
            partial(self._receipts.note_result, client),
        ]
        self._clients.append(client)
        return client

    def _hear(self, client: Client, reader: MoveReader, event: Event) -> None:
        self.moves.hear(reader, event)
        if isinstance(event, MatchStarted) and client.room:
            self.games[event.match_id] = client.room.game

    async def _play(self, client: Client) -> None:
        gunner = HastyPlayer(client, LoadReport(), self._random)
        gunner.haste = self._haste
        while True:
            await deferLater(self._reactor, self._random.uniform(*_PAUSE_SECONDS))
            try:
                await client.until(lambda: client.ended is None)
                if self._closing and not _is_playing(client):
                    await (
                        client.ping()
                    )  # The room may be from before a kill, or a match on its way.
                    if not _is_playing(client):
                        return
                await self._act(client, gunner)
            except Disconnected:  # Its request was under way at a kill.
                if client.ended is not None:
                    raise
            except Refusal as refusal:  # The room or the match moved on while it was on its way.
                if refusal.status is not Status.INVALID:
                    raise

    async def _act(self, client: Client, gunner: HastyPlayer) -> None:
        room, match = client.room, client.match
        if room is None or len(room.seats) != 2:
            raise AssertionError("a regular has lost a seat")
        if match and _is_playing(client):
            if match.moves:
                move = self._random.choice(match.moves)
                await client.act(move["verb"], **move["arguments"])
            elif match.turn and match.turn.login == client.login:
                await gunner.take_turn()
        elif room.owner != client.login and not room.seats[client.login or ""].ready:
            await client.take_seat()
        elif room.owner == client.login and room.can_start:
            await client.request(MatchStarted.code, "start")


def _is_playing(client: Client) -> bool:
    return client.match is not None and client.match.results is None
