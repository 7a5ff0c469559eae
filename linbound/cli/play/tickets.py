"""The tickets with which players come back as themselves."""

from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from platformdirs import user_config_path

_SUFFIX = ".ticket"


class TicketFolder:
    """A private file for each login, so that two terminals never write over each other."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def for_server(cls, endpoint: str) -> Self:
        """Each server has its own, so that none is shown another's tickets."""
        folder = user_config_path("linbound", appauthor=False) / "tickets"
        return cls(folder / quote(endpoint.lower(), safe=""))

    def read(self) -> dict[str, str]:
        """The ticket for each login, the last one used first."""
        found = []
        for file in self.path.glob(f"*{_SUFFIX}"):
            with suppress(OSError, UnicodeError):
                ticket = file.read_text(encoding="utf-8-sig").strip()
                found.append((-file.stat().st_mtime, unquote(file.stem), ticket))
        return {login: ticket for _, login, ticket in sorted(found)}

    def keep(self, login: str, ticket: str) -> None:
        """Raises OSError, as `forget` does."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        draft = self._file(login).with_suffix(".new")
        draft.touch(0o600)
        draft.write_text(f"{ticket}\n", encoding="utf-8")
        draft.replace(self._file(login))

    def forget(self, login: str) -> None:
        self._file(login).unlink(missing_ok=True)

    def _file(self, login: str) -> Path:
        return self.path / f"{quote(login, safe='')}{_SUFFIX}"
