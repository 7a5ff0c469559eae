"""Following, entering and refereeing tournaments."""

from collections.abc import Callable, Iterator
from hmac import compare_digest
from itertools import chain

from twisted.internet.interfaces import IReactorTime

from linbound.server.quota import Quota
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Logins, Player
from linbound.server.tournaments.director import Director
from linbound.server.tournaments.referee import Referee
from linbound.server.tournaments.tournaments import Tournaments
from linbound.store.authority import Actor, require_role
from linbound.store.tournaments import entries
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Role
from linbound.wire.event import Event
from linbound.wire.requests import tournaments as requests
from linbound.wire.tournament_events import TournamentInfo, TournamentVersion

ENTRIES_PER_MINUTE = 20


class TournamentHandlers:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: Callable[[], float],
        logins: Logins,
        tournaments: Tournaments,
        referee: Referee,
        director: Director,
    ) -> None:
        self._now = wall_time
        self._logins = logins
        self._tournaments = tournaments
        self._referee = referee
        self._director = director
        self._entries = Quota(clock, ENTRIES_PER_MINUTE, 60, "You are changing your mind too fast.")

    @handler
    async def list_tournaments(
        self, player: Player, request: requests.ListTournaments
    ) -> list[TournamentInfo]:
        return await self._referee.page(request.page)

    @handler
    async def show(
        self, connection: Connection, request: requests.ShowTournament
    ) -> Iterator[Event]:
        if (player := self._logins.player_on(connection)) is None:
            key = await self._tournaments.key_of(request.tournament)
            if not (key and compare_digest(key.encode(), request.key.encode())):
                raise Refusal(Status.FORBIDDEN, "That link does not open any tournament.")
        view = await self._tournaments.view(request.tournament)
        key = view.tournament.header.key if player and player.role is not Role.PLAYER else ""
        version = TournamentVersion(view.version, int(self._now()), key)
        return chain([view.tournament.info(), version], view.since(request.since))

    @handler
    async def enter(self, player: Player, request: requests.EnterTournament) -> None:
        if request.login:
            await self._referee.enter(_referee(player), request.tournament, [request.login])
        else:
            await self._enter(player, request.tournament, check_in=False)

    @handler
    async def check_in(self, player: Player, request: requests.CheckIn) -> None:
        await self._enter(player, request.tournament, check_in=True)

    @handler
    async def withdraw(self, player: Player, request: requests.Withdraw) -> None:
        if request.login:
            await self._referee.remove(_referee(player), request.tournament, request.login)
        else:
            self._entries.spend(player.account.id)
            await self._tournaments.change(entries.withdraw, request.tournament, player.account.id)

    @handler
    def join_pairing(self, player: Player, request: requests.JoinPairing) -> None:
        self._director.hurry(player)

    @handler
    async def create(self, player: Player, request: requests.CreateTournament) -> None:
        player.connection.done(await self._referee.create(_referee(player), request))

    @handler
    async def start(self, player: Player, request: requests.StartTournament) -> None:
        await self._referee.start(_referee(player), request.tournament, bool(request.everyone))

    @handler
    async def set_result(self, player: Player, request: requests.SetResult) -> None:
        await self._referee.set_result(_referee(player), request)

    @handler
    async def cancel(self, player: Player, request: requests.CancelTournament) -> None:
        await self._referee.cancel(_referee(player), request.tournament)

    async def _enter(self, player: Player, number: int, check_in: bool) -> None:
        account_id = player.account.id
        self._entries.spend(account_id)
        await self._tournaments.change(entries.enter, number, account_id, check_in, self._now())


def _referee(player: Player) -> Actor:
    """The store has the last word on a role. This spares it the requests of other players."""
    require_role(player.role, Role.MODERATOR)
    return Actor(player.account.id, player.login, player.origin)
