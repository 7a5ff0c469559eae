"""`linbound admin tournament`, against a running daemon."""

from tests.ops.admin.support import HostTestCase


class TournamentTests(HostTestCase):
    async def test_from_creation_to_the_winner(self):
        self.start("web.enabled=yes")
        ann, _, _ = await self.guests("ann", "bob", "cat")
        made = await self.admin("tournament", "create", "Cup", "--set", "map=canyon")
        self.assertRegex(made["projector"], r"^http://.*/#projector=1-\w{24}$")
        await ann.check_in(1)
        await self.admin("tournament", "enter", 1, "bob", "cat")
        self.assertEqual((await self.admin("tournament", "start", 1))["entrants"], 3)
        await self.admin("tournament", "result", 1, 2, "cat")
        await ann.until(lambda: ann.room and ann.room.tournament and len(ann.room.seats) == 2)
        self.assertEqual((ann.room.settings.map, set(ann.room.seats)), ("canyon", {"ann", "cat"}))
        await self.admin("tournament", "remove", 1, "ann")
        shown = await self.admin("tournament", "show", 1)
        self.assertEqual([each["winner"] for each in shown["pairings"]], ["ann", "cat", "cat"])
        text = (await self.shell("admin", "tournament", "show", 1)).stdout
        self.assertRegex(text, r"3 +2 +ann +cat +decided +cat +removal")
        self.assertEqual(
            [each["winner"] for each in await self.admin("tournament", "list")], ["cat"]
        )
        self.assertEqual((await self.admin("audit"))[0]["action"], "remove entrant")

    async def test_wrong_input_gets_one_line_and_changes_nothing(self):
        self.start()
        await self.guests("ann")
        await self.admin("tournament", "create", "Cup")
        for *arguments, words in [
            ("create", "a\x03b", "The name holds a control character."),
            ("create", "Cup", "--no-show", "2s", "from 10 to 3600"),
            ("create", "Cup", "--game", "chess", "does not have that game"),
            ("enter", 1, "ann", "zed", "There is no player called zed."),
            ("start", 1, "until two players have checked in"),
            ("result", 1, 1, "ann", "has not begun"),
            ("cancel", 2, "There is no such tournament."),
        ]:
            [line] = (await self.refusal("admin", "tournament", *arguments)).splitlines()
            self.assertIn(words, line)
        self.assertEqual([each["entrants"] for each in await self.admin("tournament", "list")], [0])
