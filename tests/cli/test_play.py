"""`linbound play` in a pseudo-terminal, against a real daemon."""

import re

from twisted.trial.unittest import TestCase

from tests.support.daemons import start_daemon
from tests.support.examples import install_examples
from tests.support.terminals import LINBOUND, Terminal
from tests.support.waiting import until

UP, DOWN, RIGHT, LEFT, ESCAPE, CTRL_C = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b", "\x03"


class Player(Terminal):
    async def choose(self, label):
        """Move down the menu to a row, and press Enter."""
        await self.see(re.escape(label))
        while not (row := (await self.see(r"> \S.*"))[0]).startswith(f"> {label}"):
            self.type(DOWN)
            await until(lambda: not any(row in line for line in self.screen.display))
        self.type("\r")

    async def answer(self, question, text):
        await self.see(question)
        self.type(f"{text}\r")


class PlayTestCase(TestCase):
    timeout = 90

    def serve(self, *overrides):
        install_examples(self)
        self.port = start_daemon(self, *overrides).linbound.listeners.port

    def launch(self, *arguments, **options):
        return Player(self, [*LINBOUND, "play", f"127.0.0.1:{self.port}", *arguments], **options)

    async def guest(self, name, **options):
        player = self.launch(**options)
        await player.choose("Play as a guest")
        await player.answer("call you", name)
        await player.see("Choose a game")
        return player
