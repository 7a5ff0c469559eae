"""Tournaments from the first call to the winner, on simulated time."""

from dataclasses import replace

from linbound.server.tournaments.seating import RECALL_SECONDS
from linbound.store import accounts
from linbound.store.accounts import GameRecord
from linbound.store.errors import StoreError
from linbound.store.identity.rating import Skill
from linbound.wire.codes import Code, Status
from linbound.wire.game_events import GameSettings
from linbound.wire.lobby_events import RoomSettings, Seat
from linbound.wire.requests import rooms
from linbound.wire.requests import tournaments as requests
from tests.server.tournaments.support import NO_SHOW, REST, ClubTestCase, ask, do, heard, notices
from tests.support.games import act, begin


class CupTests(ClubTestCase):
    def rate(self, name, mu):
        def save(connection):
            rated = replace(account, records={"game": GameRecord(1, 1, 0, Skill(mu, 1))})
            accounts.save(connection, [account], [rated])

        account = self.world.account(name)
        self.world.database.transact(save)

    def test_eleven_with_a_no_show_a_correction_and_a_kill(self):
        names = [f"seed{seed}" for seed in range(1, 12)]
        self.create()
        self.enter(reversed(names))
        for index, name in enumerate(names):
            self.rate(name, 40 - index)
        do(self.referee, requests.StartTournament(self.number))
        self.assertEqual([each.login for each in self.show().entrants.values()], names)

        self.players.pop("seed6").do(Code.LOGOUT)
        self.ready("seed11")
        self.play("seed9", "seed8")
        self.play("seed7", "seed10")
        self.ready("seed1", "seed9")
        self.assert_refused(self.rule("seed8 seed9", "win", "seed8"), Status.INVALID)
        self.assertEqual(self.rule("seed8 seed9", "win", "seed8", undo=1).code, Status.DONE)
        self.world.advance(REST)
        self.assertIsNone(self.room_of("seed9"))
        self.ready("seed4", "seed5")

        self.kill(down_for=3600)
        act(self.players["seed5"], "win")
        self.play("seed8", "seed1")
        self.play("seed2", "seed7")
        self.ready("seed5", "seed8")
        self.world.advance(NO_SHOW - 2 * REST)
        self.assertEqual(self.outcome("seed6", "seed11"), ("seed11", "no-show"))
        self.play("seed3", "seed11")
        act(self.players["seed8"], "win")
        self.play("seed3", "seed2")
        self.play("seed8", "seed3")

        info, entrants, _ = self.show()
        self.assertEqual((info.stage, info.winner), ("finished", "seed8"))
        places = [each.place for each in entrants.values()]
        self.assertEqual(places, [5, 3, 2, 5, 3, 9, 5, 1, 9, 9, 5])
        kinds = [each.kind for each in self.news]
        self.assertEqual(kinds, ["created", "started", *["decided"] * 11, "finished"])
        self.assertEqual(notices(self.players["seed1"])[-1], "seed8 has won the tournament Cup.")
        self.assertEqual(len(self.world.server.rooms), 0)

    def test_draw_is_played_again_with_sides_changed(self):
        self.begin("ann bob", options="prize=plate")
        self.play("ann", "bob", "draw")
        ann = self.players["ann"]
        teams = [each.team for each in heard(ann, Seat) if each.login == "ann"]
        self.assertEqual((teams[0], teams[-1], self.pairing("ann").draws), ("A", "B", 1))
        self.assertIn("Cup, final: you play bob again.", notices(ann)[-1])
        self.assertIn("plate", heard(ann, GameSettings)[-1].options)
        self.play("bob", "ann")
        self.assertEqual(self.show().info.winner, "bob")
        self.assertTrue(do(ann, rooms.FetchReplay(self.pairing("ann").match_id)).only(Code.REPLAY))

    def test_round_robin(self):
        self.begin("ann bob cat", "round-robin")
        self.play("bob", "cat", "draw")
        self.play("ann", "bob")
        self.play("cat", "ann")
        info, entrants, _ = self.show()
        table = [(each.login, each.place, each.points) for each in entrants.values()]
        self.assertEqual(table, [("ann", 2, 2), ("bob", 3, 1), ("cat", 1, 3)])
        self.rule("bob cat", "win", "bob")
        self.assertEqual((info.winner, self.show().info.winner), ("cat", "ann"))

    def test_artillery(self):
        self.begin("ann bob", game="linbound", options="map=canyon, type=duo")
        [settings] = heard(self.players["ann"], RoomSettings)
        self.assertEqual((settings.map, settings.type, settings.team_size), ("canyon", "duo", 1))
        self.players["bob"].do(Code.MOBILE, "duck")
        self.ready("ann", "bob")
        do(self.players["ann"], rooms.LeaveRoom())
        self.world.advance(REST)
        self.assertEqual(self.outcome("ann"), ("bob", "play"))


