"""`linbound dungeon` in a pseudo-terminal, against a real Synapse."""

import json
import re
import sys

from twisted.trial.unittest import TestCase

from linbound.dungeon import DungeonEscape
from linbound.game import Action
from linbound.matrix.events import MADE_FOR
from tests.matrix.support import Bot, greedy_action
from tests.support.daemons import scratch_folder, start_daemon
from tests.support.synapse import PASSWORD, Person, synapse
from tests.support.terminals import Terminal

KEYS = {"\x1b[A": "move up", "S": "down move", "a": "left move", "g": "pickup", " ": "attack"}


def board_of(name, player):
    character = {"id": player, "name": name, "direction": "up", "health": 7}
    characters = [character | {"position": {"x": 1, "y": 1}}]
    visible = {"map": ["XVX", "> <"], "characters": characters, "current_player": player}
    return {"players": [player], "visible_state": visible}


class DungeonTests(TestCase):
    timeout = 180

    def setUp(self):
        self.file = scratch_folder(self) / "credentials"
        self.ann = Person(self, "Ann")

    def dungeon(self, *arguments, **options):
        command = [sys.executable, "-m", "linbound", "dungeon", self.file, *arguments]
        return Terminal(self, command, **options)

    async def answer(self, terminal, *dialogue):
        for question, answer in dialogue:
            await terminal.expect(question)
            terminal.type(f"{answer}\n")

    async def test_playing(self):
        """A player logs in once, acts by the keys, and wins in a room that the bot made."""
        ann, bot = self.ann, Bot(self)
        start_daemon(self, *bot.settings)
        lobby = await ann.open_room(bot)
        await ann.say(lobby, "!new")
        room = re.search(r"!\S+", (await ann.hears(lobby, bot, "You are invited"))["body"])[0]
        terminal = self.dungeon(room)
        login = ("Homeserver", synapse().url), ("User name", ann.id), ("Password", PASSWORD)
        await self.answer(terminal, *login)
        await terminal.see("There is no game yet")
        terminal.type("\r")
        await terminal.see("Your turn!")
        for turn, (key, words) in enumerate(KEYS.items(), 2):
            terminal.type(key)
            await terminal.see(f"Turn {turn} ")
            [sent] = await ann.history(room, ann, "m.room.game.action", limit=1)
            self.assertEqual(" ".join(sorted(sent["content"].values())), words)
        visible = await ann.sees(room, bot)
        while not visible["over"]:  # Alone, she need not wait to see what each action does.
            action = greedy_action(visible)
            await ann.act(room, **action)
            visible = DungeonEscape().update(visible, Action(ann.id, action["verb"], action), None)
        await terminal.see("Ann wins with 7 gold!")
        terminal.type("q")
        self.assertEqual(await terminal.wait(), 0)
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o600)
        self.assertNotIn("correct horse", terminal.output + self.file.read_text())

        again = self.dungeon(room)
        await again.see("Press Enter to play again")
        await ann.do("logout", all_devices=True)
        again.type("\r")
        self.assertEqual(await again.wait(), 1)
        self.assertRegex(again.output, r"Error: Delete \S+ to log in again")

    async def test_forgery(self):
        """Only the chosen bot is believed, not an owner posing as one; its text stays text."""
        ann, forger, bot = self.ann, Person(self, "Forger"), Person(self, "Bot")
        posing = {"invite": [ann.id, bot.id], "creation_content": {MADE_FOR: "dungeon"}}
        room = (await forger.request("POST", "createRoom", body=posing))["room_id"]
        await bot.do("join", room)

        async def send(name):
            await bot.do("room_send", room, "m.room.game", board_of(name, ann.id))
            for method in "room_send", "room_put_state":
                await forger.do(method, room, "m.room.game", board_of("Forged", ann.id))

        await send("Genuine")
        for _ in range(20):
            await forger.say(room, "talk")
        familiar = {"!earlier": bot.id}
        login = {"user_id": ann.id, "access_token": ann.token, "bots": familiar}
        self.file.write_text(json.dumps(login))
        terminal = self.dungeon(room, "--homeserver", synapse().url, encoding="ascii")
        await self.answer(terminal, (rf"(?s)1  {bot.id}.*More than one.*number", "1"))
        await terminal.see("Genuine")
        await forger.do("room_send", room, "m.room.game", board_of("Forged again", ann.id))
        await send("[red]é\x1b]0;title\x07")
        await terminal.see(re.escape(r"[red]?\x1b]0;title\x07"))
        self.assertNotIn("Forged", terminal.output)
        self.assertEqual(terminal.screen.title, "")
        self.assertEqual(json.loads(self.file.read_text())["bots"], familiar | {room: bot.id})
        await forger.do("room_kick", room, ann.id)
        self.assertEqual(await terminal.wait(), 1)
        self.assertIn("no longer in the room", terminal.output)

    async def test_new_player(self):
        """Enter takes the one member that acts as a bot, and an upgraded room names its heir."""
        ann, bob, bot = self.ann, Person(self, "Bob"), Bot(self)
        start_daemon(self, *bot.settings)
        room = await bob.open_room(bot, ann)
        self.file.write_text(json.dumps({"user_id": ann.id, "access_token": ann.token}))
        terminal = self.dungeon(room, "--homeserver", synapse().url)
        await self.answer(terminal, (rf"(?s)1  {bot.id}  Bot  <- acts.*Press Enter", ""))
        await terminal.see("There is no game yet")
        self.assertEqual(json.loads(self.file.read_text())["bots"], {room: bot.id})
        successor = await bob.upgrade(room)
        self.assertEqual(await terminal.wait(), 1)
        self.assertIn(f"upgraded. Play in '{successor}' now.", terminal.output)

    async def test_some_other_file(self):
        """A file that holds something else is left as it is."""
        self.file.write_text("my notes")
        terminal = self.dungeon("!room")
        self.assertEqual(await terminal.wait(), 1)
        self.assertIn("not a credentials file", terminal.output)
        self.assertEqual(self.file.read_text(), "my notes")
