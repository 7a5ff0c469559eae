"""An author's game in rooms, on simulated time."""

import sys
from random import Random

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from linbound.game import Action, Left, Refused, Started, Tick
from linbound.game.hosted import HOLD_UP_SECONDS
from linbound.game.match import TOO_LATE
from linbound.store import replays
from linbound.store.authority import HOST
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Role
from linbound.wire.event import decode_event
from linbound.wire.replay import unpack
from tests.support.games import (
    Diary,
    Nim,
    Race,
    Story,
    TimedNim,
    act,
    begin,
    results,
    seat,
    views,
    world_with,
)
from tests.support.world import message


class GameTestCase(SynchronousTestCase):
    def set_up(self, game, *overrides):
        self.world = world_with(self, game, *overrides)
        self.ann, self.bob, self.cat = self.world.guests("ann", "bob", "cat")

    def winners(self, client):
        return [login for login, row in results(client).items() if row.won]

    def replay(self, client):
        match_id = client.heard.only(Code.MATCH)[-1].fields[1]
        return [each.event for each in unpack(self.world.database.transact(replays.find, match_id))]

    def assert_called_off(self, words):
        self.assertEqual(results(self.ann), {})
        self.assertIn(words, self.ann.heard.only(Code.NOTICE)[-1].fields[1])
        self.assertEqual(self.world.account("ann").records, {})
        self.assertEqual(len(self.world.server.matches), 0)


