"""A game that version 0.1.0 stored, and what that version went on to say as it was played."""

import json
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from linbound.dungeon import DungeonEscape
from linbound.matrix.referee import Referee
from linbound.matrix.rooms import MatrixRoom
from linbound.matrix.tables import GameTable
from tests.matrix.referees import BOT, ROOM, RefereeTestCase


class ReleasedTests(RefereeTestCase):
    def games(self):
        return {"dungeon": DungeonEscape()}

    def test_carries_on(self):
        """The game goes on with the same states, boards and replies."""
        stored = json.loads(Path(__file__).with_name("stored-0.1.0.json").read_text())
        rooms = {ROOM: TypeAdapter(MatrixRoom).validate_json(stored["room"])}
        tables = {ROOM: TypeAdapter(GameTable).validate_json(stored["game"])}
        self.referee = Referee(BOT, self.games(), lambda _: True, Random(0), rooms, tables)
        for step in stored["then"]:
            replies = [text for _, text in self.say(step["sender"], step["typed"]).replies]
            content = json.loads(json.dumps(self.table.content()))
            now = {"replies": replies, "board": self.table.board, "content": content}
            self.assertEqual(step | now, step)
