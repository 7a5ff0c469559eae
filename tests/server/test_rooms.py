"""Making, listing, arranging and leaving rooms."""

from tests.server.support import ServerTestCase
from tests.support.world import logged_in

DEFAULTS = "215 solo|highlands|A|2|4|40|bigbomb"


def settings(teams=2, size=4, kind="solo", map="highlands", side="A", death="double"):
    return 215, kind, map, side, teams, size, 10, death


class RoomTestCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cat, self.dan = self.world.guests("ann", "bob", "cat", "dan")


class JoiningTests(RoomTestCase):
    def test_create(self):
        """The creator gets the number, and owns a solo room for two teams of four."""
        answer = self.ann.request(50, "my room", "")
        self.assertEqual(answer.lines, ["0 1", DEFAULTS, "58 ann|A|0|tank|tank|", "59 ann"])

    def test_unfit_name(self):
        """A room's name is 1 to 48 bytes of plain text."""
        for name in "", "é" * 25, "a\nb", "\x1b[2J":
            self.assert_refused(self.ann.request(50, name, ""), 7)
        self.assertEqual(self.ann.request(50, "é" * 24, "").code, 0)

    def test_join(self):
        """A joiner gets 0, 215, the 58s and 59, and sits unready in the smallest team."""
        number = self.world.room(self.ann)
        self.ann.do(58, "B", 1)
        answer = self.bob.request(49, number, "")
        self.assertEqual(
            answer.lines,
            ["0", DEFAULTS, "58 ann|B|1|tank|tank|", "58 bob|A|0|tank|tank|", "59 ann"],
        )
        self.assertEqual([each.response_id for each in answer], [2, 0, 0, 0, 0])
        self.assertEqual(self.ann.take().lines, ["58 bob|A|0|tank|tank|"])

    def test_guessing(self):
        """After ten wrong passwords an address must wait, whoever asks; others need not."""
        self.ann.do(50, "room", "1234")
        eve, fay = (self.world.guest(name, "10.9.9.9") for name in ("eve", "fay"))
        for guess in range(10):
            self.assert_refused(eve.request((49, 54)[guess % 2], 1, guess), 3)
        self.assert_refused(fay.request(49, 1, "1234"), 5)
        self.assertEqual(self.bob.request(49, 1, "1234").code, 0)
        self.world.advance(6)
        self.assertEqual(fay.request(49, 1, "1234").code, 0)

    def test_refusals(self):
        """A join gets 4 for no room, 3 for a wrong password and 6 for a full room."""
        self.ann.do(50, "room", "sésame ouvre")
        self.ann.do(*settings(size=1))
        self.bob.do(49, 1, "sésame ouvre")
        self.ann.take()
        self.assert_refused(self.cat.request(49, 2, ""), 4)
        self.assert_refused(self.cat.request(49, 1, ""), 3)
        self.assert_refused(self.cat.request(49, 1, "sésame ouvre"), 6)
        self.assertEqual(self.ann.take(), [])

    def test_match_under_way(self):
        """A room in a match is listed as playing and cannot be joined."""
        number = self.world.match(self.ann, self.bob)
        self.assertEqual(self.cat.request(210, 0)[0].fields[3], "playing")
        self.assert_refused(self.cat.request(49, number, ""), 7)

    def test_list(self):
        """Rows carry the request's ID and come before a 0; they never show the password."""
        self.ann.do(50, "my room", "secret")
        answer = self.bob.request(210, 0)
        self.assertEqual(answer.lines, ["210 1|my room|1|waiting|solo|highlands|1|8|0", "0"])
        self.assertEqual([each.response_id for each in answer], [2, 2])

    def test_pages(self):
        """Pages list every room once, and one past the last is empty."""
        numbers = [self.world.room(self.world.guest(f"p{n}")) for n in range(25)]
        pages = [self.ann.request(210, page).only(210) for page in range(3)]
        self.assertEqual([row.fields[0] for page in pages for row in page], numbers)
        self.assertEqual([bool(page) for page in pages], [True, True, False])

    def test_leave(self):
        """A leaver gets 0 and hears no more; the room gets 145."""
        self.world.room(self.ann, self.bob)
        self.assertEqual(self.bob.request(51).lines, ["0"])
        self.assertEqual(self.ann.take().lines, ["145 bob"])
        self.ann.do(102, "hi")
        self.assertEqual(self.bob.take(), [])

    def test_empty_room(self):
        """An empty room goes away, and its number is not used again."""
        number = self.world.room(self.ann)
        self.ann.do(51)
        self.assertEqual(self.bob.request(210, 0).codes, [0])
        self.world.room(self.ann)
        self.assert_refused(self.bob.request(49, number, ""), 4)


