"""Rooms and matches through a kill or a stop, on simulated time."""

import errno
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.game.setup import RulesGame
from linbound.store import accounts, replays
from linbound.store.errors import StoreError
from linbound.store.journal import FOLDER, Journal
from linbound.wire.codes import Code, Status
from linbound.wire.event import decode_event
from linbound.wire.replay import unpack
from tests.support.games import Diary, Nim, Race, TimedNim, act, begin, results, views, world_with

GRACE = 60


class RestartTestCase(SynchronousTestCase):
    def set_up(self, game=None, *overrides, seed=1):
        self.world = world_with(self, game or Nim(), *overrides, seed=seed)
        self.ann, self.bob, self.cat = self.world.guests("ann", "bob", "cat")

    def restart(self, *returning, down_for=0):
        self.world.restart(down_for)
        self.come_back(*returning)

    def come_back(self, *names):
        for name in names:
            setattr(self, name, self.world.return_of(getattr(self, name)))

    def notices(self, client):
        return [each.fields[0] for each in client.heard.only(Code.NOTICE)]

    def saved(self):
        return Journal(self.world.folder).load().rooms

    def replay(self, client):
        match_id = client.heard.only(Code.MATCH)[0].fields[1]
        return [each.event for each in unpack(self.world.database.transact(replays.find, match_id))]


class RoomTests(RestartTestCase):
    def setUp(self):
        self.set_up()

    def test_room_comes_back_as_it_was(self):
        ann, bob, cat = self.ann, self.bob, self.cat
        [number] = ann.do(Code.CREATE_ROOM, "Den", "sesame").fields
        bob.do(Code.JOIN_ROOM, number, "sesame")
        cat.do(Code.SPECTATE, number, "sesame")
        ann.do(Code.ROOM_SETTINGS, "duo", "canyon", "B", 2, 2, 56, "double")
        ann.do(Code.ADD_COMPUTER, "hard")
        ann.do(Code.ALLOWED_ITEMS, "dual")
        bob.do(Code.LOADOUT, "+dual")
        bob.do(Code.MOBILE, "random", "tank")
        bob.do(Code.SEAT, "B", 1)
        ann.do(Code.OWNER, "bob")
        self.come_back("bob")
        before = self.bob.take().lines
        self.restart("cat", "ann", "bob")
        self.assertEqual(self.bob.take().lines, before)
        dan = self.world.guest("dan")
        self.assertEqual(dan.request(Code.JOIN_ROOM, number, "").code, Status.FORBIDDEN)

    def test_number_is_never_used_again(self):
        number = self.world.room(self.ann)
        self.ann.do(Code.LEAVE_ROOM)
        for _ in range(3):
            self.world.shut_down()
            self.restart("ann")
        self.assertGreater(int(self.world.room(self.ann)), int(number))
        self.come_back("bob")
        self.assertEqual(self.bob.request(Code.JOIN_ROOM, number).code, Status.NOT_FOUND)

    def test_owner_keeps_the_room_until_the_grace_is_over(self):
        self.world.room(self.ann, self.bob)
        self.restart("bob")
        self.assertEqual(self.bob.take().only(Code.OWNER).lines, ["OWNER ann"])
        self.world.advance(GRACE + 1)
        self.assertEqual(
            self.bob.take().only(Code.LEFT, Code.OWNER).lines, ["LEFT ann", "OWNER bob"]
        )

    def test_account_deleted_meanwhile_has_no_seat_and_names_no_room(self):
        number = self.world.room(self.ann, self.bob)
        self.world.shut_down()
        self.world.database.transact(accounts.delete, self.world.account("ann").id)
        self.restart("bob")
        room = self.world.server.rooms.get(int(number))
        self.assertEqual((room.name, room.owner.login), (f"Room {number}", "bob"))
        self.assertNotIn("ann", "".join(self.bob.take().lines))

    def test_name_by_one_who_was_banned_meanwhile_is_withdrawn(self):
        number = self.world.room(self.ann, self.bob)
        self.world.shut_down()
        self.world.database.transact(accounts.ban, self.world.account("ann").id, "rude", None, 0)
        self.restart()
        self.assertEqual(self.world.server.rooms.get(int(number)).name, f"Room {number}")

    def test_owner_who_is_deleted_while_awaited_passes_the_room_on(self):
        self.world.room(self.ann, self.bob)
        self.restart("bob")
        self.bob.take()
        self.world.server.rooms.forget(self.world.account("ann").id)
        self.world.settle()
        self.assertEqual([each.fields for each in self.bob.take().only(Code.OWNER)], [["bob"]])