class TurnTests(GameTestCase):
    def setUp(self):
        self.set_up(Nim())

    def test_rated_match(self):
        begin(self.ann, self.bob)
        self.assertEqual(views(self.bob)["public"]["waiting"], ["p1"])
        self.assertEqual(len(views(self.ann)["private"]["moves"]), 2)
        for client, count in zip([self.ann, self.bob] * 3, "11122", strict=False):
            self.assertEqual(act(client, "take", count=count).code, Status.DONE)
        self.assertEqual(views(self.bob)["public"]["places"], {"p1": 1, "p2": 2})
        self.assertEqual(self.winners(self.bob), ["ann"])
        ann, bob = map(self.world.account, ["ann", "bob"])
        self.assertGreater(ann.rating_in("game"), bob.rating_in("game"))
        self.assertEqual((ann.games, ann.gold, bob.gold), (0, 50, 10))
        self.assertEqual(len(self.ann.do(Code.HISTORY, "", 0, "game").only(Code.HISTORY)), 1)
        self.assertEqual(self.ann.do(Code.HISTORY).only(Code.HISTORY), [])

    def test_view_comes_before_the_answer(self):
        begin(self.ann, self.bob)
        self.assertEqual(act(self.ann, "take", count=1).codes, [Code.VIEW, Code.VIEW, Status.DONE])

    def test_wrong_moves_say_what_is_allowed(self):
        begin(self.ann, self.bob)
        for verb, arguments, words in [
            ("jump", "{}", "take 1|2"),
            ("take", "{}", "take 1|2"),
            ("take", '{"count": "3"}', "take 1|2"),
            ("take", '{"count": "1", "more": "1"}', "take 1|2"),
            ("take", "[" * 900, "JSON object"),
            ("take", '{"count": "\\ud800"}', "JSON object"),
        ]:
            answer = self.ann.request(Code.ACT, verb, arguments)
            self.assertEqual(answer.code, Status.INVALID)
            self.assertIn(words, answer.fields[0])
        self.assertEqual(act(self.bob, "take", count=1).fields, ["Not now."])

    def test_options(self):
        begin(self.ann, self.bob, pile=90)
        self.assertEqual(views(self.bob)["public"]["visible"]["pile"], 90)
        seat(self.cat)
        self.assertIn("pile 7|1|90", self.cat.request(Code.GAME_SETTINGS, "pile", 8).fields[0])
        self.assertIn("at least 2", self.cat.request(Code.MATCH, "start").fields[0])

    def test_released_clients_see_no_other_game(self):
        number = seat(self.ann)
        self.assertEqual(self.bob.do(Code.ROOMS).codes, [Status.DONE])
        for code in Code.JOIN_ROOM, Code.SPECTATE:
            self.assertEqual(self.bob.request(code, number).code, Status.NOT_FOUND)
        for game in "game", "*":
            self.assertEqual(self.bob.do(Code.ROOMS, 0, 0, game)[0].fields[-1], "game")
        self.ann.do(Code.INVITE, "bob")
        self.assertEqual(self.bob.take().codes, [Code.GAME_INVITATION])

    def test_requests_of_another_game(self):
        self.world.match(self.ann, self.bob)
        self.assertEqual(act(self.ann, "take", count=1).code, Status.INVALID)
        seat(self.cat)
        self.assertEqual(self.cat.request(Code.MOBILE, "tank").code, Status.INVALID)

    def test_list(self):
        rows = [decode_event(each) for each in self.ann.do(Code.GAMES).only(Code.GAMES)]
        self.assertEqual(
            [(row.id, row.seats) for row in rows],
            [("linbound", range(2, 9)), ("game", range(2, 4))],
        )

    def test_deserter_loses_though_the_rules_ignore_it(self):
        begin(self.ann, self.bob)
        self.bob.do(Code.LEAVE_ROOM)
        self.assertEqual(self.winners(self.ann), ["ann"])

    def test_match_that_waits_for_a_leaver_ends(self):
        begin(self.ann, self.bob, self.cat)
        self.bob.do(Code.LEAVE_ROOM)
        self.assertIsNone(results(self.ann))
        act(self.ann, "take", count=1)
        self.assertEqual(self.winners(self.ann), ["ann", "cat"])

    def test_holding_up(self):
        begin(self.ann, self.bob)
        act(self.ann, "take", count=1)
        self.world.advance(HOLD_UP_SECONDS - 1)
        self.assertIsNone(results(self.ann))
        self.world.advance(2)
        self.assertEqual(self.winners(self.bob), ["ann"])
        self.assertIn("five minutes", self.bob.heard.only(Code.NOTICE)[0].fields[1])

    def test_returning_and_watching(self):
        number = begin(self.ann, self.bob)
        act(self.ann, "take", count=2)
        bob = self.world.return_of(self.bob)
        self.cat.do(Code.SPECTATE, number, "", "*")
        self.assertEqual(views(bob), views(self.bob))
        self.assertEqual(views(self.cat)["public"], views(bob)["public"])
        self.assertNotIn("private", views(self.cat))
        self.assertEqual(act(self.cat, "take", count=1).code, Status.FORBIDDEN)

    def test_computer(self):
        self.ann.do(Code.QUICK_MATCH, "computer", "", "hard", "game")
        while results(self.ann) is None:
            act(self.ann, "take", count=min(2, views(self.ann)["public"]["visible"]["pile"]))
            self.world.advance(1)
        self.assertEqual(self.winners(self.ann), ["Bolt (CPU)"])

    def test_queues_are_by_game(self):
        self.ann.do(Code.QUICK_MATCH, "join", "", "", "game")
        self.bob.do(Code.QUICK_MATCH, "join")
        self.cat.do(Code.QUICK_MATCH, "join", "", "", "game")
        self.assertEqual(
            [each["login"] for each in views(self.cat)["public"]["players"]], ["ann", "cat"]
        )

    def test_queue_waits_for_enough_players(self):
        self.set_up(type("Three", (Nim,), {"seats": range(3, 4)})())
        for client in self.ann, self.bob, self.cat:
            self.assertEqual(len(self.world.server.matches), 0)
            client.do(Code.QUICK_MATCH, "join", "", "", "game")
        self.assertEqual(len(views(self.ann)["public"]["players"]), 3)


class ClockTests(GameTestCase):
    def test_time_up(self):
        self.set_up(TimedNim())
        number = begin(self.ann, self.bob)
        self.world.advance(10)
        self.cat.do(Code.SPECTATE, number, "", "*")
        self.assertEqual(views(self.cat)["public"]["seconds"], 20)
        self.world.advance(21)
        self.assertEqual(views(self.cat)["public"]["waiting"], ["p2"])

    def test_clock_does_not_run_for_ever(self):
        self.set_up(TimedNim())
        begin(self.ann, self.bob)
        self.world.advance(30 * 22)
        self.assert_called_off("Nobody has moved")


