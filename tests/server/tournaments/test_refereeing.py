"""Entries, referees' orders, and accounts that change in the middle of a tournament."""

from twisted.internet.defer import Deferred

from linbound.game.setup import RulesGame
from linbound.store.authority import HOST
from linbound.store.tournaments import entries, refereeing
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Measure
from linbound.wire.event import decode_event
from linbound.wire.requests import tournaments as requests
from linbound.wire.tournament_events import TournamentPairing
from tests.server.tournaments.support import REST, ClubTestCase, ask, do, notices
from tests.support.games import Diary
from tests.support.world import PASSWORD


class EntryTests(ClubTestCase):
    def logins(self):
        return [each.login for each in self.show().entrants.values()]

    def test_only_those_who_check_in_play(self):
        self.create()
        self.enter(["ann"])
        bob, cat, dan = self.world.guests("bob", "cat", "dan")
        for client in bob, cat, dan:
            do(client, requests.EnterTournament(self.number))
        do(dan, requests.Withdraw(self.number))
        self.assertEqual(self.logins(), ["ann", "bob", "cat"])
        start = requests.StartTournament(self.number)
        self.assert_refused(ask(self.referee, start), Status.INVALID)
        do(self.referee, requests.EnterTournament(self.number, "CAT"))
        do(self.referee, start)
        self.assertEqual(self.logins(), ["ann", "cat"])
        self.assert_refused(ask(bob, requests.CheckIn(self.number)), Status.INVALID)

    def test_one_tournament_at_a_time(self):
        self.begin("ann bob cat")
        self.play("bob", "cat")
        self.create()
        check_in = requests.CheckIn(self.number)
        self.assert_refused(ask(self.players["bob"], check_in), Status.INVALID)
        self.assertEqual(ask(self.players["cat"], check_in).code, Status.DONE)

    def test_bounds(self):
        self.patch(entries, "MOST_ENTRANTS", {"knockout": 1})
        self.patch(refereeing, "MOST_UNFINISHED", 1)
        self.patch(refereeing, "MOST_FINISHED", 2)
        for _ in range(4):
            self.create()
            do(self.referee, requests.CancelTournament(self.number))
        self.create()
        listed = map(decode_event, do(self.referee, requests.ListTournaments())[:-1])
        self.assertEqual([each.number for each in listed], [5, 4, 3])
        self.assert_refused(ask(self.referee, requests.ShowTournament(1)), Status.NOT_FOUND)
        self.assert_refused(ask(self.referee, requests.CreateTournament("More")), Status.FULL)
        self.enter(["ann"])
        self.assert_refused(ask(self.referee, requests.CheckIn(self.number)), Status.FULL)

    def test_wrong_terms_make_nothing(self):
        self.world.games["diary"] = RulesGame("diary", Diary())
        for game, options, status in [
            ("chess", "", Status.NOT_FOUND),
            ("diary", "", Status.INVALID),
            ("game", "prize", Status.INVALID),
            ("game", "prize=car", Status.INVALID),
            ("linbound", "map=moon", Status.INVALID),
            ("linbound", "teams=3", Status.INVALID),
            ("linbound", "type=trio", Status.INVALID),
        ]:
            terms = requests.CreateTournament("Cup", game, options=options)
            self.assert_refused(ask(self.referee, terms), status)
        self.assertEqual(self.news, [])


class FollowingTests(ClubTestCase):
    def test_only_what_has_changed_is_sent_again(self):
        self.begin("ann bob cat dan")
        version = decode_event(do(self.referee, requests.ShowTournament(self.number))[1]).version
        self.ready("bob", "cat")
        _, _, *rows, _ = do(self.referee, requests.ShowTournament(self.number, version))
        [row] = map(decode_event, rows)
        self.assertEqual((type(row), row.state), (TournamentPairing, "playing"))

    def test_key_is_for_referees_and_replaces_a_login(self):
        self.begin("ann bob")
        show = requests.ShowTournament(self.number)
        self.assertEqual(decode_event(do(self.players["ann"], show)[1]).key, "")
        key, projector = decode_event(do(self.referee, show)[1]).key, self.world.connect()
        for number, wrong in (self.number, ""), (self.number, "é"), (99, ""), (99, key):
            refused = ask(projector, requests.ShowTournament(number, key=wrong))
            self.assert_refused(refused, Status.FORBIDDEN)
        self.assertEqual(
            do(projector, requests.ShowTournament(self.number, key=key))[0].fields[1], "Cup"
        )


