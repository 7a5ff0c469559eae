"""The menu on which players rename, export and delete their own accounts."""

import json
from pathlib import Path
from tempfile import NamedTemporaryFile

from linbound.cli.play.entrance import Entrance
from linbound.cli.play.page import Mistake
from linbound.cli.play.window import Window
from linbound.client import Client


class AccountMenu:
    def __init__(self, window: Window, client: Client, entrance: Entrance) -> None:
        self._window, self._client, self._entrance = window, client, entrance

    async def open(self, _: str) -> None:
        if self._client.room is not None:
            raise Mistake("Leave this room first.")
        ways = [
            ("Change my name", "at most once a week", self._rename),
            ("Save my data", "as a file in this folder", self._export),
            ("Delete my account", "for good", self._delete),
        ]
        chosen = await self._window.choose("Your account", ways)
        await chosen()

    async def _rename(self) -> None:
        old, name = self._client.login or "", await self._window.ask("Name", "Choose a new name.")
        await self._client.rename(name, await self._password())
        self._entrance.note_new_name(self._client, old)
        self._window.tell(f"You are now {self._client.login}.")

    async def _export(self) -> None:
        document = await self._client.export_own_account(await self._password())
        try:
            # Its name is new, and only its owner can read it.
            with NamedTemporaryFile(
                "w", prefix="account-", suffix=".json", dir=Path.cwd(), delete=False
            ) as file:
                json.dump(document, file, indent=2)
        except OSError as error:
            raise Mistake(f"Cannot write in this folder: {error.strerror}.") from None
        self._window.tell(f"Your data is in {Path(file.name).name}.")

    async def _delete(self) -> None:
        login = self._client.login or ""
        warning = f"Your name, ratings and friends go for good. To confirm, type {login}."
        name = await self._window.ask("Name", warning)
        await self._client.delete_own_account(name, await self._password())
        self._entrance.forget(login)

    async def _password(self) -> str:
        question = "Type your password, or as a guest just press Enter."
        return await self._window.ask("Password", question, secret=True)