class LateMoveTests(GameTestCase):
    def take(self, client, view):
        return client.request(Code.ACT, "take", '{"count": "1"}', view)

    def seen(self, client):
        return decode_event(client.heard.only(Code.VIEW)[-1]).number

    def test_not_played_in_a_later_turn(self):
        self.set_up(TimedNim())
        begin(self.ann, self.bob)
        seen = self.seen(self.ann)
        self.world.advance(31)
        self.take(self.bob, self.seen(self.bob))
        answer = self.take(self.ann, seen)
        self.assertEqual((answer.code, answer.fields), (Status.INVALID, [TOO_LATE]))
        self.assertEqual(views(self.ann)["public"]["visible"]["pile"], 6)
        self.assertEqual(self.take(self.ann, self.seen(self.ann)).code, Status.DONE)

    def test_only_the_clock_ends_a_turn_that_all_share(self):
        class Grabbing(TimedNim):
            def moves(self, state, player):
                return [Action(player, "take", {"count": "1"})]

        self.set_up(Grabbing())
        begin(self.ann, self.bob)
        seen = self.seen(self.ann)
        for client in self.bob, self.ann, self.ann:
            self.assertEqual(self.take(client, seen).code, Status.DONE)
        seen = self.seen(self.ann)
        self.world.advance(31)
        self.assertEqual(self.take(self.ann, seen).fields, [TOO_LATE])


class TypedTextTests(GameTestCase):
    def setUp(self):
        self.set_up(Story())

    def mute_ann(self):
        mod = self.world.player("mod")
        granting = self.world.server.moderation.grant(HOST, "mod", Role.MODERATOR)
        self.successResultOf(Deferred.fromCoroutine(granting))
        self.world.settle()
        mod.do(Code.MUTE, "account", "ann", 60, "rude")

    def test_argument_that_is_left_out_is_a_blank(self):
        begin(self.ann, self.bob)
        blank = views(self.ann)["private"]["moves"][0]
        self.assertEqual(blank, {"verb": "tell", "arguments": {"words": ""}})

    def test_muted_player_plays_but_does_not_speak(self):
        begin(self.ann, self.bob)
        self.mute_ann()
        for words in "you fool", "f o o l", "дурак", "\N{PILE OF POO}", "1" * 17:
            self.assertEqual(act(self.ann, "tell", words=words).code, Status.BANNED)
        for words in "", "-2.5", "e2e4", "The end.":
            self.assertEqual(act(self.ann, "tell", words=words).code, Status.DONE)
            act(self.bob, "tell", words="and")
        self.assertEqual(views(self.bob)["public"]["text"], " and -2.5 and e2e4 and The end.")

    def test_option_is_speech_until_the_mute_ends(self):
        seat(self.ann, self.bob)
        self.mute_ann()
        self.assertEqual(self.ann.request(Code.GAME_SETTINGS, "title", "fool").code, Status.BANNED)
        self.world.advance(61)
        self.ann.do(Code.GAME_SETTINGS, "title", "sorry")
        self.assertIn("sorry", self.bob.heard.only(Code.GAME_SETTINGS)[-1].fields[-1])

    def test_real_time_input_is_speech_too(self):
        class Shouting(Race):
            verbs = {"run": {"speed": None}}

            def update(self, state, event, random):
                if isinstance(event, Action):
                    return {**state, "last": event.arguments["speed"]}
                return super().update(state, event, random)

        self.set_up(Shouting())
        begin(self.ann, self.bob)
        self.mute_ann()
        for number, speed in enumerate(["2", "fool"], 1):
            self.ann.post(message(0, Code.ACT, "run", f'{{"speed":"{speed}"}}', response=number))
        self.world.advance(0.1)
        self.assertEqual(views(self.bob)["public"]["visible"]["last"], "2")