class RefereeTests(ClubTestCase):
    def host(self, coroutine):
        self.successResultOf(Deferred.fromCoroutine(coroutine))
        self.world.advance(REST)

    def test_players_cannot_referee(self):
        self.begin("ann bob")
        for request in (
            requests.CreateTournament("Mine"),
            requests.EnterTournament(self.number, "ref"),
            requests.Withdraw(self.number, "bob"),
            requests.StartTournament(self.number),
            requests.SetResult(self.number, 1, "win", "ann"),
            requests.CancelTournament(self.number),
        ):
            self.assert_refused(ask(self.players["ann"], request), Status.FORBIDDEN)

    def test_wrong_results_change_nothing(self):
        self.begin("ann bob cat")
        before = self.show()
        for order, status in [
            ((9, "win", "bob"), Status.NOT_FOUND),
            ((2, "win", "nobody"), Status.NOT_FOUND),
            ((2, "win", "ann"), Status.INVALID),
            ((2, "win"), Status.INVALID),
            ((2, "draw"), Status.INVALID),
            ((1, "win", "ann"), Status.INVALID),
            ((3, "win", "ann"), Status.INVALID),
        ]:
            self.assert_refused(ask(self.referee, requests.SetResult(self.number, *order)), status)
        self.assertEqual(self.show(), before)

    def test_result_calls_off_the_match_under_way(self):
        self.begin("ann bob")
        self.ready("ann", "bob")
        self.rule("ann", "win", "bob")
        self.world.advance(REST)
        self.assertEqual((self.show().info.winner, len(self.world.server.rooms)), ("bob", 0))
        self.assertEqual(self.world.account("ann").record_in("game").games, 0)

    def test_correction_changes_a_call_without_undo(self):
        self.begin("ann bob cat")
        self.play("bob", "cat")
        self.assertEqual(self.rule("bob cat", "win", "cat").code, Status.DONE)
        self.world.advance(1)
        self.assertEqual([each.login for each in self.room_of("ann").members], ["ann", "cat"])
        self.assertIsNone(self.room_of("bob"))

    def test_finished_tournament_can_be_taken_up_again(self):
        self.begin("ann bob cat")
        self.play("bob", "cat")
        self.play("bob", "ann")
        self.assert_refused(self.rule("bob cat", "again"), Status.INVALID)
        self.rule("bob cat", "again", undo=1)
        self.assertEqual((self.show().info.stage, self.show().info.winner), ("running", ""))
        self.play("cat", "bob")
        self.play("ann", "cat")
        self.assertEqual(self.show().info.winner, "ann")

    def test_removal_and_its_undoing(self):
        self.begin("ann bob cat", "round-robin")
        self.play("bob", "cat")
        do(self.referee, requests.Withdraw(self.number, "bob"))
        self.assertEqual(self.outcome("ann", "bob"), ("ann", "removal"))
        self.assertEqual(self.outcome("bob", "cat"), ("bob", "play"))
        do(self.referee, requests.EnterTournament(self.number, "bob"))
        self.rule("ann bob", "again")
        self.play("cat", "ann")
        self.play("bob", "ann")
        self.assertEqual(self.show().info.winner, "bob")

    def test_cancelling_empties_the_rooms(self):
        self.begin("ann bob cat dan")
        self.ready("ann", "dan")
        do(self.referee, requests.CancelTournament(self.number))
        self.world.advance(REST)
        self.assertEqual(len(self.world.server.rooms), 0)
        self.assertEqual(notices(self.players["bob"])[-1], "The tournament Cup has been cancelled.")

    def test_ban_removes_an_entrant(self):
        self.begin("ann bob cat dan")
        self.host(self.world.server.moderation.impose(HOST, Measure.BAN, "dan", 600, "rude"))
        self.assertEqual(self.outcome("dan"), ("ann", "removal"))

    def test_deleted_entrant_leaves_results_but_no_name(self):
        self.begin("ann bob cat")
        self.play("bob", "cat")
        self.host(self.world.server.moderation.delete(HOST, "bob"))
        info, entrants, pairings = self.show()
        self.assertEqual((info.winner, entrants[2].login, pairings[2].winner), ("ann", "", 2))
        self.host(self.world.server.moderation.delete(HOST, "ann"))
        self.assertEqual(self.show().info.winner, "(deleted)")

    def test_renamed_entrant_plays_on(self):
        self.begin("ann bob cat")
        self.players["anna"] = self.players.pop("ann")
        self.players["anna"].do(Code.REGISTER, "anna", PASSWORD)
        self.assertEqual(self.show().entrants[1].login, "anna")
        self.play("bob", "cat")
        self.play("anna", "bob")
        self.assertEqual(self.show().info.winner, "anna")
