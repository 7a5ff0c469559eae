"""A daemon with a bot, the games that it is given, and a way through the dungeon."""

import re
import shutil
import tomllib
from pathlib import Path
from random import Random

from twisted.logger import formatEvent, globalLogPublisher

from linbound.dungeon import DungeonEscape
from tests.docs.pages import DOCS
from tests.support.daemons import scratch_folder, spawn_daemon
from tests.support.synapse import Person, synapse


def example(language):
    """A block of code from the page on writing games."""
    page = (DOCS / "games.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def install_games(folder):
    """Lay out a package, as pip would, with the manual's game, the ledger and a broken one."""
    (folder / "lowest.py").write_text(example("python"))
    shutil.copy(Path(__file__).with_name("games.py"), folder / "ledger.py")
    [(group, entries)] = tomllib.loads(example("toml"))["project"]["entry-points"].items()
    entries |= {"ledger": "ledger:Ledger", "broken": "ledger:Missing"}
    metadata = folder / "lowest-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: lowest\nVersion: 1.0\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    (metadata / "entry_points.txt").write_text("\n".join(lines))


class Bot(Person):
    """The bot's account, and what a daemon needs in order to use it."""

    def __init__(self, test, limited=False):
        super().__init__(test, "Bot", limited)
        self._test = test
        self.folder = scratch_folder(test)
        self.token_file = self.folder / "token"
        self.token_file.write_text(self.token)
        install_games(self.folder)
        self.settings = [
            "matrix.enabled=yes",
            f"matrix.homeserver={synapse().url}",
            f"matrix.access_token_file={self.token_file}",
        ]

    async def spawn(self, *overrides, env=None):
        """Start a daemon, always on the same state, and wait until it plays."""
        settings, env = [*self.settings, *overrides], env or {"PYTHONPATH": str(self.folder)}
        daemon = await spawn_daemon(self._test, self.folder / "state", *settings, env=env)
        await daemon.expect("matrix plays as")
        return daemon


def character(visible, player):
    return next(each for each in visible["characters"] if each["id"] == player)


def greedy_action(visible):
    """What the current player does to get the nearest gold, and then out."""
    game, player = DungeonEscape(), visible["current_player"]
    move = game.computer(visible, None, game.moves(visible, player), Random(visible["turn"]))
    return {"verb": move.verb, **move.arguments}


def watch_log(test):
    """Return a list that grows by each line that is logged in this process."""
    lines = []

    def observe(event):
        lines.append(formatEvent(event))

    globalLogPublisher.addObserver(observe)
    test.addCleanup(globalLogPublisher.removeObserver, observe)
    return lines
