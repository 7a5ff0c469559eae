"""The command, from the first question to the last line."""

import sys
from functools import partial
from io import TextIOWrapper
from pkgutil import resolve_name
from typing import Any

import click
from rich.console import Console, RenderableType

from linbound.cli.connecting import Connecting, connection_options
from linbound.cli.play.entrance import Entrance
from linbound.cli.play.page import Mistake
from linbound.cli.play.tickets import TicketFolder
from linbound.cli.play.visit import GamePages, Visit
from linbound.cli.play.window import BlankPage, Window
from linbound.cli.running import run
from linbound.cli.terminal import play_in_terminal, require_terminal
from linbound.client import Client, Disconnected, Refusal
from linbound.client.client import connect_by
from linbound.config.errors import printable
from linbound.net.addresses import format_endpoint
from linbound.net.route import Route
from linbound.plugins import GAMES, load_plugins
from linbound.wire.codes import DEFAULT_PORT, CloseReason

_ENDINGS: dict[str, str] = {
    CloseReason.REPLACED: "You have logged in somewhere else.",
    CloseReason.KICKED: "The server has sent you away.",
}


@click.command()
@click.argument("server", metavar="[HOST[:PORT]]", default="localhost")
@click.option("--login", metavar="NAME", help="Play as this account. Default: as last time.")
@connection_options
def play(server: str, login: str | None, connecting: Connecting) -> None:
    """Play a server's games, watch and chat.

    The server is this machine unless you name another. You are remembered for next time.
    """
    route = connecting.route(server, DEFAULT_PORT)
    require_terminal()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Others may chat in any script.
    click.echo(printable(f"Connecting to {format_endpoint(route.host, route.port)}..."))
    if farewell := run(lambda reactor: _Program(reactor, route).run(login), Disconnected, Refusal):
        click.echo(farewell)


class _Program:
    def __init__(self, reactor: Any, route: Route) -> None:
        self._reactor = reactor
        self._connect = partial(connect_by, reactor, route)
        self._window = Window(self._submit)
        tickets = TicketFolder.for_server(format_endpoint(route.host, route.port))
        self._entrance = Entrance(self._window, self._connect, tickets)
        self._pages: dict[str, GamePages] = load_plugins(GAMES, _own_pages)
        self._server_name = ""
        self._client: Client | None = None
        self._visit: Visit | None = None

    async def run(self, login: str | None) -> str:
        """Return the last words, if there are any."""
        async with await self._connect() as first:  # A wrong address needs no full screen.
            self._server_name = first.server.name
        try:
            await play_in_terminal(
                self._reactor,
                self._window.press,
                self._snapshot,
                self._draw,
                partial(self._play, login),
                self._window.wait_for_fault,
                typing=True,
            )
        except Disconnected as ended:
            raise click.ClickException(self._explain(ended)) from None
        finally:
            kept = await self._leave()
        return "Your seat is kept for a while. Run this again to play on." if kept else ""

    async def _play(self, login: str | None) -> None:
        self._client = await self._entrance.come_back(login)
        while True:
            self._client = self._client or await self._entrance.ask(self._server_name, login)
            if not await self._stay(self._client):
                return
            self._window.open(BlankPage())
            await self._entrance.log_out(self._client)
            self._client = login = None

    async def _stay(self, client: Client) -> bool:
        def pages_of(game: str) -> GamePages:
            return self._pages.get(game, GamePages())

        games = await client.list_games()
        self._visit = visit = Visit(self._window, client, self._entrance, games, pages_of)
        try:
            return await visit.run()
        finally:
            self._visit = None

    async def _leave(self) -> bool:
        """Logging out of a match would give it up. Return whether a seat is kept."""
        self._window.open(BlankPage())
        if (client := self._client) is None or client.ended:
            return False
        match, room = client.match, client.room
        kept = bool(match and not match.results and room and client.login in room.seats)
        if not (kept or client.interruption):
            await client.log_out()
        client.drop()
        return kept

    async def _submit(self, typed: str) -> None:
        if self._visit is None:
            raise Mistake("Choose with the arrow keys and Enter. Ctrl-C quits.")
        await self._visit.submit(typed)

    def _snapshot(self) -> object:
        if self._visit is not None:
            self._visit.turn_page()
        return self._window.changes, self._window.page.frame(), self._warning()

    def _draw(self, console: Console) -> RenderableType:
        who = f"{self._client.login} on " if self._client else ""
        return self._window.draw(console, who + self._server_name, self._warning())

    def _warning(self) -> str | None:
        if self._client is None or (sentence := self._client.interruption) is None:
            return None
        return f"{sentence} Please wait."

    def _explain(self, ended: Disconnected) -> str:
        sentence = _ENDINGS.get(
            ended.reason, "The connection is lost, and you could not come back."
        )
        log = self._window.log
        return (
            f"{sentence}\n{log[-1].plain}"
            if ended.reason == CloseReason.KICKED and log
            else sentence
        )


def _own_pages(name: str, game: Any) -> GamePages | None:
    target = getattr(game, "terminal", None)
    return resolve_name(target) if isinstance(target, str) else None
