"""An author's package, used where it lies without being installed."""

import json
import sys
import tomllib
from dataclasses import dataclass
from importlib.metadata import EntryPoint
from pathlib import Path
from traceback import TracebackException
from typing import Self

import linbound
from linbound.config.errors import printable
from linbound.game.installed import InvalidGame
from linbound.plugins import GAMES

_NOT_THE_AUTHORS = *linbound.__path__, *json.__path__, "<frozen "


class ProjectError(Exception):
    """A folder does not hold the game that was asked for. The message is one line."""


@dataclass(frozen=True)
class Project:
    folder: Path
    name: str
    games: dict[str, EntryPoint]

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / "pyproject.toml"
        try:
            project = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("project", {})
            declared = project.get("entry-points", {}).get(GAMES, {})
            games = {
                name.lower(): EntryPoint(name, target.strip(), GAMES)
                for name, target in declared.items()
            }
        except FileNotFoundError:
            raise ProjectError(
                "There is no pyproject.toml here. Go to your game's folder, or make one with "
                "`linbound game new NAME`."
            ) from None
        except (OSError, ValueError, AttributeError) as error:
            raise ProjectError(f"Cannot read {path}: {printable(error)}") from None
        return cls(folder, str(project.get("name", folder.name)), games)

    def entry(self, game_id: str | None) -> EntryPoint:
        """The entry point of one of its games, by default the only one."""
        if not self.games:
            raise ProjectError(f'pyproject.toml names no game in [project.entry-points."{GAMES}"].')
        if game_id is None and len(self.games) == 1:
            return next(iter(self.games.values()))
        if game_id not in self.games:
            raise ProjectError(f"Name one of this folder's games: {', '.join(self.games)}.")
        return self.games[game_id]

    def make_importable(self) -> None:
        # Python would trust its cache of a file that is saved twice within a second.
        sys.dont_write_bytecode = True
        sys.path[:0] = [str(self.folder), str(self.folder / "src")]

    def pose_as_installed(self, scratch: Path) -> None:
        """Let this process find its entry points, ahead of any installed version's."""
        metadata = scratch / f"{self.name.replace('-', '_')}-0.dist-info"
        metadata.mkdir()
        lines = [f"[{GAMES}]", *(f"{name} = {each.value}" for name, each in self.games.items())]
        (metadata / "METADATA").write_text(f"Name: {self.name}\nVersion: 0\n", encoding="utf-8")
        (metadata / "entry_points.txt").write_text("\n".join(lines), encoding="utf-8")
        sys.path.insert(0, str(scratch))


def in_one_line(error: BaseException) -> str:
    """What went wrong in a game's code, and where."""
    if isinstance(error, InvalidGame):
        return printable(error)
    sentence = f"{type(error).__name__}: {error}"
    if not isinstance(error, SyntaxError) and (frames := _trimmed(error).stack):
        sentence += f" ({frames[-1].filename}, line {frames[-1].lineno})"
    return printable(sentence)


def in_full(error: BaseException) -> str:
    """A traceback of the game's own code, without linbound's part of it."""
    if isinstance(error, InvalidGame | ProjectError):
        return printable(error)
    return "\n".join(map(printable, "".join(_trimmed(error).format(chain=False)).splitlines()))


def _trimmed(error: BaseException) -> TracebackException:
    trace = TracebackException.from_exception(error)
    trace.stack[:] = [
        frame
        for frame in trace.stack
        if not frame.filename.startswith(_NOT_THE_AUTHORS)
        and "importlib" not in Path(frame.filename).parts
    ]
    return trace
