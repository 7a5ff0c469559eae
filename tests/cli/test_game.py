"""`linbound game new`, `list` and `check`, as an author uses them."""

import sys
from contextlib import chdir
from importlib import invalidate_caches
from itertools import count

from twisted.trial.unittest import TestCase

from linbound.game.installed import installed_games, page_of
from tests.cli.test_config import run
from tests.support.daemons import Process, scratch_folder
from tests.support.examples import install_examples
from tests.support.terminals import LINBOUND

_numbers = count()


class InstalledTests(TestCase):
    def install(self, members="", name="mine", group="linbound.games", base="Picking"):
        """Lay out a package as pip would."""
        folder, module = scratch_folder(self), f"mine{next(_numbers)}"
        (folder / f"{module}.py").write_text(
            "from tests.game.games import Game, Picking\n"
            f"class Mine({base}):\n    {members or 'pass'}\n"
        )
        metadata = folder / f"{module}-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[{group}]\n{name} = {module}:Mine\n")
        self.patch(sys, "path", [*sys.path, str(folder)])
        invalidate_caches()
        return module

    def line_for(self, *arguments, **options):
        module = self.install(*arguments, **options)
        [line] = [line for line in run("game", "list").stdout.splitlines() if f"[{module}]" in line]
        return line

    def test_lists_what_each_game_has(self):
        install_examples(self)
        listed = run("game", "list").stdout
        self.assertRegex(listed, r"bids +Sealed Bids: 2 to 6 players, rated, computer players \[")
        self.assertRegex(listed, r"paddle +Paddle: 2 players, real time, .* \[linbound-paddle\]")
        self.assertRegex(listed, r"linbound +LinBound")

    def test_seats_may_come_in_steps(self):
        self.assertIn("2 or 4 players", self.line_for("seats = range(2, 5, 2)"))

    def test_says_what_is_wrong_with_each_member(self):
        for members, reason in {
            "title = ''": "title must be",
            "title = 'two\\nlines'": "title must be",
            "seats = 2": "seats must be a range within 1 to 12",
            "seats = range(2, 2)": "seats must be",
            "seats = range(3)": "seats must be",
            "seats = range(2, 14)": "seats must be",
            "tick_seconds = 0": "tick_seconds must be",
            "tick_seconds = float('nan')": "tick_seconds must be",
            "verbs = ['pick']": "verbs must be a dict",
            "verbs = {'Pick up': {}}": "not one word in lower case",
            "verbs = {'pick': None}": "the arguments of 'pick' must be a dict",
            "verbs = {'pick': {'n': '123'}}": "'n' must have a list of strings",
            "options = {'size': [1, 2]}": "'size' must have a list of strings",
            "options = {'size': []}": "'size' must have a list of strings",
            "options = {'size': ['x' * 900]}": "over 800 bytes",
            "seats, options = None, {'size': None}": "options need seats",
            "page = 'missing'": "missing/view.js",
            "page = True": "page must be",
            "title = 1 / 0": "ZeroDivisionError: division by zero (",
            "raise SystemExit": "SystemExit",
            "def (": "SyntaxError",
        }.items():
            line = self.line_for(members)
            self.assertIn("NOT LOADED", line)
            self.assertIn(reason, line)
        self.assertIn(".py, line 3)", self.line_for("title = 1 / 0"))

    def test_says_what_is_wrong_with_the_entry_point(self):
        self.assertIn("must define describe, is_over,", self.line_for(base="Game"))
        self.assertIn("is not a subclass of linbound.game.Game", self.line_for(base="object"))
        self.assertIn("an ID is a letter", self.line_for(name="../up"))
        self.assertIn("rename the entry point", self.line_for(group="linbound.matrix_games"))

    def test_a_game_cannot_take_the_place_of_another(self):
        self.assertIn("has a game with the same ID", self.line_for(name="dungeon"))
        self.assertEqual(installed_games()["dungeon"].title, "Dungeon Escape")

    def test_a_page_is_found_from_the_class_that_names_it(self):
        four = install_examples(self)["four"]

        class Variant(type(four)):
            pass

        self.assertEqual(page_of(Variant()).parts[-2:], ("four", "page"))

    def test_check_finds_an_installed_game(self):
        self.install()
        self.assertIn("played out: 3 of 3", run("game", "check", "mine", "--matches=3").stdout)

    def test_mistakes_get_one_line(self):
        for arguments, sentence in {
            "check nothing": "No game called nothing",
            "check linbound": "Only a Game can be checked",
            "check": "There is no pyproject.toml here",
            "dev": "There is no pyproject.toml here",
            "new My_Game": "cannot be a game's ID",
            "new ../up": "cannot be a game's ID",
            "new random": "Try random-game",
            "new twisted": "Python already uses the name",
            "new dungeon": "installed already",
        }.items():
            result = run("game", *arguments.split())
            self.assertEqual(result.exit_code, 1)
            self.assertRegex(result.stderr, rf"^Error: .*{sentence}.*\n$")


class FolderTests(TestCase):
    def setUp(self):
        parent = scratch_folder(self)
        with chdir(parent):
            self.assertEqual(run("game", "new", "action").exit_code, 0)
        self.folder = parent / "action"
        self.rules = self.folder / "action" / "__init__.py"

    def test_new_overwrites_nothing(self):
        self.rules.write_text("mine")
        with chdir(self.folder.parent):
            self.assertIn("exists already", run("game", "new", "action").stderr)
        self.assertEqual(self.rules.read_text(), "mine")

    def test_a_broken_project_file_gets_one_line(self):
        for text, sentence in {"[project": "Cannot read", "[project]": "names no game"}.items():
            (self.folder / "pyproject.toml").write_text(text)
            with chdir(self.folder):
                self.assertRegex(run("game", "check").stderr, rf"^Error: .*{sentence}.*\n$")

    async def test_check_shows_only_the_authors_part_of_a_traceback(self):
        self.rules.write_text(self.rules.read_text().replace("-= count", "-= cuont"))
        check = Process(self, [*LINBOUND, "game", "check"], self.folder)
        self.assertEqual(await check.wait(), 1)
        self.assertEqual(check.output.count("File "), 1)
        self.assertIn('state["pile"] -= cuont', check.output)
        self.assertRegex(check.output, r"Error: Seed 0, event \d+: Action.* fails: NameError")
