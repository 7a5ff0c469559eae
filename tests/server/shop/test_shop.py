from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from linbound.server.shop.catalogue import PERIODS
from linbound.store import schema
from linbound.store.tickets import DAY
from linbound.wire.codes import Code, Status
from linbound.wire.event import decode_event
from tests.server.support import ServerTestCase
from tests.store.support import outcome, play


class ShopTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.world.guest("ann")
        self.earn(1000)

    def earn(self, gold):
        play(self.world.database, outcome(self.world.account("ann"), "A", True, gold))

    def gold(self):
        return self.world.account("ann").gold

    def inventory(self):
        return self.ann.do(Code.INVENTORY).lines[:-1]

    def profile(self):
        info = decode_event(self.ann.do(Code.PLAYER_INFO).end)
        return info.gold, info.worn_items

    def change(self, item_id, **changes):
        catalogue = self.world.server.outfits.catalogue
        catalogue[item_id] = replace(catalogue[item_id], **changes)

    def test_catalogue(self):
        """The catalogue gives prices and effects, and one win over a computer buys something."""
        rows = self.ann.do(Code.CATALOGUE).only(Code.CATALOGUE)
        self.assertRegex(
            rows.lines[1], r"^CATALOGUE saucepan\|.*\|40\|160\|480\|2400\|4000\|defense\|3$"
        )
        cheapest = min(decode_event(row).day for row in rows)
        self.assertLessEqual(cheapest, self.world.artillery.balance.pay.against_computer_percent)

    def test_longest_row(self):
        """The wordiest item that a host may add fits in a message."""
        path = Path(self.enterContext(TemporaryDirectory()), "shop.ini")
        effects = "delay popularity attack defense energy shield item_delay pit".split()  # noqa: SIM905
        lines = [f"[{'x' * 32}]", f"name = {'n' * 64}", "slot = glasses"]
        lines += [f"description = {'🎩' * 160}", *(f"{each} = -100" for each in effects)]
        path.write_text("\n".join([*lines, *(f"{p} = {10**9}" for p in PERIODS)]), "utf-8")
        rows = self.rebuild(f"shop.catalogue={path}").guest("bob").do(Code.CATALOGUE)
        self.assertEqual(decode_event(rows[-2]).description, "🎩" * 160)

    def test_buy_and_wear(self):
        """What is bought is owned, and once worn shows in a 220, after a new login too."""
        self.assertEqual(
            self.ann.do(Code.BUY, "saucepan", "day").lines, ["BUY saucepan|40|960|86400"]
        )
        self.assertEqual(self.profile(), (960, ""))
        self.assertEqual(self.ann.do(Code.WORN, "saucepan").lines, ["WORN saucepan||||defense|3"])
        self.assertEqual(self.inventory(), ["INVENTORY saucepan|Saucepan|head|1|86400|20"])
        self.ann = self.world.return_of(self.ann)
        self.assertEqual(self.profile(), (960, "saucepan"))

    def test_slots(self):
        """An item takes the place of the one in its slot, effects add up, and it comes off."""
        for item in "saucepan", "paper_hat", "eye_patch":
            self.ann.do(Code.BUY, item, "day")
            self.ann.do(Code.WORN, item, 1)
        worn = self.ann.do(Code.WORN).lines
        self.assertEqual(worn, ["WORN paper_hat||eye_patch||attack|6|defense|-1"])
        self.ann.do(Code.WORN, "paper_hat", 0)
        self.assertEqual(self.profile()[1], "eye_patch")

    def test_battle(self):
        """A worn item changes the match."""
        self.ann.do(Code.BUY, "wool_jumper", "day")
        self.ann.do(Code.WORN, "wool_jumper")
        self.world.match(self.ann, self.world.guest("bob"))
        life = {row.fields[0]: int(row.fields[3]) for row in self.ann.heard.only(Code.POSITION)}
        self.assertEqual(life["ann"], life["bob"] * 103 // 100)

    def test_refusals(self):
        """A refused trade says why and changes nothing."""
        self.earn(2000)
        self.ann.do(Code.BUY, "paper_hat", "forever")
        self.change("monocle", prices={})
        before = self.world.account("ann"), self.inventory()
        for status, *request in (
            (Status.INVALID, Code.BUY, "saucepan", "day"),
            (Status.INVALID, Code.BUY, "saucepan", "decade"),
            (Status.INVALID, Code.BUY, "paper_hat", "day"),
            (Status.INVALID, Code.BUY, "monocle", "day"),
            (Status.NOT_FOUND, Code.BUY, "fez", "day"),
            (Status.NOT_FOUND, Code.SELL, "saucepan"),
            (Status.NOT_FOUND, Code.SELL, "a\0b"),
            (Status.NOT_FOUND, Code.WORN, "saucepan"),
        ):
            self.assert_refused(self.ann.request(*request), status)
        self.assertEqual((self.world.account("ann"), self.inventory()), before)

    def test_spend_twice(self):
        """Two logins that race for the same gold get one purchase, which the survivor sees."""
        self.world.store.hold()
        second = self.world.return_of(self.ann)
        self.ann.send(Code.BUY, "ram_horns", "week")
        self.world.store.step()
        request = second.send(Code.BUY, "monocle", "week")
        self.world.store.release()
        self.ann = second
        self.assertEqual(second.ends[request].code, Status.INVALID)
        self.assertEqual((self.profile()[0], len(self.inventory())), (320, 1))

    def test_extend_and_expire(self):
        """Buying again adds time, to a worn item too; when it runs out the item is gone."""
        self.ann.do(Code.BUY, "saucepan", "day")
        self.ann.do(Code.WORN, "saucepan")
        self.assertEqual(self.ann.do(Code.BUY, "saucepan", "week").fields[3], str(8 * DAY))
        self.world.wall_offset = 8 * DAY - 1
        self.assertEqual(self.profile()[1], "saucepan")
        self.world.wall_offset = 8 * DAY
        self.assertEqual((self.profile()[1], self.inventory()), ("", []))
        self.assert_refused(self.ann.request(Code.SELL, "saucepan"), Status.NOT_FOUND)
        self.assertEqual(self.ann.do(Code.BUY, "saucepan", "day").fields[3], str(DAY))

    def test_sell(self):
        """A sale takes an item off and brings half of what its time left cost, at the old price."""
        self.ann.do(Code.BUY, "saucepan", "month")
        self.ann.do(Code.WORN, "saucepan")
        self.change("saucepan", prices={"month": 99_999})
        self.world.wall_offset = 15 * DAY
        self.assertEqual(self.ann.do(Code.SELL, "saucepan").lines, ["SELL saucepan|120|640"])
        self.assertEqual((self.profile(), self.inventory()), ((640, ""), []))

    def test_withdrawn(self):
        """An item that has left the catalogue does nothing, and can still be sold."""
        self.ann.do(Code.BUY, "saucepan", "day")
        self.ann.do(Code.WORN, "saucepan")
        del self.world.server.outfits.catalogue["saucepan"]
        self.assertEqual(self.ann.do(Code.WORN).lines, ["WORN |||"])
        self.assertEqual(self.inventory(), ["INVENTORY saucepan|saucepan||0|86400|20"])
        self.assertEqual(self.ann.do(Code.SELL, "saucepan").fields[1], "20")

    def test_books_balance(self):
        """Whatever prices and the clock do, the books add up and sales return at most half."""
        random, spent, returned = Random(1), 0, 0
        self.earn(50_000)
        for _ in range(150):
            item, before = random.choice(["saucepan", "raincoat"]), self.gold()
            self.change(item, prices={period: random.randint(1, 900) for period in PERIODS})
            self.world.wall_offset += random.uniform(-DAY, DAY)
            if random.random() < 0.6:
                self.ann.request(Code.BUY, item, random.choice(list(PERIODS)))
                spent += before - self.gold()
            else:
                self.ann.request(Code.SELL, item)
                returned += self.gold() - before
            self.assertLessEqual(2 * returned, spent)
        sums = [select(func.sum(t.c.gold)) for t in (schema.match_players, schema.progress.ledger)]
        books = self.world.database.transact(lambda store: sum(map(store.scalar, sums)))
        self.assertEqual(books, self.gold())
        self.assertGreater(returned, 0)
