"""Mobiles, loadouts and the lists that players choose from."""

from linbound.battle.arsenal import arsenal
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase


class EquipmentTestCase(ServerTestCase):
    overrides = ("battle.pace=0",)

    def setUp(self):
        super().setUp()
        self.everyone = self.world.guests("ann", "bob", "cat", "dan")
        self.ann, self.bob, self.cat, self.dan = self.everyone
        self.number = self.world.room(*self.everyone)

    def start(self):
        """Start with ann and cat in team A, and return the player whose turn it is."""
        for client, team in zip(self.everyone, "ABAB", strict=True):
            client.do(Code.SEAT, team, 1)
        self.ann.do(Code.MATCH, "start")
        return next(client for client in self.everyone if client.prompt)

    def configure(self, kind):
        self.ann.do(Code.ROOM_SETTINGS, kind, "highlands", "A", 2, 4, 40, "double")


class ChoosingTests(EquipmentTestCase):
    def test_mobiles(self):
        """A 240 shows in a 58 to the room, and leaves the second mobile alone unless given."""
        self.assertEqual(
            self.bob.request(Code.MOBILE, "random", "duck").lines, ["SEAT bob|B|0|random|duck|"]
        )
        self.bob.do(Code.MOBILE, "tank")
        self.assertEqual(self.ann.take().lines[-1], "SEAT bob|B|0|tank|duck|")

    def test_unknown_mobile(self):
        """An unknown mobile gets 7, even beside a known one."""
        for fields in ("x",), ("duck", "x"), ("",):
            self.assert_refused(self.bob.request(Code.MOBILE, *fields), Status.INVALID)
        self.assertEqual(self.ann.take(), [])

    def test_loadout(self):
        """A 134 adds and removes items, and only the team hears of it."""
        self.ann.do(Code.LOADOUT, "+dual", "+health", "+health")
        self.assertEqual(
            self.ann.request(Code.LOADOUT, "-health").lines, ["LOADOUT ann|dual|health"]
        )
        self.assertEqual(self.cat.take().lines[-1], "LOADOUT ann|dual|health")
        self.assertEqual(self.bob.take(), [])

    def test_unfit_loadout(self):
        """A 134 with one bad change, or too much to carry, gets 7 and changes nothing."""
        for changes in ["+dual", "+x"], ["+dual", "-health"], ["dual"], ["+"], ["+dual"] * 4:
            self.assert_refused(self.ann.request(Code.LOADOUT, *changes), Status.INVALID)
        self.assertEqual(self.ann.request(Code.LOADOUT).lines, ["LOADOUT ann"])

    def test_loadouts_follow_the_team(self):
        """Whoever enters a team and that team learn what the other carries."""
        self.ann.do(Code.LOADOUT, "+dual")
        self.bob.do(Code.LOADOUT, "+health")
        self.assertEqual(
            self.bob.request(Code.SEAT, "A", 0).only(Code.LOADOUT).lines, ["LOADOUT ann|dual"]
        )
        self.assertEqual(self.ann.take().only(Code.LOADOUT).lines, ["LOADOUT bob|health"])
        joining = self.world.guest("eve").do(Code.JOIN_ROOM, self.number)
        self.assertEqual(joining.only(Code.LOADOUT), [])

    def test_allowed_items(self):
        """The owner's 60 empties loadouts of other items, keeps them out, and reaches joiners."""
        self.bob.do(Code.LOADOUT, "+dual", "+health")
        self.assert_refused(self.bob.request(Code.ALLOWED_ITEMS, "dual"), Status.FORBIDDEN)
        self.assert_refused(self.ann.request(Code.ALLOWED_ITEMS, "dual", "x"), Status.INVALID)
        self.assertEqual(
            self.ann.request(Code.ALLOWED_ITEMS, "health", "health").lines, ["ALLOWED_ITEMS health"]
        )
        self.assertEqual(self.bob.take().lines, ["ALLOWED_ITEMS health", "LOADOUT bob|health"])
        self.assert_refused(self.bob.request(Code.LOADOUT, "+dual"), Status.INVALID)
        self.assertEqual(self.ann.request(Code.ALLOWED_ITEMS).lines, ["ALLOWED_ITEMS"])
        self.assertIn(
            "ALLOWED_ITEMS", self.world.guest("eve").do(Code.JOIN_ROOM, self.number).lines
        )

    def test_disarming(self):
        """An owner who empties a ready opponent's loadout cannot start before they agree."""
        self.bob.do(Code.LOADOUT, "+dual")
        for client, team in (self.bob, "B"), (self.cat, "A"), (self.dan, "B"):
            client.do(Code.SEAT, team, 1)
        self.assertEqual(
            self.ann.request(Code.ALLOWED_ITEMS).lines, ["ALLOWED_ITEMS", "SEAT bob|B|0|tank|tank|"]
        )
        self.ann.do(Code.ALLOWED_ITEMS, "dual")
        self.assert_refused(self.ann.request(Code.MATCH, "start"), Status.INVALID)

    def test_arsenal(self):
        """A 132 lists the figures that this server plays by."""
        (path := self.world.folder / "mine.ini").write_text("[mobiles tank]\nlife = 1234\n")
        world = self.rebuild(f"battle.balance={path}")
        rows = world.guest("ann").request(Code.ARSENAL).only(Code.ARSENAL)
        self.assertEqual(len(rows), len(arsenal(world.artillery.balance)))
        self.assertEqual((rows[0].fields[1], rows[0].fields[3]), ("tank", "1234"))

    def test_maps(self):
        """A 129 lists every map with its title, sides, size and sky."""
        rows = self.ann.request(Code.MAPS).only(Code.MAPS)
        self.assertEqual([row.fields[0] for row in rows], list(self.world.artillery.maps))
        first = self.world.artillery.maps["highlands"]
        size = str(first.sides["A"].width), str(first.sides["A"].height)
        self.assertEqual(rows[0].fields[1:], [first.title, "2", *size, first.background_color])


