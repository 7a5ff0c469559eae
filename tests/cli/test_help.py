"""The list of commands."""

import subprocess
import sys

import click
from click.testing import CliRunner
from twisted.trial.unittest import SynchronousTestCase

from linbound.cli.main import main
from linbound.cli.summaries import docstring_of


class HelpTests(SynchronousTestCase):
    def test_summaries(self):
        """The list is the one that click writes once it has imported every command."""
        context = click.Context(main)
        commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
        ours, loaded = (
            CliRunner().invoke(group, ["--help"]).output.partition("Commands:")[2]
            for group in (main, click.Group(commands=commands))
        )
        self.assertIn("Check, show or create the settings.", ours)
        self.assertEqual(ours, loaded)

    def test_imports_no_command(self):
        """Listing the commands loads none of their libraries."""
        script = "from linbound.cli.main import main; main(['--help'], standalone_mode=False)"
        script += "; import sys; sys.exit(bool({'twisted', 'pydantic', 'rich'} & {*sys.modules}))"
        self.assertEqual(
            subprocess.run([sys.executable, "-c", script], capture_output=True).returncode, 0
        )

    def test_no_plain_docstring(self):
        """A command that is missing, or is no function, is left to be imported."""
        for target in (
            "no_such:command",
            "linbound.no_such:command",
            "linbound.cli.main:SUBCOMMANDS",
        ):
            self.assertIsNone(docstring_of(target))
