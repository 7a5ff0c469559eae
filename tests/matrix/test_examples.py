"""The packages in examples/, unchanged, on a real Synapse."""

import json
import re
import signal
from itertools import count

from twisted.trial.unittest import TestCase

from tests.matrix.support import Bot
from tests.support.examples import examples_environment
from tests.support.synapse import Person, eventually


class ExampleTests(TestCase):
    timeout = 180

    def setUp(self):
        self.bot, self.ann, self.bob = Bot(self), Person(self, "Ann"), Person(self, "Bob")

    def spawn(self):
        return self.bot.spawn(env=examples_environment())

    async def direct_room(self, person):
        """Accept the one invitation that a person has, which is to a direct room."""
        # Synapse keeps its answer to a first sync, unless the request differs.
        timeouts = count()

        async def invitations():
            answer = await person.request("GET", "sync", query={"timeout": next(timeouts)})
            return answer.get("rooms", {}).get("invite")

        [(room, news)] = (await eventually(invitations)).items()
        self.assertTrue(news["invite_state"]["events"][-1]["content"]["is_direct"])
        # The bot knows the room before anyone has joined it, and so makes no second one.
        await self.bot.hears(room, self.bot, "only you may see")
        await person.do("join", room)
        return room

    async def test_four_in_a_row(self):
        """Two take seats and play to a result, and a real-time game is refused."""
        ann, bob, bot = self.ann, self.bob, self.bot
        await self.spawn()
        room = await ann.open_room(bot, bob)
        await ann.say(room, "!start paddle")
        await ann.hears(room, bot, "is played in real time")
        await ann.say(room, "!start four")
        await bob.hears(room, bot, "Seated: Ann\nType !join")
        await bob.say(room, "!join")
        await ann.hears(room, bot, "It is Ann's turn. Type !drop 1|2|3|4|5|6|7")
        for person, column in zip([ann, bob] * 4, "1212121", strict=False):
            await person.say(room, f"!drop {column}")
        board = await bob.hears(room, bot, "Ann wins.")
        self.assertIn("X O . . . . .\n1 2 3 4 5 6 7\nAnn wins.\nType !start", board["body"])

    async def test_secrets(self):
        """Hands and bids stay in each player's direct room, through a crash of the daemon."""
        ann, bob, bot = self.ann, self.bob, self.bot
        daemon = await self.spawn()
        room = await ann.open_room(bot, bob)
        await ann.say(room, "!start bids rounds=3")
        await bob.say(room, "!join")
        await ann.say(room, "!start")
        direct, hands = {}, {}
        for person in ann, bob:
            direct[person] = await self.direct_room(person)
            shown = await person.hears(direct[person], bot, "Your turn: !bid")
            hands[person] = re.search("hand: (.*)", shown["body"])[1].split(", ")
        self.assertEqual(len({*hands[ann], *hands[bob]}), 6)
        refusal = await ann.attempt("room_invite", direct[ann], bob.id)
        self.assertEqual(refusal.status_code, "M_FORBIDDEN")
        self.assertEqual((await bob.attempt("join", direct[ann])).status_code, "M_FORBIDDEN")

        await ann.say(room, f"!bid {hands[ann][1]}")
        await ann.hears(room, bot, "Others can read that, so it did not count")
        await ann.say(direct[ann], "!bid 99")
        await ann.hears(direct[ann], bot, f"Bid one of your cards: {', '.join(hands[ann])}")
        await ann.say(direct[ann], f"!bid {hands[ann][0]}")
        await ann.hears(direct[ann], bot, f"bid: {hands[ann][0]}")
        await bob.hears(room, bot, "It is Bob's turn.")
        for where in room, direct[bob]:
            for kind in "m.room.game", "m.room.message":
                said = json.dumps([each["content"] for each in await bob.history(where, bot, kind)])
                self.assertNotIn(", ".join(hands[ann]), said)
                self.assertNotRegex(said, rf"bid\W+{hands[ann][0]}\b")

        await daemon.stop(signal.SIGKILL)
        await bob.act(direct[bob], "bid", card=hands[bob][0])
        await self.spawn()
        for turn in 1, 2:
            await ann.sees(room, bot, lambda visible, left=3 - turn: visible["rounds_left"] == left)
            for person in ann, bob:
                await person.say(direct[person], f"!bid {hands[person][turn]}")
        for where in room, direct[bob]:

            async def result(where=where):
                [newest] = await bob.history(where, bot, "m.room.message", limit=1)
                return re.search(r"\n(Ann wins|Bob wins|It is a draw)\.", newest["content"]["body"])

            await eventually(result)
        self.assertEqual(len((await bot.do("joined_rooms")).rooms), 3)
