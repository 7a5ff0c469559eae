"""What referees do, whether from a client or from the host's shell."""

from collections.abc import Callable
from random import Random

from linbound.game import RoomGame
from linbound.server.backend import Backend
from linbound.server.tournaments.options import parse_options
from linbound.server.tournaments.tournaments import Tournaments
from linbound.store.authority import Actor
from linbound.store.tournaments import entries, records, refereeing
from linbound.wire.codes import Refusal, Status
from linbound.wire.requests.tournaments import CreateTournament, SetResult
from linbound.wire.tournament_events import TournamentInfo


class Referee:
    """Each change is one transaction, which checks the actor's role, or raises Refusal."""

    def __init__(
        self,
        backend: Backend,
        tournaments: Tournaments,
        find_game: Callable[[str], RoomGame],
        random: Random,
    ) -> None:
        self.view = tournaments.view
        self._backend = backend
        self._now = backend.wall_time
        self._change = tournaments.change
        self._find_game = find_game
        self._random = random

    async def page(self, index: int) -> list[TournamentInfo]:
        return await self._backend.transact(records.page, index)

    async def create(self, actor: Actor, terms: CreateTournament) -> int:
        game = self._find_game(terms.game)
        if not game.rated or 2 not in game.seats:
            raise Refusal(Status.INVALID, "A tournament needs a game that two can play for a win.")
        game.duel_setup(parse_options(terms.options), self._random)
        key = self._random.randbytes(12).hex()
        return await self._change(refereeing.create, actor, terms, key, self._now())

    async def enter(self, actor: Actor, number: int, logins: list[str]) -> None:
        await self._change(entries.enter_others, actor, number, logins, self._now())

    async def remove(self, actor: Actor, number: int, login: str) -> None:
        await self._change(entries.remove, actor, number, login, self._now())

    async def start(self, actor: Actor, number: int, everyone: bool) -> None:
        await self._change(refereeing.start, actor, number, everyone, self._now())

    async def set_result(self, actor: Actor, order: SetResult) -> None:
        await self._change(refereeing.set_result, actor, order, self._now())

    async def cancel(self, actor: Actor, number: int) -> None:
        await self._change(refereeing.cancel, actor, number, self._now())