class UsingTests(EquipmentTestCase):
    def test_item(self):
        """An item is used once, in one's turn, by one who has it."""
        for client in self.everyone:
            client.do(Code.LOADOUT, "+bunge", "+dual")
        player = self.start()
        other = next(client for client in self.everyone if client is not player)
        self.assert_refused(other.request(Code.USE_ITEM, "bunge"), Status.INVALID)
        self.assert_refused(player.request(Code.USE_ITEM, "thunder"), Status.INVALID)
        self.assertEqual(other.take(), [])
        self.assertEqual(
            player.request(Code.USE_ITEM, "bunge").lines[0], f"USE_ITEM {player.login}|bunge"
        )
        other.take()
        self.assert_refused(player.request(Code.USE_ITEM, "dual"), Status.INVALID)
        self.assertEqual(other.take(), [])

    def test_items_stay_secret(self):
        """Neither opponents nor spectators, early or late, see an item that was not used."""
        self.ann.do(Code.LOADOUT, "+team_teleport")
        eve, fay = self.world.guests("eve", "fay")
        eve.do(Code.SPECTATE, self.number)
        self.start()
        fay.do(Code.SPECTATE, self.number)
        back, mate = self.world.return_of(self.bob), self.world.return_of(self.cat)

        def knows(client):
            return any(
                "team_teleport" in each.fields
                for each in client.heard.only(Code.MOBILE_STATE, Code.LOADOUT)
            )

        self.assertEqual([knows(c) for c in (self.bob, back, eve, fay)], [False] * 4)
        for client in self.cat, mate:
            self.assertIn(
                "team_teleport", {each.fields[-1] for each in client.heard.only(Code.MOBILE_STATE)}
            )

    def test_switch(self):
        """In `duo` a player switches once a turn; elsewhere never."""
        self.configure("duo")
        for client in self.everyone:
            client.do(Code.MOBILE, "tank", "duck")
        player = self.start()
        self.assertEqual(
            player.request(Code.SWITCH_MOBILE).lines[0], f"SWITCH_MOBILE {player.login}|duck"
        )
        self.assert_refused(player.request(Code.SWITCH_MOBILE), Status.INVALID)

    def test_nothing_to_switch_or_drop(self):
        """A 122 in `solo`, and a 133 from the living, get 7."""
        player = self.start()
        self.assert_refused(player.request(Code.SWITCH_MOBILE), Status.INVALID)
        self.assert_refused(player.request(Code.DROP_IN, 500), Status.INVALID)

    def test_drop_in(self):
        """In `multi` the dead choose where they come back, though it is not their turn."""
        self.configure("multi")
        self.start()
        while not self.ann.heard.only(Code.RESPAWN):
            login = self.ann.heard.only(Code.TURN)[-1].fields[0]
            player = next(client for client in self.everyone if client.login == login)
            player.do(Code.SHOT, 0, 90, 2, response=player.prompt)
        login = self.ann.heard.only(Code.RESPAWN)[0].fields[0]
        dead = next(client for client in self.everyone if client.login == login)
        x = dead.heard.only(Code.POSITION)[0].fields[1]
        self.assertEqual(dead.request(Code.DROP_IN, x).only(Code.RESPAWN)[0].fields[:2], [login, x])

    def test_no_changes_in_a_match(self):
        """Mobiles and items are fixed once the match has begun."""
        self.start()
        for request in (
            (Code.MOBILE, "duck"),
            (Code.LOADOUT, "+dual"),
            (Code.ALLOWED_ITEMS, "dual"),
            (Code.ADD_COMPUTER, "easy"),
        ):
            self.assert_refused(self.ann.request(*request), Status.INVALID)
