"""Logging in and signing up."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

from linbound.cli.play.page import Mistake
from linbound.cli.play.text import line
from linbound.cli.play.tickets import TicketFolder
from linbound.cli.play.window import Window
from linbound.client import Client, Refusal, Status

Login = Callable[[Client], Awaitable[None]]
_Way = Callable[[], Awaitable[Login]]


class Entrance:
    """Each attempt has a new connection, because a server does not wait for a slow typist."""

    def __init__(
        self, window: Window, connect: Callable[[], Awaitable[Client]], tickets: TicketFolder
    ) -> None:
        self._window = window
        self._connect = connect
        self._tickets = tickets

    async def come_back(self, login: str | None) -> Client | None:
        """Log in by this login's ticket, or by the latest, if there is one that works."""
        for name, ticket in self._tickets.read().items():
            if login is None or name.casefold() == login.casefold():
                try:
                    return await self._attempt(
                        partial(Client.log_in_by_ticket, login=name, ticket=ticket)
                    )
                except Refusal as refusal:
                    self._window.tell(f"You cannot come back as {name}. {refusal}", "red")
                    return None
        return None

    async def ask(self, server: str, login: str | None) -> Client:
        """Ask until the player is logged in."""
        way: _Way | None = partial(self._with_password, login) if login else None
        while True:
            with self._window.explaining():
                chosen, way = way or await self._choose_way(server), None
                return await self._attempt(await chosen())

    async def sign_up(self, client: Client) -> None:
        """Give a guest's account a password."""
        guest = client.login or ""
        await self._register(client, *await self._new_account(guest))
        self.note_new_name(client, guest)
        self._window.tell(f"You can now log in anywhere as {client.login}.")

    def note_new_name(self, client: Client, old: str) -> None:
        if self._keep(client) and client.login != old:
            self.forget(old)

    def forget(self, login: str) -> None:
        self._tickets.forget(login)

    async def log_out(self, client: Client) -> None:
        """Ask whether to keep the ticket, which is a guest's only key."""
        ways = [
            ("Remember me on this machine", "", False),
            ("Forget me", "A guest can then never come back.", True),
        ]
        with self._window.explaining():
            if await self._window.choose("Log out", ways):
                await client.end_ticket()
                self._tickets.forget(client.login or "")
        await client.log_out()

    async def _choose_way(self, server: str) -> _Way:
        ways: list[tuple[str, str, _Way]] = [
            ("Play as a guest", "All you need is a name.", self._as_guest),
            ("Log in", "You have an account here.", self._with_password),
            ("Sign up", "An account with a password opens on any machine.", self._signing_up),
            ("Use a password link", "The host gives one if you have lost yours.", self._by_link),
        ]
        for name, ticket in self._tickets.read().items():
            ways.append((f"Come back as {name}", "", partial(self._by_ticket, name, ticket)))
        return await self._window.choose("Welcome", ways, line(f"Welcome to {server}."))

    async def _as_guest(self) -> Login:
        name = await self._window.ask("Name", "What shall the others call you?")
        return lambda client: client.log_in_as_guest(name)

    async def _by_ticket(self, login: str, ticket: str) -> Login:
        return lambda client: client.log_in_by_ticket(login, ticket)

    async def _with_password(self, login: str | None = None) -> Login:
        name = login or await self._window.ask("Name", "What is your account called?")
        password = await self._window.ask("Password", f"Type the password of {name}.", secret=True)
        return lambda client: client.log_in(name, password)

    async def _signing_up(self) -> Login:
        name, password = await self._new_account()

        async def log_in(client: Client) -> None:
            await self._register(client, name, password)
            await client.log_in(name, password)

        return log_in

    async def _by_link(self) -> Login:
        link = await self._window.ask("Link", "Paste the link, or its secret.")
        password = await self._new_password()

        async def log_in(client: Client) -> None:
            await client.log_in(await client.use_password_link(link, password), password)

        return log_in

    async def _register(self, client: Client, name: str, password: str) -> None:
        try:
            await client.register(name, password)
        except Refusal as refusal:
            if refusal.status is not Status.FORBIDDEN:
                raise
            code = await self._window.ask("Invitation code", refusal.sentence)
            await client.register(name, password, code)

    async def _new_account(self, usual: str = "") -> tuple[str, str]:
        question = f"Type a new name, or nothing to stay {usual}." if usual else "Choose a name."
        name = await self._window.ask("Name", question) or usual
        return name, await self._new_password()

    async def _new_password(self) -> str:
        password = await self._window.ask("Password", "Choose a password.", secret=True)
        if password != await self._window.ask("Password", "Type it once more.", secret=True):
            raise Mistake("The two passwords differ.")
        return password

    async def _attempt(self, log_in: Login) -> Client:
        client = await self._connect()
        with ExitStack() as on_failure:
            on_failure.callback(client.drop)
            await log_in(client)
            on_failure.pop_all()
        self._keep(client)
        return client

    def _keep(self, client: Client) -> bool:
        try:
            self._tickets.keep(client.login or "", client.ticket or "")
        except OSError as error:
            sentence = f"You will not be remembered: {self._tickets.path}: {error.strerror}."
            self._window.tell(sentence, "red")
            return False
        return True
