"""The games in examples/, for a test's own process or for one that it starts."""

import sys

from benchmarks.examples import EXAMPLES, OFFLINE, examples_environment, examples_folder
from linbound.game.installed import installed_games

__all__ = ["EXAMPLES", "OFFLINE", "examples_environment", "examples_folder", "install_examples"]


def install_examples(test):
    """Let this process find them until the test ends, and return every installed game by ID."""
    test.patch(sys, "path", [*sys.path, str(examples_folder())])
    return installed_games()
