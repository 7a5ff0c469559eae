"""The host's commands for tournaments, as rows of plain data."""

from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

from linbound.ops.admin.control import Row
from linbound.server.tournaments.referee import Referee
from linbound.store.authority import HOST, PAGE_SIZE
from linbound.wire.envelope import SEPARATOR
from linbound.wire.request import Request
from linbound.wire.requests.tournaments import CreateTournament, SetResult
from linbound.wire.tournament_events import TournamentPairing

R = TypeVar("R", bound=Request[Any])


class TournamentCommands:
    """A method `do_x` is the command `x`. `page_url` gives the address of the browser client."""

    def __init__(self, referee: Referee, page_url: Callable[[], str]) -> None:
        self._referee = referee
        self._page_url = page_url

    async def do_tournaments(self, limit: int) -> AsyncIterator[Row]:
        for page, done in enumerate(range(0, limit, PAGE_SIZE)):
            rows = await self._referee.page(page)
            for info in rows[: limit - done]:
                yield vars(info)
            if len(rows) < PAGE_SIZE:
                return

    async def do_tournament(self, number: int) -> AsyncIterator[Row]:
        """The tournament's own row, and then one for each entrant and each pairing."""
        view = await self._referee.view(number)
        tournament, url = view.tournament, self._page_url()
        yield vars(tournament.info()) | {
            "link": f"{url}/#tournaments={number}" if url else None,
            "projector": f"{url}/#projector={number}-{tournament.header.key}" if url else None,
        }
        for row in view.since(0):
            seeds = ("first", "second", "winner") if isinstance(row, TournamentPairing) else ()
            yield vars(row) | {name: tournament.name_of(getattr(row, name)) for name in seeds}

    async def do_create_tournament(self, terms: list[str]) -> AsyncIterator[Row]:
        yield {"number": await self._referee.create(HOST, _checked(CreateTournament, *terms))}

    async def do_enter_tournament(self, number: int, logins: list[str]) -> None:
        await self._referee.enter(HOST, number, logins)

    async def do_remove_entrant(self, number: int, login: str) -> None:
        await self._referee.remove(HOST, number, login)

    async def do_start_tournament(self, number: int, everyone: bool) -> None:
        await self._referee.start(HOST, number, everyone)

    async def do_set_result(self, order: list[str]) -> None:
        await self._referee.set_result(HOST, _checked(SetResult, *order))

    async def do_cancel_tournament(self, number: int) -> None:
        await self._referee.cancel(HOST, number)


def _checked(kind: type[R], *fields: str) -> R:
    """The host's words are held to the same limits as a client's."""
    content = SEPARATOR.join(each.replace(SEPARATOR, "\0") for each in fields)
    return kind.read(content.encode(errors="surrogatepass"))