class ArtilleryTests(RestartTestCase):
    def play_a_step(self, random):
        client = random.choice([self.ann, self.bob])
        match random.randrange(6):
            case 0:
                client.request(Code.POSITION, random.randrange(1500))
            case 1:
                client.request(Code.USE_ITEM, "dual")
            case 2:
                client.request(Code.SWITCH_MOBILE)
            case 3:
                self.world.advance(2)
            case _:
                aim = random.randint(10, 60), random.choice([45, 60, 120, 135]), 1
                client.request(Code.SHOT, *aim, response=client.prompt)

    def test_every_step_survives_a_kill(self):
        """What a returning player is told is the same whether or not the server was killed."""
        for seed, kind in enumerate(["solo", "duo", "multi", "points"]):
            self.set_up(None, "battle.pace=0", "limits.messages_per_second=1000", seed=seed)
            random = Random(seed)
            self.world.room(self.ann, self.bob)
            self.ann.do(Code.ROOM_SETTINGS, kind, "highlands", "A", 2, 2, 40, "bigbomb")
            self.ann.do(Code.LOADOUT, "+dual")
            self.bob.do(Code.SEAT, "B", 1)
            self.ann.do(Code.MATCH, "start")
            for _ in range(8):
                for _ in range(6):
                    self.play_a_step(random)
                if results(self.ann):
                    break
                self.come_back("bob", "ann")
                before = self.ann.take()
                self.restart("bob", "ann")
                after = self.ann.take()
                turns = [[m.fields[:2] for m in each.only(Code.TURN)] for each in (before, after)]
                self.assertEqual(*turns)
                rest = set(Code) - {Code.TURN}
                self.assertEqual(after.only(*rest).lines, before.only(*rest).lines)
            self.assertIn(Code.CRATER, after.codes)

    def test_computer_plays_on_and_the_replay_is_whole(self):
        self.set_up()
        self.ann.do(Code.QUICK_MATCH, "computer", "", "hard")
        first, shots = self.ann, []
        while not results(self.ann):
            self.restart("ann")
            self.ann.request(Code.SKIP, response=self.ann.prompt)
            self.world.advance(7)
            shots += self.ann.heard.only(Code.SHOT)
        replay = self.replay(first)
        self.assertEqual(
            [each for each in replay if each.code == Code.SHOT], [*map(decode_event, shots)]
        )
        self.assertEqual((len(shots) > 1, self.world.account("ann").games), (True, 1))

    def test_time_down_is_charged_to_nobody(self):
        self.set_up()
        self.world.match(self.ann, self.bob)
        self.world.advance(8)
        self.world.shut_down()
        self.restart("ann", down_for=3600)
        self.world.advance(GRACE - 5)
        self.come_back("bob")
        self.assertEqual(self.bob.take().only(Code.TURN)[0].fields[1:], ["1", "12"])
        self.assertEqual(self.notices(self.ann), ["paused", "resumed"])
        self.world.advance(12.1)
        self.assertIn(Code.SKIP, self.bob.take().codes)

    def test_changed_map_calls_the_match_off_and_keeps_the_room(self):
        self.set_up()
        self.world.room(self.ann, self.bob)
        self.ann.do(Code.ROOM_SETTINGS, "solo", "highlands", "A", 2, 2, 40, "bigbomb")
        self.bob.do(Code.SEAT, "B", 1)
        self.ann.do(Code.MATCH, "start")
        artillery = self.world.artillery
        artillery.maps = {
            name: each for name, each in artillery.maps.items() if name != "highlands"
        }
        self.restart("ann", "bob")
        self.assertEqual((self.notices(self.ann), results(self.ann)), (["match"], {}))
        self.assertIn("map has been changed", self.world.log[-1])
        self.assertEqual(self.world.account("ann").games, 0)
        self.assertEqual(self.ann.do(Code.MATCH, "start").code, Code.MATCH)


