"""The client's methods for admins."""

import json
from base64 import b64decode
from typing import Any

from linbound.client.session import Session
from linbound.wire.codes import Code
from linbound.wire.operator_events import ExportPiece, OnlinePlayer, Overview


class OperatorRequests(Session):
    """Part of Client."""

    async def overview(self) -> Overview:
        """The server's counts."""
        return await self.request_event(Overview, Code.OVERVIEW)

    async def list_online(
        self, page: int = 0, search: str = "", room: int = 0
    ) -> list[OnlinePlayer]:
        """A page of those online, perhaps only with some text in their login, or in a room."""
        return await self.request_rows(OnlinePlayer, Code.ONLINE, page, search, room)

    async def add_user(self, login: str, password: str) -> None:
        """Make an account, whether or not registration is open."""
        await self.request(Code.ADMINISTER, "add-user", login, password)

    async def reset_password(self, login: str, password: str) -> None:
        """Set another account's password, and disconnect it."""
        await self.request(Code.ADMINISTER, "reset-password", login, password)

    async def export_account(self, login: str) -> Any:
        """All that the server stores about an account."""
        rows = await self.request_rows(ExportPiece, Code.ADMINISTER, "export", login)
        return json.loads(b64decode("".join(row.piece for row in rows)))

    async def delete_account(self, login: str) -> None:
        """Delete an account for good."""
        await self.request(Code.ADMINISTER, "delete", login)

    async def drain_server(self) -> None:
        """Have the server start no more matches, and exit after the last."""
        await self.request(Code.ADMINISTER, "drain")
