"""Maps, balance and catalogue change under a running server."""

from base64 import b64decode

from PIL import Image
from twisted.internet.defer import Deferred

from linbound.battle.game import Artillery
from linbound.battle.terrain import Mask
from linbound.server.reloading import reload_files
from linbound.wire.codes import DEFAULT_GAME, Code, Status
from tests.server.support import ServerTestCase, trade_shots
from tests.support.daemons import scratch_folder


def draw_map(path, horizon=120):
    picture = Image.new("RGBA", (900, 300))
    picture.paste("green", (0, horizon, 900, 300))
    picture.save(path)


class ReloadTests(ServerTestCase):
    def setUp(self):
        self.folder = folder = scratch_folder(self)
        self.isle, self.balance, self.shop = (folder / n for n in ("isle.png", "b.ini", "s.ini"))
        draw_map(self.isle)
        self.set_life(1111)
        self.shop.touch()
        files = f"battle.balance={self.balance}", f"shop.catalogue={self.shop}"
        self.rebuild(f"battle.maps_dir={folder}", *files)
        self.ann, self.bob, self.cat = self.world.guests("ann", "bob", "cat")

    def set_life(self, life):
        self.balance.write_text(f"[mobiles tank]\nlife = {life}\n")

    def reload(self):
        world = self.world
        reloading = reload_files(world.server, world.games, world.settings, world.store)
        changes = self.successResultOf(Deferred.fromCoroutine(reloading))
        world.settle()
        return changes

    def restart(self):
        self.world.games[DEFAULT_GAME] = Artillery(self.world.settings.battle)
        self.world.restart()
        self.ann, self.bob, self.cat = map(self.world.return_of, (self.ann, self.bob, self.cat))

    def wait_on_isle(self):
        self.world.room(self.ann, self.bob)
        self.ann.do(Code.ROOM_SETTINGS, "solo", "isle", "A", 2, 2, 40, "bigbomb")
        self.bob.do(Code.SEAT, "B", 1)

    def start(self):
        self.ann.do(Code.MATCH, "start")
        return self.bob.take().only(Code.MATCH)[0].fields[2]

    def life(self, client):
        return int(client.request(Code.ARSENAL).only(Code.ARSENAL)[0].fields[3])

    def ground(self, client):
        rows = client.request(Code.MAP, "isle", "A").only(Code.MAP)
        packed = b64decode("".join(row.fields[-1] for row in rows))
        return Mask.from_packed(900, 300, packed).hash if rows else None

    def test_nothing_changed(self):
        self.cat.take()
        self.assertEqual((self.reload(), self.cat.take().lines), ([], []))

    def test_everything_changed(self):
        draw_map(self.folder / "New.PNG")
        self.set_life(2222)
        self.shop.write_text("[cap]\nname = Cap\nslot = head\nday = 5\n")
        self.assertEqual(self.reload(), ["map 'New' (new)", "the balance", "the catalogue"])
        self.assertEqual(self.cat.take().only(Code.NOTICE)[0].fields[0], "reloaded")
        self.assertIn("New", [row.fields[0] for row in self.cat.request(Code.MAPS).only(Code.MAPS)])
        self.assertEqual(self.life(self.cat), 2222)
        offers = self.cat.request(Code.CATALOGUE).only(Code.CATALOGUE)
        self.assertEqual(offers[-1].fields[:2], ["cap", "Cap"])

    def test_bad_files_keep_the_old_and_hold_up_no_other(self):
        before = self.ground(self.cat)
        self.isle.write_text("half saved")
        self.set_life("lots")
        self.shop.write_text("[cap]\nname = Cap\n")
        draw_map(self.folder / "new.png")
        self.assertEqual(self.reload(), ["map 'new' (new)"])
        self.assertEqual((self.ground(self.cat), self.life(self.cat)), (before, 1111))
        causes = "isle.png.*not a PNG", "balance.*life: 'lots'", "catalogue.*slot: missing"
        for line, cause in zip(self.world.log[-3:], causes, strict=True):
            self.assertRegex(line, cause)
            self.assertIn("stays as it was", line)

    def test_waiting_room_takes_the_new(self):
        self.wait_on_isle()
        old = self.ground(self.ann)
        draw_map(self.isle, 150)
        self.assertEqual(self.reload(), ["map 'isle'"])
        self.assertNotEqual(self.start(), old)

    def test_waiting_room_loses_what_is_gone(self):
        self.wait_on_isle()
        self.bob.do(Code.LOADOUT, "+dual", "+dual")
        self.isle.unlink()
        self.balance.write_text("[carrying]\nslots = 2\n")
        self.assertEqual(self.reload(), ["map 'isle' (removed)", "the balance"])
        news = self.bob.take()
        self.assertEqual(news.only(Code.ROOM_SETTINGS)[-1].fields[1], "highlands")
        self.assertEqual(news.only(Code.LOADOUT)[-1].fields, ["bob", "dual"])
        self.start()

    def assert_match_keeps_its_own(self, spoil):
        self.wait_on_isle()
        ground = self.start()
        spoil()
        self.set_life(2222)
        self.reload()
        for _ in range(3):
            self.assertEqual((self.ground(self.ann), self.life(self.ann)), (ground, 1111))
            self.assertEqual(self.life(self.cat), 2222)
            self.restart()
        trade_shots(self.world, self.ann, self.bob, each=1)
        self.bob.do(Code.LEAVE_ROOM)
        self.assertEqual(len(self.ann.heard.only(Code.RESULTS)), 1)
        self.assertNotEqual(self.ground(self.ann), ground)
        self.assertEqual(self.life(self.ann), 2222)

    def test_match_outlives_a_redrawn_map(self):
        self.assert_match_keeps_its_own(lambda: draw_map(self.isle, 150))

    def test_match_outlives_a_broken_map(self):
        self.assert_match_keeps_its_own(lambda: self.isle.write_text("half saved"))

    def test_match_outlives_a_removed_map(self):
        self.assert_match_keeps_its_own(self.isle.unlink)
        self.assertEqual(self.ann.heard.only(Code.ROOM_SETTINGS)[-1].fields[1], "highlands")
        refusal = self.ann.request(Code.ROOM_SETTINGS, "solo", "isle", "A", 2, 2, 40, "bigbomb")
        self.assertEqual(refusal.only(Status.INVALID)[0].fields, ["This server has no such map."])
