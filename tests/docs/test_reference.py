"""The tables of the protocol reference say what the code does."""

from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from linbound.net.drops import DropReason
from linbound.wire.codes import CloseReason, Status
from tests.docs.pages import rows_with
from tools import write_reference
from tools.generate import generated_files


class MessageReferenceTests(SynchronousTestCase):
    def entry(self, name):
        return write_reference.source().partition(f"### {name}\n")[2].partition("\n#")[0]

    def test_current(self):
        """Every generated file is what `python -m tools.generate` would write now."""
        for path, text in generated_files().items():
            written = path.read_text(encoding="utf-8")
            self.assertTrue(written == text, f"{path}: {self.test_current.__doc__}")

    def test_version(self):
        """A login without a version is refused, so the field is not shown as optional."""
        self.assertIn("- Fields: `login`; `password`; `version`\n", self.entry("LogIn"))

    def test_request(self):
        """An entry has the states, limits, defaults and answer of its declaration."""
        self.assertIn(
            "- States: `match`\n"
            "- Fields: `power`, a whole number from 0 to 1,000; `angle`, a whole number from 0 to "
            "180; `weapon`, `1` or `2` or `55`, by default `1`\n"
            "- Answer: [Shot](#shot)\n",
            self.entry("Shoot"),
        )

    def test_unsendable_default(self):
        """A default that only stands for a missing field is not offered as a value."""
        self.assertNotIn("-1", self.entry("WatchRooms"))


class ReferenceTests(SynchronousTestCase):
    def assert_rows(self, where, written, wanted):
        written, wanted = Counter(written), Counter(wanted)
        advice = [f"write:  {row} … |" for row in wanted - written]
        advice += [f"remove: {row} … |" for row in written - wanted]
        if advice:
            self.fail("\n".join([f"In {where}:", *advice]))

    def test_statuses(self):
        """Each status has one row."""
        self.assert_rows(
            "the table of statuses in docs/protocol.md",
            [f"| {row['status']} | {row['code']} |" for row in rows_with("status", "protocol.md")],
            [f"| {status.name} | {status:d} |" for status in Status],
        )

    def test_close_reasons(self):
        """Each reason for closing has one row."""
        self.assert_rows(
            "the table under Closing in docs/protocol.md",
            [f"| {row['reason']} |" for row in rows_with("cause", "protocol.md")],
            [f"| `{reason}` |" for reason in CloseReason],
        )

    def test_drop_reasons(self):
        """Each reason for a drop is listed in a table of some page."""
        wanted = {f"| `{reason}` |" for reason in DropReason}
        self.assert_rows(
            "a table with a `reason` column, such as that made from DropReason's docstrings",
            {f"| {row['reason']} |" for row in rows_with("reason")} & wanted,
            wanted,
        )
