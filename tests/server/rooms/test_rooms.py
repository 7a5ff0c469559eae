"""Making, listing, arranging and leaving rooms."""

from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import logged_in

DEFAULTS = "ROOM_SETTINGS solo|highlands|A|2|4|40|bigbomb"


def settings(teams=2, size=4, kind="solo", map="highlands", side="A", death="double"):
    return Code.ROOM_SETTINGS, kind, map, side, teams, size, 10, death


class RoomTestCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cat, self.dan = self.world.guests("ann", "bob", "cat", "dan")


class JoiningTests(RoomTestCase):
    def test_create(self):
        """The creator gets the number, and owns a solo room for two teams of four."""
        answer = self.ann.request(Code.CREATE_ROOM, "my room", "")
        self.assertEqual(answer.lines, ["DONE 1", DEFAULTS, "SEAT ann|A|0|tank|tank|", "OWNER ann"])

    def test_stop_spectating(self):
        """A spectator takes a free seat, and in a full room goes on watching."""
        number = self.world.room(self.ann, self.bob)
        self.ann.do(*settings(size=1))
        self.cat.do(Code.SPECTATE, number, "")
        self.assert_refused(self.cat.request(Code.STOP_SPECTATING), Status.FULL)
        self.assert_refused(self.bob.request(Code.STOP_SPECTATING), Status.INVALID)
        self.bob.do(Code.LEAVE_ROOM)
        self.ann.take()
        self.cat.do(Code.STOP_SPECTATING)
        self.assertEqual(self.ann.take().codes, [Code.LEFT, Code.SEAT])

    def test_unfit_name(self):
        """A room's name is 1 to 48 bytes of plain text."""
        for name in "", "é" * 25, "a\nb", "\x1b[2J":
            self.assert_refused(self.ann.request(Code.CREATE_ROOM, name, ""), Status.INVALID)
        self.assertEqual(self.ann.request(Code.CREATE_ROOM, "é" * 24, "").code, Status.DONE)

    def test_join(self):
        """A joiner gets 0, 215, the 58s and 59, and sits unready in the smallest team."""
        number = self.world.room(self.ann)
        self.ann.do(Code.SEAT, "B", 1)
        answer = self.bob.request(Code.JOIN_ROOM, number, "")
        self.assertEqual(
            answer.lines,
            ["DONE", DEFAULTS, "SEAT ann|B|1|tank|tank|", "SEAT bob|A|0|tank|tank|", "OWNER ann"],
        )
        self.assertEqual([each.response_id for each in answer], [2, 0, 0, 0, 0])
        self.assertEqual(self.ann.take().lines, ["SEAT bob|A|0|tank|tank|"])

    def test_guessing(self):
        """After ten wrong passwords an address must wait, whoever asks; others need not."""
        self.ann.do(Code.CREATE_ROOM, "room", "1234")
        eve, fay = (self.world.guest(name, "10.9.9.9") for name in ("eve", "fay"))
        for guess in range(10):
            self.assert_refused(
                eve.request((Code.JOIN_ROOM, Code.SPECTATE)[guess % 2], 1, guess), Status.FORBIDDEN
            )
        self.assert_refused(fay.request(Code.JOIN_ROOM, 1, "1234"), Status.BUSY)
        self.assertEqual(self.bob.request(Code.JOIN_ROOM, 1, "1234").code, Status.DONE)
        self.world.advance(6)
        self.assertEqual(fay.request(Code.JOIN_ROOM, 1, "1234").code, Status.DONE)

    def test_refusals(self):
        """A join gets 4 for no room, 3 for a wrong password and 6 for a full room."""
        self.ann.do(Code.CREATE_ROOM, "room", "sésame ouvre")
        self.ann.do(*settings(size=1))
        self.bob.do(Code.JOIN_ROOM, 1, "sésame ouvre")
        self.ann.take()
        self.assert_refused(self.cat.request(Code.JOIN_ROOM, 2, ""), Status.NOT_FOUND)
        self.assert_refused(self.cat.request(Code.JOIN_ROOM, 1, ""), Status.FORBIDDEN)
        self.assert_refused(self.cat.request(Code.JOIN_ROOM, 1, "sésame ouvre"), Status.FULL)
        self.assertEqual(self.ann.take(), [])

    def test_match_under_way(self):
        """A room in a match is listed as playing and cannot be joined."""
        number = self.world.match(self.ann, self.bob)
        self.assertEqual(self.cat.request(Code.ROOMS, 0)[0].fields[3], "playing")
        self.assert_refused(self.cat.request(Code.JOIN_ROOM, number, ""), Status.INVALID)

    def test_list(self):
        """Rows carry the request's ID and come before a 0; they never show the password."""
        self.ann.do(Code.CREATE_ROOM, "my room", "secret")
        answer = self.bob.request(Code.ROOMS, 0)
        self.assertEqual(answer.lines, ["ROOMS 1|my room|1|waiting|solo|highlands|1|8|0", "DONE"])
        self.assertEqual([each.response_id for each in answer], [2, 2])

    def test_pages(self):
        """Pages list every room once, and one past the last is empty."""
        numbers = [self.world.room(self.world.guest(f"p{n}")) for n in range(25)]
        pages = [self.ann.request(Code.ROOMS, page).only(Code.ROOMS) for page in range(3)]
        self.assertEqual([row.fields[0] for page in pages for row in page], numbers)
        self.assertEqual([bool(page) for page in pages], [True, True, False])

    def test_leave(self):
        """A leaver gets 0 and hears no more; the room gets 145."""
        self.world.room(self.ann, self.bob)
        self.assertEqual(self.bob.request(Code.LEAVE_ROOM).lines, ["DONE"])
        self.assertEqual(self.ann.take().lines, ["LEFT bob"])
        self.ann.do(Code.ROOM_CHAT, "hi")
        self.assertEqual(self.bob.take(), [])

    def test_empty_room(self):
        """An empty room goes away, and its number is not used again."""
        number = self.world.room(self.ann)
        self.ann.do(Code.LEAVE_ROOM)
        self.assertEqual(self.bob.request(Code.ROOMS, 0).codes, [Status.DONE])
        self.world.room(self.ann)
        self.assert_refused(self.bob.request(Code.JOIN_ROOM, number, ""), Status.NOT_FOUND)


