"""Writes the package that an author starts from."""

import keyword
import sys
from importlib.util import find_spec
from pathlib import Path
from string import Template

from linbound.config.errors import printable
from linbound.game.installed import GAME_ID
from linbound.plugins import GAMES, find_plugins

_TEMPLATES = Path(__file__).with_name("template")
_PLACES = {
    "pyproject.toml": "pyproject.toml",
    "rules.py": "{module}/__init__.py",
    "view.js": "{module}/page/view.js",
    "view.css": "{module}/page/view.css",
    "test_rules.py": "test_rules.py",
}
_IMPORTED = {"Action", "Game", "Joined", "Left", "Refused", "Random", "TestCase", "RulesTests"}


class BadName(Exception):
    """The message says why a new game cannot have this name."""


def write_package(game_id: str, parent: Path) -> list[Path]:
    """Make the folder `game_id`, and return its files. Raises BadName or OSError."""
    module, folder = game_id.replace("-", "_"), parent / game_id
    _check(game_id, module, folder)
    title = " ".join(module.replace("_", " ").title().split())
    name = title.replace(" ", "")
    if name in _IMPORTED or keyword.iskeyword(name):
        name += "Rules"
    files = []
    for template, place in _PLACES.items():
        text = Template((_TEMPLATES / f"{template}.tmpl").read_text(encoding="utf-8"))
        path = folder / place.format(module=module)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.substitute(id=game_id, module=module, name=name, title=title))
        files.append(path)
    return files


def _check(game_id: str, module: str, folder: Path) -> None:
    if not GAME_ID.fullmatch(game_id) or not game_id[-1].isalnum():
        raise BadName(
            f"'{printable(game_id)}' cannot be a game's ID. Use up to 24 small letters, digits "
            "and hyphens, beginning with a letter, as in my-game."
        )
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise BadName(f"{folder} exists already. Choose another name, or move it away.")
    if any(entry.name.lower() == game_id for entry in find_plugins(GAMES)):
        raise BadName(f"A game called {game_id} is installed already. Choose another name.")
    installed = (spec := find_spec(module)) and spec.origin
    if installed or keyword.iskeyword(module) or module in sys.stdlib_module_names:
        raise BadName(f"Python already uses the name {module}. Try {game_id}-game.")