class OpenGameTests(GameTestCase):
    def setUp(self):
        self.set_up(Diary())
        self.number = begin(self.ann)

    def test_joining_under_way(self):
        self.bob.do(Code.JOIN_ROOM, self.number, "", "game")
        self.assertEqual(views(self.ann)["public"]["visible"], {"p1": 1, "p2": 1})
        self.bob.do(Code.LEAVE_ROOM)
        self.cat.do(Code.JOIN_ROOM, self.number, "", "game")
        self.bob.do(Code.JOIN_ROOM, self.number, "", "game")
        self.assertEqual(views(self.bob)["private"]["player"], "p2")
        act(self.cat, "end")
        self.assertEqual(list(results(self.ann)), ["ann", "bob", "cat"])
        self.assertEqual(self.world.account("bob").record_in("game").games, 1)

    def test_game_may_refuse_a_newcomer(self):
        answer = self.world.guest("stranger").request(Code.JOIN_ROOM, self.number, "", "game")
        self.assertEqual(answer.fields, ["No strangers."])
        act(self.ann, "end")
        self.assertEqual(list(results(self.ann)), ["ann"])

    def test_no_computers(self):
        answer = self.bob.request(Code.QUICK_MATCH, "computer", "", "", "game")
        self.assertEqual(answer.fields, ["This game has no computer players."])

    def test_nobody_loses_where_it_is_unknown_who_should_move(self):
        self.world.advance(HOLD_UP_SECONDS + 1)
        self.assert_called_off("Nobody has moved")


class SecrecyTests(GameTestCase):
    def test_nothing_private_is_sent_to_anyone_else(self):
        class LiveDiary(Diary):
            tick_seconds = 0.1

            def update(self, state, event, random):
                return state if event == Tick() else super().update(state, event, random)

        for seed, game in enumerate([Diary(), LiveDiary()] * 6):
            random, world = Random(seed), world_with(self, game, seed=seed)
            clients = {name: world.guest(name) for name in ("ann", "bob", "cat", "dan")}
            number, world.transcript = begin(clients["ann"]), []
            owners = {client.peer: name for name, client in clients.items()}
            for step in range(60):
                name, client = random.choice(list(clients.items()))
                match random.randrange(8):
                    case 0 | 1:
                        client.request(Code.JOIN_ROOM, number, "", "*")
                    case 2:
                        client.request(Code.SPECTATE, number, "", "*")
                    case 3 if name != "ann":
                        client.request(Code.LEAVE_ROOM)
                    case 4:
                        clients[name] = world.return_of(client)
                        owners[clients[name].peer] = name
                    case _:
                        act(client, "write", text=f"secret-{name}-{step}")
                        world.advance(0.1)
            act(clients["ann"], "end")
            readers = {}
            for peer, from_client, data in world.transcript:
                for word in [] if from_client else data.split(b"secret-")[1:]:
                    readers.setdefault(word.split(b'"')[0], set()).add(owners[peer])
            self.assertGreater(len(readers), 5)
            self.assertEqual({len(names) for names in readers.values()}, {1})
            self.world = world
            replay = self.replay(clients["ann"])
            self.assertGreater(len(replay), 10)
            self.assertNotIn("secret-", repr(replay))


