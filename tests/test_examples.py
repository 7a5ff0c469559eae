"""The games in examples/, installed by pip and played through a real daemon."""

import ast
import sys
from random import Random

from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

import linbound.game
from linbound.client import Refusal, play_match
from tests.support.daemons import connect_client, start_daemon
from tests.support.examples import EXAMPLES, install_examples

PUBLIC = {"linbound.game": set(linbound.game.__all__), "linbound.hooks": {"Hook"}}


def together(*coroutines):
    return gatherResults(list(map(Deferred.fromCoroutine, coroutines)), consumeErrors=True)


def winners(match):
    return [each.login for each in match.results.players if each.won]


class SourceTests(TestCase):
    def test_only_public_names_are_used(self):
        for path in EXAMPLES.glob("*/*/*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    names = {each.name for each in node.names}
                    if (module := getattr(node, "module", None)) in PUBLIC:
                        self.assertLessEqual(names, PUBLIC[module])
                    else:
                        modules = {node.module} if isinstance(node, ast.ImportFrom) else names
                        self.assertLessEqual(modules, sys.stdlib_module_names)

    def test_four_in_a_row_takes_forty_lines(self):
        lines = (EXAMPLES / "four" / "four" / "__init__.py").read_text().splitlines()
        self.assertLessEqual(sum(map(bool, lines)), 40)


class PlayTests(TestCase):
    timeout = 120

    def setUp(self):
        install_examples(self)
        self.port = start_daemon(self).linbound.listeners.port

    async def seat(self, game, *names, **options):
        """Start a match, with each player on another carrier."""
        owner, *others = clients = [
            await connect_client(self, self.port, name, carrier=carrier)
            for name, carrier in zip(names, ["dtls", "plain", "dtls"], strict=False)
        ]
        room = await owner.create_room("table", game=game)
        for name, value in options.items():
            await owner.set_option(name, value)
        for other in others:
            await other.join_room(room.number)
            await other.take_seat()
        await together(owner.start_match(), *(other.wait_for_match() for other in others))
        return clients

    async def drop(self, players, columns):
        for turn, column in enumerate(columns):
            self.assertTrue(await players[turn % 2].wait_for_turn())
            await players[turn % 2].act("drop", column=column)

    async def four_ends(self, columns):
        ann, bob = await self.seat("four", "ann", "bob")
        match = ann.match
        await self.drop([ann, bob], columns)
        self.assertFalse(await ann.wait_for_turn())
        return match

    async def test_four_across(self):
        match = await self.four_ends("4455667")
        self.assertEqual(winners(match), ["ann"])
        self.assertIn(". . . O O O .\n. . . X X X X\n1 2 3 4 5 6 7", match.text)

    async def test_four_slanting_up(self):
        self.assertEqual(winners(await self.four_ends("12233434464")), ["ann"])

    async def test_four_slanting_down(self):
        self.assertEqual(winners(await self.four_ends("176655454424")), ["bob"])

    async def test_four_draw(self):
        columns = "121212212121" + "343434434343" + "565656656565" + "777777"
        self.assertEqual(winners(await self.four_ends(columns)), [])

    async def test_four_refuses_a_full_column_and_a_move_out_of_turn(self):
        ann, bob = await self.seat("four", "ann", "bob")
        await self.drop([ann, bob], "111111")
        for player, column in (ann, "1"), (bob, "2"):
            playing = Deferred.fromCoroutine(player.act("drop", column=column))
            self.assertIn("has room", (await self.assertFailure(playing, Refusal)).sentence)

    async def test_four_against_the_computer(self):
        ann = await connect_client(self, self.port, "ann")
        await ann.play_computer("easy", game="four")
        self.assertEqual(len((await play_match(ann, Random(1))).players), 2)

    async def test_bids(self):
        players = await self.seat("bids", "ann", "bob", "cat", rounds="3")
        match, scores = players[0].match, dict.fromkeys(["ann", "bob", "cat"], 0)
        cards = [card for each in players for card in each.match.private["hand"]]
        self.assertEqual(len(set(cards)), 9)
        for _ in range(3):
            await together(*(each.wait_for_turn() for each in players))
            bids = {each.login: each.match.private["hand"][0] for each in players}
            scores[max(bids, key=bids.get)] += match.visible["prize"]
            for each in reversed(players):
                await each.act("bid", card=bids[each.login])
        self.assertFalse(await players[0].wait_for_turn())
        self.assertEqual(dict(match.visible["scores"]), scores)
        self.assertEqual(winners(match), [p for p in scores if scores[p] == max(scores.values())])

    async def test_paddle(self):
        """One follows the ball and the other flees from it."""
        ann, bob = await self.seat("paddle", "ann", "bob", points="1")
        match = ann.match
        while await ann.wait_for_view() and not match.places:
            ball = match.visible["ball"]
            ann.steer("aim", y=ball["y"])
            if ball["wait"] == 0 and ball["x"] < 1300 and bob.match:
                arrival = (ball["y"] + ball["dy"] * (1500 - ball["x"]) / abs(ball["dx"])) % 2000
                bob.steer("aim", y=0 if 500 < arrival < 1500 else 1000)
        self.assertFalse(await ann.wait_for_turn())
        self.assertEqual(winners(match), ["ann"])
