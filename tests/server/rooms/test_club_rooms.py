from linbound.wire.codes import Code, Status
from linbound.wire.event import decode_event
from tests.server.support import ServerTestCase, trade_shots
from tests.server.tournaments.support import ClubTestCase
from tests.support.games import act, seat


class UnratedTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.guests("ann", "bob")
        self.number = self.world.room(self.ann, self.bob)

    def test_the_room_and_newcomers_are_told_and_must_agree_again(self):
        self.assertNotIn(Code.RATED, self.bob.heard.codes)
        self.assert_refused(self.bob.request(Code.RATED, 0), Status.FORBIDDEN)
        self.bob.do(Code.SEAT, "B", 1)
        self.assertEqual(self.ann.do(Code.RATED, 0).codes, [Code.RATED, Code.SEAT])
        self.assert_refused(self.ann.request(Code.MATCH, "start"), Status.INVALID)
        joined = self.world.guest("cat").do(Code.SPECTATE, self.number)
        self.assertEqual(joined.only(Code.RATED)[0].fields, ["0"])

    def test_the_list_shows_it_and_other_rows_keep_their_length(self):
        cat = self.world.guest("cat")
        [before] = cat.do(Code.ROOMS, 0).only(Code.ROOMS)
        self.ann.do(Code.RATED, 0)
        [after] = cat.do(Code.ROOMS, 0).only(Code.ROOMS)
        self.assertEqual((len(before.fields), after.fields[9:]), (9, ["linbound", "1"]))
        self.assertEqual([decode_event(each).unrated for each in (before, after)], [False, True])

    def test_no_rating_changes_even_after_a_restart(self):
        self.ann.do(Code.RATED, 0)
        self.bob.do(Code.SEAT, "B", 1)
        self.ann.do(Code.MATCH, "start")
        self.assert_refused(self.ann.request(Code.RATED, 1), Status.INVALID)
        trade_shots(self.world, self.ann, self.bob)
        self.world.restart()
        ann, bob = map(self.world.return_of, (self.ann, self.bob))
        self.assertIn(Code.RATED, ann.heard.codes)
        bob.do(Code.LEAVE_ROOM)
        self.world.advance(10)
        accounts = map(self.world.account, ("ann", "bob"))
        self.assertEqual([(each.games, each.skill) for each in accounts], [(1, None)] * 2)


class OtherGameTests(ClubTestCase):
    def test_only_the_rated_match_changes_ratings(self):
        ann, bob = self.world.guests("ann", "bob")
        seat(ann, bob)
        for rated in 0, 1:
            ann.do(Code.RATED, rated)
            bob.do(Code.SEAT, "B", 1)
            ann.do(Code.MATCH, "start")
            act(ann, "win")
            self.world.advance(10)
            for record in (self.world.account(name).record_in("game") for name in ("ann", "bob")):
                self.assertEqual((record.games, record.skill is not None), (1 + rated, bool(rated)))


class FreeForAllTests(ServerTestCase):
    def open(self, owner, kind="solo", teams=8, size=1):
        number = self.world.room(owner)
        settings = kind, next(iter(self.world.artillery.maps)), "A", teams, size, 3, "bigbomb"
        return number, owner.request(Code.ROOM_SETTINGS, *settings)

    def test_the_last_of_five_wins(self):
        owner, *others = self.world.guests("ann", "bob", "cat", "dan", "eve")
        number, _ = self.open(owner)
        self.assert_refused(owner.request(Code.MATCH, "start"), Status.INVALID)
        for client, team in zip(others, "BCDH", strict=True):
            client.do(Code.JOIN_ROOM, number)
            client.do(Code.SEAT, team, 1)
        owner.do(Code.MATCH, "start")
        for client in owner, *others[:-1]:
            client.do(Code.LEAVE_ROOM)
        self.world.advance(10)
        fields = others[-1].heard.only(Code.RESULTS)[0].fields
        self.assertEqual(
            dict(zip(fields[1::6], fields[2::6], strict=True)),
            dict(zip("ABCDH", "00001", strict=True)),
        )

    def test_every_type_starts_with_eight(self):
        for kind in "solo", "duo", "multi", "points":
            self.open(owner := self.world.guest(f"{kind}-owner"), kind)
            for _ in range(7):
                owner.do(Code.ADD_COMPUTER, "easy")
            self.assertEqual(owner.do(Code.MATCH, "start").code, Code.MATCH)

    def test_every_type_ends_with_seats_empty(self):
        for kind in "solo", "duo", "multi", "points":
            owner, *others = self.world.guests(*(f"{kind}{each}" for each in "ABC"))
            number, _ = self.open(owner, kind)
            for client, team in zip(others, "DH", strict=True):
                client.do(Code.JOIN_ROOM, number)
                client.do(Code.SEAT, team, 1)
            owner.do(Code.MATCH, "start")
            for client in others:
                client.do(Code.LEAVE_ROOM)
            self.world.advance(10)
            self.assertEqual(owner.heard.only(Code.RESULTS)[0].fields[2::6].count("1"), 1)

    def test_eight_seats_at_most(self):
        self.assert_refused(self.open(self.world.guest("ann"), teams=5, size=2)[1], Status.INVALID)
