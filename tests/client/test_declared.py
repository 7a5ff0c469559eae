"""The client follows from the declarations, and from no game."""

import subprocess
import sys

from linbound.wire.requests import progress, rooms
from tests.client import test_client


class DeclaredTests(test_client.ClientTestCase):
    async def test_send(self):
        """`send` returns each kind of answer, and the client's state follows."""
        (ann,) = await self.guests("ann")
        self.assertEqual((await ann.send(progress.GetRank("points"))).board, "points")
        created = await ann.send(rooms.CreateRoom("den"))
        self.assertEqual(ann.room.number, created.number)
        self.assertEqual([row.name for row in await ann.send(rooms.ListRooms())], ["den"])
        self.assertIsNone(await ann.send(rooms.LeaveRoom()))
        self.assertIsNone(ann.room)

    def test_without_battle(self):
        """The library imports where the artillery game's folder is gone."""
        program = "import sys; sys.modules['linbound.battle'] = None; import linbound.client"
        result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
