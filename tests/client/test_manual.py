"""docs/client.md, held against the library."""

import re
import sys

from twisted.trial.unittest import TestCase

from tests.docs.pages import DOCS
from tests.support.daemons import Process, connect_client, scratch_folder, start_daemon

MANUAL = (DOCS / "client.md").read_text(encoding="utf-8")


class ManualTests(TestCase):
    async def test_example(self):
        """The example program plays a whole match, and prints nothing but its own lines."""
        (program,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
        port = start_daemon(self).linbound.listeners.port
        process = Process(
            self,
            [sys.executable, "-c", program, port],
            env={"XDG_CONFIG_HOME": str(scratch_folder(self))},
        )
        self.assertEqual(await process.wait(), 0, process.output)
        self.assertRegex(process.output, r"\A(\w+ fires .*\n)+(\w+ (won|lost) [+-]\d+ gold\n){2}\Z")

    async def test_choose_shot(self):
        """The example's aim hurts the computer."""
        (example,) = re.findall(r"```py\n(from random .*?)```", MANUAL, re.DOTALL)
        exec(example, names := {})
        ann = await connect_client(self, start_daemon(self).linbound.listeners.port, "ann")
        match = await ann.play_computer("easy")
        while await ann.wait_for_turn():
            await names["take_turn"](ann)
        self.assertGreater({row.login: row.damage for row in match.results.players}["ann"], 0)
