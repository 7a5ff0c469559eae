"""The guest accounts that earlier runs made, so that a server is not littered with new ones."""

import re
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple, Self
from urllib.parse import quote

from platformdirs import user_data_path

_LINE = re.compile(r"^([!-~]+) ([!-~]+)$", re.MULTILINE)


class Guest(NamedTuple):
    login: str
    ticket: str


def new_name() -> str:
    return f"load{token_hex(4)}"


class GuestBook:
    """A private file with a login and its ticket on each line. Raises OSError if it is unusable."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self.path = path
        self._tickets = dict(_LINE.findall(path.read_text(encoding="utf-8-sig", errors="replace")))
        self._unused = list(map(Guest._make, reversed(self._tickets.items())))
        self._write()

    @classmethod
    def for_server(cls, endpoint: str) -> Self:
        """Each server has its own, so that none is shown another's tickets."""
        return cls(user_data_path("linbound-load") / f"{quote(endpoint.lower(), safe='')}.txt")

    def take(self) -> Guest | None:
        """A guest that this run has not used yet."""
        return self._unused.pop() if self._unused else None

    def add(self, guest: Guest) -> None:
        """It is written at once, so that a run that is killed loses none."""
        self._tickets[guest.login] = guest.ticket
        with self.path.open("a") as file:
            print(*guest, file=file)

    def forget(self, *guests: Guest) -> None:
        for guest in guests:
            del self._tickets[guest.login]
        self._write()

    def forget_unused(self) -> None:
        unused, self._unused = self._unused, []
        self.forget(*unused)

    def _write(self) -> None:
        self.path.write_text("".join(f"{login} {key}\n" for login, key in self._tickets.items()))