class ArrangingTests(RoomTestCase):
    def setUp(self):
        super().setUp()
        self.world.room(self.ann, self.bob, self.cat, self.dan)

    def test_seat(self):
        """A 58 goes to the whole room."""
        self.assertEqual(self.bob.request(Code.SEAT, "A", 1).lines, ["SEAT bob|A|1|tank|tank|"])
        self.assertEqual(self.dan.take().lines, ["SEAT bob|A|1|tank|tank|"])

    def test_seat_refused(self):
        """A full team gets 6, except from its own members; a team that is not there gets 7."""
        self.ann.do(*settings(size=2))
        self.assert_refused(self.bob.request(Code.SEAT, "A", 0), Status.FULL)
        for fields in ("C", 0), ("AB", 0), ("", 0), ("B", 2):
            self.assert_refused(self.bob.request(Code.SEAT, *fields), Status.INVALID)
        self.assertEqual(self.bob.request(Code.SEAT, "B", 1).code, Code.SEAT)

    def test_owner_only(self):
        """Only the owner may send 215, 59 or 115."""
        for request in settings(), (Code.OWNER, "bob"), (Code.MATCH, "start"):
            self.assert_refused(self.bob.request(*request), Status.FORBIDDEN)

    def test_settings(self):
        """A 215 goes to the whole room."""
        line = "ROOM_SETTINGS solo|highlands|B|2|3|10|double"
        self.assertEqual(self.ann.request(*settings(size=3, side="B")).lines, [line])
        self.assertEqual(self.dan.take().lines, [line])

    def test_unfit_settings(self):
        """Settings that are unknown, or seat too few or too many, get 7 and change nothing."""
        for change in [
            *({"kind": "x"}, {"map": "x"}, {"side": "C"}, {"death": "x"}),
            *({"teams": 1}, {"teams": 5}, {"teams": 3}, {"size": 0}, {"size": 1}),
        ]:
            self.assert_refused(self.ann.request(*settings(**change)), Status.INVALID)
        self.assertEqual(self.bob.take(), [])

    def test_smaller_teams(self):
        """Smaller teams move their newest members, who are then not ready."""
        self.dan.do(Code.SEAT, "A", 1)
        self.assertEqual(self.ann.request(*settings(size=2)).lines[1:], ["SEAT dan|B|0|tank|tank|"])
        moves = self.ann.request(*settings(teams=4, size=1)).lines[1:]
        self.assertEqual(moves, ["SEAT dan|C|0|tank|tank|", "SEAT cat|D|0|tank|tank|"])

    def test_fewer_teams(self):
        """Members of teams that go are spread over those that stay."""
        self.ann.do(*settings(teams=4, size=1))
        moves = self.ann.request(*settings(size=2)).only(Code.SEAT)
        self.assertEqual(sorted(each.fields[1] for each in moves), ["A", "B"])

    def test_hand_over(self):
        """A 59 passes the room to a member, and to nobody else."""
        self.world.guest("eve")
        self.assert_refused(self.ann.request(Code.OWNER, "eve"), Status.NOT_FOUND)
        self.assertEqual(self.ann.request(Code.OWNER, "CAT").lines, ["OWNER cat"])
        self.assertEqual(self.bob.take().lines, ["OWNER cat"])
        self.assertEqual(
            [c.request(*settings()).code for c in (self.ann, self.cat)],
            [Status.FORBIDDEN, Code.ROOM_SETTINGS],
        )

    def test_owner_goes(self):
        """When the owner leaves, logs out or times out, another member owns the room."""
        self.ann.do(Code.LEAVE_ROOM)
        self.bob.do(Code.LOGOUT)
        self.cat.acking = False
        self.world.advance(301)
        self.assertEqual(
            self.dan.take().lines,
            [
                "LEFT ann",
                "OWNER bob",
                "LEFT bob",
                "OWNER cat",
                "PRESENCE cat|0",
                "PRESENCE cat|0|1",
                "OWNER dan",
                "LEFT cat",
            ],
        )

    def test_crash_and_return(self):
        """A login from the same port keeps the seat and the room, and the others notice nothing."""
        peer = self.ann.peer
        again = self.world.return_of(self.ann, str(peer.address), peer.port)
        self.assertIs(again.peer, peer)
        news = again.take()
        self.assertEqual(
            news.codes,
            [
                Status.DONE,
                Code.PLAYER_INFO,
                Code.ROOMS,
                Code.ROOM_SETTINGS,
                Code.SEAT,
                Code.SEAT,
                Code.SEAT,
                Code.SEAT,
                Code.OWNER,
            ],
        )
        self.assertEqual((news.lines[-1], self.bob.take()), ("OWNER ann", []))
        self.assertEqual(len(logged_in(self.world.server)), 4)

    def test_start_conditions(self):
        """A match starts once all but the owner are ready and the teams are equal."""
        self.bob.do(Code.SEAT, "B", 1)
        self.cat.do(Code.SEAT, "A", 1)
        self.assert_refused(self.ann.request(Code.MATCH, "start"), Status.INVALID)
        self.dan.do(Code.SEAT, "A", 1)
        self.assert_refused(self.ann.request(Code.MATCH, "start"), Status.INVALID)
        self.dan.do(Code.SEAT, "B", 1)
        self.assertEqual(self.ann.request(Code.MATCH, "start").code, Code.MATCH)

    def test_start_alone(self):
        """One player cannot start a match."""
        eve = self.world.guest("eve")
        self.world.room(eve)
        self.assert_refused(eve.request(Code.MATCH, "start"), Status.INVALID)