class CallTests(ClubTestCase):
    def test_being_ready_beats_being_seated(self):
        self.begin("ann bob")
        self.assertIn("within 60 seconds, or you forfeit", notices(self.players["ann"])[-1])
        self.ready("bob")
        self.world.advance(NO_SHOW - 1)
        self.assertEqual(self.pairing("ann").state, "called")
        self.world.advance(2)
        self.assertEqual(self.outcome("ann"), ("bob", "no-show"))
        self.assertIn(
            "Cup, round 1, ann v bob: bob wins after a no-show.", notices(self.players["ann"])
        )

    def test_two_who_are_seated_play_at_the_deadline(self):
        self.begin("ann bob")
        self.world.advance(NO_SHOW + 1)
        self.assertEqual(self.pairing("ann").state, "playing")

    def test_seat_of_one_who_is_out_of_reach_counts_for_nothing(self):
        self.create()
        self.enter(["ann", "bob"])
        self.players["ann"].peer.close()
        do(self.referee, requests.StartTournament(self.number))
        self.assertFalse(self.room_of("ann").find("ann").connected)
        self.world.advance(NO_SHOW + 1)
        self.assertEqual(self.outcome("ann"), ("bob", "no-show"))

    def test_two_who_are_absent_both_lose(self):
        self.begin("ann bob cat")
        for name in "bob", "cat":
            self.players[name].do(Code.LOGOUT)
        self.world.advance(NO_SHOW + 1)
        self.assertEqual(self.outcome("bob"), (None, "no-show"))
        self.assertEqual(self.show().info.winner, "ann")

    def test_player_in_another_match_is_seated_when_it_ends(self):
        self.create()
        self.enter(["ann", "bob"])
        begin(self.players["ann"], self.world.guest("cat"))
        do(self.referee, requests.StartTournament(self.number))
        self.assertIsNone(self.room_of("ann").reserved)
        self.assert_refused(ask(self.players["ann"], requests.JoinPairing()), Status.INVALID)
        act(self.players["ann"], "win")
        self.assertIs(self.room_of("ann"), self.room_of("bob"))

    def test_player_who_leaves_is_seated_again(self):
        self.begin("ann bob")
        for name in "ann", "bob":
            do(self.players[name], rooms.LeaveRoom())
        self.world.advance(1)
        self.assertEqual(self.pairing("ann").room, 0)
        do(self.players["ann"], requests.JoinPairing())
        self.assertEqual([each.login for each in self.room_of("ann").members], ["ann"])
        self.world.advance(RECALL_SECONDS)
        self.assertIs(self.room_of("bob"), self.room_of("ann"))

    def test_players_are_told_why_a_correction_ends_their_call(self):
        self.begin("ann bob cat")
        self.play("bob", "cat")
        self.rule("bob cat", "win", "cat")
        self.world.advance(1)
        off = "Cup, final: your match is off, because an earlier result has changed."
        self.assertEqual((notices(self.players["bob"])[-1], self.room_of("bob")), (off, None))
        self.assertEqual(notices(self.players["ann"])[-2], off)
        self.assertIn("you play cat", notices(self.players["ann"])[-1])

    def test_room_can_be_watched_but_not_changed(self):
        self.begin("ann bob")
        ann, number = self.players["ann"], self.pairing("ann").room
        do(self.players["bob"], rooms.LeaveRoom())
        self.assert_refused(ask(self.referee, rooms.JoinRoom(number, "", "*")), Status.FULL)
        do(self.referee, rooms.Spectate(number, "", "*"))
        self.assert_refused(ask(self.referee, rooms.StopSpectating()), Status.FULL)
        self.assert_refused(ask(ann, rooms.TakeSeat("B", 1)), Status.INVALID)
        for request in rooms.StartMatch("start"), rooms.Kick("ref"), rooms.AddComputer("easy"):
            self.assert_refused(ask(ann, request), Status.FORBIDDEN)

    def test_drain_holds_matches_and_forfeits_back(self):
        self.begin("ann bob cat dan")
        self.world.server.matches.draining = True
        self.ready("ann", "dan", "bob")
        self.world.advance(2 * NO_SHOW)
        self.assertEqual([self.pairing(name).state for name in ("ann", "bob")], ["called"] * 2)


class KillTests(ClubTestCase):
    def test_kill_at_every_step_of_the_database(self):
        """However far the store has got, the match counts once and the final is played."""
        for steps in range(5):
            self.setUp()
            self.begin("ann bob cat")
            self.world.store.hold()
            self.ready("bob", "cat")
            act(self.players["cat"], "win")
            for _ in range(steps):
                if self.world.store.waiting:
                    self.world.store.step()
            self.kill()
            self.world.advance(REST)
            self.play("cat", "ann")
            self.assertEqual(self.show().info.winner, "cat")
            self.assertEqual(self.world.account("cat").record_in("game").games, 2)
            self.assertEqual([each.kind for each in self.news].count("finished"), 1)

    def test_kill_at_every_step_of_the_start(self):
        for steps in range(1, 5):
            self.setUp()
            self.create()
            self.enter(["ann", "bob"])
            self.world.store.hold()
            self.referee.send(requests.StartTournament.code, self.number)
            for _ in range(steps):
                if self.world.store.waiting:
                    self.world.store.step()
            self.kill()
            self.assertEqual(len(self.world.server.rooms), 1)
            self.play("bob", "ann")
            self.assertEqual(self.show().info.winner, "bob")

    def test_match_to_which_nobody_returns_is_called_again(self):
        self.begin("ann bob")
        self.ready("ann", "bob")
        self.kill(but=self.players)
        self.world.advance(self.world.settings.battle.restart_grace_seconds + 1)
        self.assertEqual(self.pairing("ann").state, "called")

    def test_database_that_is_down_only_delays(self):
        self.begin("ann bob cat")
        self.ready("bob", "cat")
        self.world.store.error = StoreError("down")
        act(self.players["cat"], "win")
        self.world.advance(3 * NO_SHOW)
        self.world.store.error = None
        self.world.advance(2 * REST)
        self.play("ann", "cat")
        self.assertEqual(self.outcome("bob"), ("cat", "play"))
        self.assertEqual(self.show().info.winner, "ann")
