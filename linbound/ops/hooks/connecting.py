"""Turns what happens in a server into what hooks and webhooks are told and asked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from twisted.internet.defer import Deferred, gatherResults

from linbound.game import RoomGame
from linbound.hooks import Chat, Login, Name, NameKind, Result, Tournament
from linbound.ops.hooks.posts import News
from linbound.server.assembly import Server
from linbound.server.sessions.logins import Player
from linbound.store.identity.names import prepare_name
from linbound.store.results import FinishedMatch
from linbound.store.tournaments.news import TournamentNews
from linbound.wire.codes import Refusal, Status
from linbound.wire.request import Request
from linbound.wire.requests.accounts import LogInAsGuest, Register, Rename
from linbound.wire.requests.rooms import CreateRoom
from linbound.wire.requests.social import CreateGuild
from linbound.wire.text import is_printable

_NAMING: dict[type[Request[Any]], tuple[NameKind, str]] = {
    Register: ("player", "login"),
    LogInAsGuest: ("player", "name"),
    Rename: ("player", "login"),
    CreateGuild: ("guild", "name"),
    CreateRoom: ("room", "name"),
}


class RunningHook(Protocol):
    def check(self, method: str, subject: Sequence[object]) -> Deferred[str | None]: ...

    def tell(self, method: str, news: Sequence[object]) -> None: ...


def connect_hooks(server: Server, hooks: Sequence[RunningHook]) -> None:
    """Have them check names and chat, and hear of logins and chat."""

    async def check(method: str, subject: Name | Chat) -> None:
        for refusal in await gatherResults([hook.check(method, subject) for hook in hooks]):
            if refusal is not None:
                sentence = "".join(each if is_printable(each) else " " for each in refusal)
                # As for any unfit name, so that every client asks for another.
                status = Status.INVALID if isinstance(subject, Name) else Status.FORBIDDEN
                raise Refusal(status, sentence.strip() or "This server does not allow that.")

    async def check_name(kind: NameKind, field: str, request: Request[Any]) -> None:
        typed = getattr(request, field)
        shown = typed if kind == "room" else prepare_name(typed).display
        await check("check_name", Name(kind, shown))

    def logged_in(player: Player) -> None:
        tell_hooks(hooks, Login(player.login, player.account.is_guest))

    for request, (kind, field) in _NAMING.items():
        server.dispatcher.guard(request, partial(check_name, kind, field))
    server.chat_screen.check = partial(check, "check_chat")
    server.chat_screen.on_said.connect(partial(tell_hooks, hooks))
    server.logins.on_login.connect(logged_in)


def tell_hooks(hooks: Sequence[RunningHook], news: Login | Chat | News) -> None:
    for hook in hooks:
        hook.tell(f"on_{type(news).__name__.lower()}", news)


def connect_news(
    server: Server,
    games: Mapping[str, RoomGame],
    site: Callable[[], str],
    tell: Callable[[News], None],
) -> None:
    """`site` gives the address of the browser client, or nothing."""

    def link(page: str) -> str:
        return f"{address}/#{page}" if (address := site()) else ""

    def recorded(match: FinishedMatch, has_replay: bool) -> None:
        outcomes, match_id = match.result.outcomes, "" if match.private else match.id
        result = Result(
            match.game,
            games[match.game].title if match.game in games else match.game,
            match.map,
            match.mode,
            winners=[each.login for each in outcomes if each.victorious],
            others=[each.login for each in outcomes if not each.victorious],
            computers=[each.login for each in outcomes if each.login not in match.accounts],
            private=match.private,
            match_id=match_id,
            url=link(f"replay={match_id}") if match_id and has_replay else "",
        )
        tell(result)

    def moved_on(news: TournamentNews) -> None:
        about = news.kind, news.tournament, news.name, news.game, news.round, list(news.players)
        tell(Tournament(*about, news.winner, news.sentence, link(f"tournaments={news.tournament}")))

    server.tournaments.on_news.connect(moved_on)
    server.recorder.on_recorded.connect(recorded)
    server.moderation.on_reported.connect(tell)