class ArrangingTests(RoomTestCase):
    def setUp(self):
        super().setUp()
        self.world.room(self.ann, self.bob, self.cat, self.dan)

    def test_seat(self):
        """A 58 goes to the whole room."""
        self.assertEqual(self.bob.request(58, "A", 1).lines, ["58 bob|A|1|tank|tank|"])
        self.assertEqual(self.dan.take().lines, ["58 bob|A|1|tank|tank|"])

    def test_seat_refused(self):
        """A full team gets 6, except from its own members; a team that is not there gets 7."""
        self.ann.do(*settings(size=2))
        self.assert_refused(self.bob.request(58, "A", 0), 6)
        for fields in ("C", 0), ("AB", 0), ("", 0), ("B", 2):
            self.assert_refused(self.bob.request(58, *fields), 7)
        self.assertEqual(self.bob.request(58, "B", 1).code, 58)

    def test_owner_only(self):
        """Only the owner may send 215, 59 or 115."""
        for request in settings(), (59, "bob"), (115, "start"):
            self.assert_refused(self.bob.request(*request), 3)

    def test_settings(self):
        """A 215 goes to the whole room."""
        line = "215 solo|highlands|B|2|3|10|double"
        self.assertEqual(self.ann.request(*settings(size=3, side="B")).lines, [line])
        self.assertEqual(self.dan.take().lines, [line])

    def test_unfit_settings(self):
        """Settings that are unknown, or seat too few or too many, get 7 and change nothing."""
        for change in [
            *({"kind": "x"}, {"map": "x"}, {"side": "C"}, {"death": "x"}),
            *({"teams": 1}, {"teams": 5}, {"teams": 3}, {"size": 0}, {"size": 1}),
        ]:
            self.assert_refused(self.ann.request(*settings(**change)), 7)
        self.assertEqual(self.bob.take(), [])

    def test_smaller_teams(self):
        """Smaller teams move their newest members, who are then not ready."""
        self.dan.do(58, "A", 1)
        self.assertEqual(self.ann.request(*settings(size=2)).lines[1:], ["58 dan|B|0|tank|tank|"])
        moves = self.ann.request(*settings(teams=4, size=1)).lines[1:]
        self.assertEqual(moves, ["58 dan|C|0|tank|tank|", "58 cat|D|0|tank|tank|"])

    def test_fewer_teams(self):
        """Members of teams that go are spread over those that stay."""
        self.ann.do(*settings(teams=4, size=1))
        moves = self.ann.request(*settings(size=2)).only(58)
        self.assertEqual(sorted(each.fields[1] for each in moves), ["A", "B"])

    def test_hand_over(self):
        """A 59 passes the room to a member, and to nobody else."""
        self.world.guest("eve")
        self.assert_refused(self.ann.request(59, "eve"), 4)
        self.assertEqual(self.ann.request(59, "CAT").lines, ["59 cat"])
        self.assertEqual(self.bob.take().lines, ["59 cat"])
        self.assertEqual([c.request(*settings()).code for c in (self.ann, self.cat)], [3, 215])

    def test_owner_goes(self):
        """When the owner leaves, logs out or times out, another member owns the room."""
        self.ann.do(51)
        self.bob.do(255)
        self.cat.acking = False
        self.world.advance(301)
        self.assertEqual(
            self.dan.take().lines,
            ["145 ann", "59 bob", "145 bob", "59 cat", "57 cat|0", "59 dan", "145 cat"],
        )

    def test_crash_and_return(self):
        """A login from the same port keeps the seat and the room, and the others notice nothing."""
        peer = self.ann.peer
        again = self.world.return_of(self.ann, str(peer.address), peer.port)
        self.assertIs(again.peer, peer)
        news = again.take()
        self.assertEqual(news.codes, [0, 220, 210, 215, 58, 58, 58, 58, 59])
        self.assertEqual((news.lines[-1], self.bob.take()), ("59 ann", []))
        self.assertEqual(len(logged_in(self.world.server)), 4)

    def test_start_conditions(self):
        """A match starts once all but the owner are ready and the teams are equal."""
        self.bob.do(58, "B", 1)
        self.cat.do(58, "A", 1)
        self.assert_refused(self.ann.request(115, "start"), 7)
        self.dan.do(58, "A", 1)
        self.assert_refused(self.ann.request(115, "start"), 7)
        self.dan.do(58, "B", 1)
        self.assertEqual(self.ann.request(115, "start").code, 115)

    def test_start_alone(self):
        """One player cannot start a match."""
        eve = self.world.guest("eve")
        self.world.room(eve)
        self.assert_refused(eve.request(115, "start"), 7)