class FaultTests(GameTestCase):
    def faulty(self, kind, fault):
        class Faulty(Nim):
            def update(self, state, event, random):
                if isinstance(event, kind) and getattr(event, "arguments", {}) != {"count": "1"}:
                    return fault(state)
                return super().update(state, event, random)

        self.set_up(Faulty())
        seat(self.ann, self.bob)
        return self.ann.request(Code.MATCH, "start").code

    def assert_logged(self, kind):
        [failure] = self.flushLoggedErrors(kind)
        self.assertIn("The game game failed", self.world.log[-1])
        self.assertEqual(self.world.server.matches.monitor.faults, {"game": 1})
        return failure

    def test_fault_harms_only_its_move(self):
        for kind, fault in [
            (ZeroDivisionError, lambda state: 1 / 0),
            (TypeError, lambda state: {"set": {1}}),
            (TypeError, lambda state: None),
            (ValueError, lambda state: {"big": "x" * 2_000_000}),
        ]:
            self.faulty(Action, fault)
            self.assertEqual(act(self.ann, "take", count=2).code, Status.SERVER_FAULT)
            self.assert_logged(kind)
            self.assertEqual(act(self.ann, "take", count=1).code, Status.DONE)
            self.assertEqual(views(self.bob)["public"]["visible"]["pile"], 6)

    def test_player_who_cannot_get_past_a_fault_does_not_lose(self):
        self.faulty(Action, lambda state: 1 / 0)
        act(self.ann, "take", count=2)
        self.assertIn("1 / 0", self.assert_logged(ZeroDivisionError).getTraceback())
        self.world.advance(HOLD_UP_SECONDS + 1)
        self.assert_called_off("no cost")

    def test_fault_at_the_start(self):
        self.assertEqual(self.faulty(Started, lambda state: sys.exit()), Status.SERVER_FAULT)
        self.assert_logged(SystemExit)
        self.assert_called_off("no cost")

    def test_fault_on_a_departure(self):
        self.faulty(Left, lambda state: 1 / 0)
        self.bob.do(Code.LEAVE_ROOM)
        self.assert_logged(ZeroDivisionError)
        self.assert_called_off("no cost")

    def test_departure_cannot_be_refused(self):
        def refuse(state):
            raise Refused("Stay.")

        self.faulty(Left, refuse)
        self.bob.do(Code.LEAVE_ROOM)
        self.assertEqual(self.winners(self.ann), ["ann"])

    def test_faulty_computer(self):
        self.set_up(type("Silly", (Nim,), {"computer": lambda *_: 1 / 0})())
        self.ann.do(Code.QUICK_MATCH, "computer", "", "", "game")
        act(self.ann, "take", count=1)
        self.world.advance(1)
        self.assert_logged(ZeroDivisionError)
        self.assert_called_off("no cost")

    def test_slow_step_is_named(self):
        def dawdle(state):
            self.world.wall_offset += 0.2
            return state

        self.faulty(Action, dawdle)
        act(self.ann, "take", count=2)
        self.assertIn("The game game is slow", self.world.log[-1])
        self.assertEqual(self.world.server.matches.monitor.slow_steps, {"game": 1})


class RealTimeTests(GameTestCase):
    def start(self, game=None):
        self.set_up(game or Race())
        begin(self.ann, self.bob)

    def steer(self, number, speed):
        self.ann.post(message(0, Code.ACT, "run", f'{{"speed":"{speed}"}}', response=number))

    def speed(self):
        self.world.advance(0.051)
        return views(self.bob)["public"]["visible"]["speeds"]["p1"]

    def test_views_are_not_numbered_messages_but_for_the_last(self):
        self.start()
        self.bob.take()
        act(self.ann, "run", speed=2)
        self.world.advance(1.01)
        self.assertEqual({each.id for each in self.bob.take().only(Code.VIEW)}, {0})
        self.assertEqual(views(self.bob)["public"]["visible"]["ticks"], 20)
        self.world.advance(25)
        self.assertNotEqual(self.bob.take().only(Code.VIEW)[-1].id, 0)
        self.assertEqual(self.winners(self.bob), ["ann"])
        self.assertApproximates(len(self.replay(self.bob)), 250, 10)

    def test_view_is_never_queued_behind_an_older_one(self):
        self.start()
        self.bob.take()
        self.patch(type(self.bob.peer), "is_behind", True)
        self.world.advance(1)
        self.assertEqual(self.bob.take(), [])

    def test_latest_input_wins(self):
        self.start()
        self.steer(5, 2)
        self.steer(4, 1)
        self.assertEqual(self.speed(), 2)
        self.steer(6, 0)
        self.assertEqual(self.speed(), 0)

    def test_steady_input_is_within_limits_and_a_flood_is_not(self):
        self.start()
        for _ in range(1000):
            self.assertEqual(act(self.ann, "run", speed=0).code, Status.DONE)
            self.world.advance(1 / 100)
        self.assertIn(Status.BUSY, {act(self.ann, "run", speed=0).code for _ in range(130)})

    def test_computer(self):
        self.set_up(Race())
        self.ann.do(Code.QUICK_MATCH, "computer", "", "", "game")
        self.world.advance(52)
        self.assertEqual(self.winners(self.ann), ["Bolt (CPU)"])

    def test_any_fault_calls_the_match_off(self):
        class Faulty(Race):
            def update(self, state, event, random):
                return 1 / 0 if event == Tick() else super().update(state, event, random)

        self.start(Faulty())
        self.world.advance(1)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assert_called_off("no cost")