class GameTests(RestartTestCase):
    def finish(self):
        while not results(self.ann):
            act(self.ann, "take", count=1)
            act(self.bob, "take", count=1)

    def test_move_is_saved_before_it_is_told(self):
        self.set_up()
        begin(self.ann, self.bob)
        send, sizes = self.bob.peer.send, []
        self.bob.peer.send = lambda data: (sizes.append(self.saved()[1].state), send(data))
        act(self.ann, "take", count=2)
        self.assertIn(b'\\"pile\\":5', sizes[0])

    def test_kill_after_every_move(self):
        self.set_up()
        begin(self.ann, self.bob)
        first = self.ann
        for turn in range(6):
            act([self.ann, self.bob][turn % 2], "take", count=1)
            before = views(self.ann), views(self.bob)
            self.restart("ann", "bob")
            self.assertEqual((views(self.ann), views(self.bob)), before)
        self.finish()
        self.assertEqual(self.world.account("ann").gold, 50)
        self.assertEqual(
            sum(getattr(each, "part", "") == "public" for each in self.replay(first)), 8
        )

    def test_secrets(self):
        self.set_up(Diary())
        begin(self.ann, self.bob)
        act(self.ann, "write", text="dear")
        before = views(self.ann), views(self.bob)
        self.restart("ann", "bob")
        self.assertEqual((views(self.ann), views(self.bob)), before)

    def test_long_replay_is_whole(self):
        self.set_up(Diary(), "limits.messages_per_second=1000")
        begin(self.ann)
        first = self.ann
        for step in range(400):
            act(self.ann, "write", text="")
            if step % 70 == 0:
                self.restart("ann")
        act(self.ann, "end")
        self.assertEqual(
            sum(getattr(each, "part", "") == "public" for each in self.replay(first)), 402
        )

    def test_clock_runs_once_the_grace_is_over(self):
        self.set_up(TimedNim())
        begin(self.ann, self.bob)
        self.restart("bob")
        self.world.advance(GRACE + 29)
        self.assertEqual(views(self.bob)["public"]["waiting"], ["p1"])
        self.world.advance(2)
        self.assertEqual(views(self.bob)["public"]["waiting"], ["p2"])
        self.come_back("ann")
        self.finish()

    def test_nobody_returns(self):
        self.set_up()
        begin(self.ann, self.bob)
        self.restart()
        self.world.advance(GRACE + 1)
        self.assertEqual((self.saved(), len(self.world.server.rooms)), ({}, 0))
        self.come_back("ann")
        self.assertEqual(
            (self.notices(self.ann), self.world.account("ann").records), (["match"], {})
        )

    def test_result_is_paid_once_though_nobody_returns_and_the_game_has_gone(self):
        self.set_up()
        begin(self.ann, self.bob, pile=1)
        self.world.store.error = StoreError("down")
        act(self.ann, "take", count=1)
        del self.world.games["game"]
        for _ in range(2):
            self.restart()
            self.assertEqual(self.world.account("ann").record_in("game").wins, 1)
        self.assertEqual(self.saved(), {})

    def test_result_that_was_stored_and_never_told(self):
        self.set_up()
        begin(self.ann, self.bob, pile=1)
        self.patch(self.world.server.matches, "_reopen", lambda room, results: None)
        act(self.ann, "take", count=1)
        self.restart("ann")
        self.assertEqual((results(self.ann)["ann"].gold, self.world.account("ann").gold), (50, 50))

    def test_match_that_ends_before_a_player_is_back(self):
        self.set_up()
        begin(self.ann, self.bob, pile=1)
        self.restart("ann")
        act(self.ann, "take", count=1)
        self.come_back("bob")
        self.assertEqual(results(self.bob), results(self.ann))
        self.bob.do(Code.SEAT, "B", 1)

    def test_power_cut_costs_the_last_move_but_not_the_result(self):
        self.set_up()
        begin(self.ann, self.bob, pile=1)
        [file] = (self.world.folder / FOLDER).iterdir()
        earlier = file.read_bytes()
        act(self.ann, "take", count=1)
        file.write_bytes(earlier)
        self.restart("ann")
        self.assertEqual((len(self.world.server.matches), self.notices(self.ann)), (0, ["match"]))

    def test_play_goes_on_while_saving_fails(self):
        def full(updates):
            raise OSError(errno.ENOSPC, "No space left on device")

        self.set_up()
        begin(self.ann, self.bob)
        first, patch = self.ann, self.patch(self.world.journal, "append", full)
        self.assertEqual(act(self.ann, "take", count=2).code, Status.DONE)
        self.world.advance(5)
        patch.restore()
        self.world.advance(1)
        self.assertEqual([line[:11] for line in self.world.log], ["Cannot save", "Rooms are b"])
        self.restart("ann", "bob")
        self.finish()
        self.assertEqual(
            sum(getattr(each, "part", "") == "public" for each in self.replay(first)), 7
        )

    def test_new_rules_that_cannot_read_the_state(self):
        self.set_up()
        begin(self.ann, self.bob)
        self.world.games["game"] = RulesGame(
            "game", type("New", (Nim,), {"visible": lambda _, state: state["new"]})()
        )
        self.restart("ann")
        self.assertEqual((self.notices(self.ann), results(self.ann)), (["match"], {}))
        self.assertIn("Cannot restore match", self.world.log[-1])

    def test_game_that_kills_the_daemon_does_not_do_so_for_ever(self):
        def die(game, state):
            raise KeyboardInterrupt

        self.set_up()
        begin(self.ann, self.bob)
        self.world.games["game"] = RulesGame("game", type("Fatal", (Nim,), {"visible": die})())
        for _ in range(3):
            self.assertRaises(KeyboardInterrupt, self.restart)
        self.restart("ann")
        self.assertEqual((self.notices(self.ann), self.saved()), (["match"], {}))

    def test_game_that_kills_the_daemon_takes_no_other_room_with_it(self):
        def die(game, state):
            raise KeyboardInterrupt

        self.set_up()
        number = self.world.room(self.cat)
        begin(self.ann, self.bob)
        self.world.games["game"] = RulesGame("game", type("Fatal", (Nim,), {"visible": die})())
        for _ in range(3):
            self.assertRaises(KeyboardInterrupt, self.restart)
        self.restart()
        self.assertEqual(list(self.saved()), [int(number)])

    def test_leaving_while_the_server_stops(self):
        self.set_up()
        begin(self.ann, self.bob)
        self.world.server.wind_down()
        self.assertEqual(act(self.ann, "take", count=1).code, Status.BUSY)
        self.bob.do(Code.LEAVE_ROOM)
        self.restart("ann")
        self.assertEqual(self.world.account("ann").record_in("game").wins, 1)

    def test_login_that_ends_as_the_server_stops_restores_nothing(self):
        def held_workers():
            store, hasher = make_workers()
            store.hold()
            return store, hasher

        self.set_up()
        begin(self.ann, self.bob)
        make_workers = self.world.make_workers
        patch = self.patch(self.world, "make_workers", held_workers)
        self.restart()
        late = self.world.return_of(self.ann)
        self.world.shut_down()
        self.assertEqual((late.ends[1].code, self.world.clock.getDelayedCalls()), (Status.BUSY, []))
        patch.restore()
        self.restart("ann", "bob")
        self.finish()

    def test_real_time_goes_on_from_a_recent_snapshot(self):
        self.set_up(Race())
        begin(self.ann, self.bob)
        self.world.advance(11)
        self.restart("ann")
        ticks = views(self.ann)["public"]["visible"]["ticks"]
        self.assertApproximates(ticks, 200, 21)
        self.world.advance(5)
        self.come_back("bob")
        self.world.advance(1.01)
        self.assertEqual(views(self.ann)["public"]["visible"]["ticks"], ticks + 20)

    def test_real_time_limit_goes_on_where_it_was(self):
        def limit(game, state):
            return 30

        self.set_up(type("TimedRace", (Race,), {"time_limit": limit})())
        begin(self.ann, self.bob)
        self.world.advance(11)
        self.restart("ann", "bob")
        self.world.advance(1)
        self.assertApproximates(views(self.ann)["public"]["seconds"], 19, 1.1)
