"""What follows from a request's declaration."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.wire.codes import Code, Status
from linbound.wire.envelope import MalformedDatagram, Message
from linbound.wire.event import Event
from linbound.wire.lobby_events import Owner
from linbound.wire.request import Request
from linbound.wire.requests import accounts, artillery, rooms, social


def message(code, content=b""):
    return Message(1, 1, code, b"SERVER", b"", content)


class DeclarationTests(SynchronousTestCase):
    def test_request_twice(self):
        """A second request with a code is an error that names the first."""
        with self.assertRaisesRegex(TypeError, "Ping"):

            class Again(Request[None], code=Code.PING):
                pass

    def test_event_twice(self):
        """So is a second event with a code and tag."""
        with self.assertRaisesRegex(TypeError, "RoomGone"):

            class Again(Event, code=Code.ROOM_UPDATE, tag="gone"):
                pass

    def test_no_answer(self):
        """A request must say what answers it."""
        with self.assertRaisesRegex(TypeError, "answer"):

            class Unanswered(Request, code=Code.HELLO):
                pass


class ContentTests(SynchronousTestCase):
    def test_round_trip(self):
        """The server reads what the client wrote, even a default that is out of range."""
        for request in (
            accounts.Ping(),
            artillery.Shoot(500, 45),
            artillery.Shoot(0, 180, "55"),
            artillery.AllowItems(),
            artillery.AllowItems(("dual", "teleport")),
            rooms.WatchRooms(),
            rooms.WatchRooms(0),
            social.BlockPlayer("ann", False),
        ):
            self.assertEqual(request.read(request.content()), request)

    def test_link_code(self):
        """A link's code is a field, apart from the request's own code."""
        self.assertEqual(accounts.CollectTicket.read(b"").link_code, "")
        self.assertEqual(accounts.CollectTicket.code, Code.COLLECT_TICKET)

    def test_missing_version(self):
        """A login without a version reaches its handler, which has a status for that."""
        self.assertEqual(accounts.LogIn.read(b"ann\x03secret").version, "")


class AnswerTests(SynchronousTestCase):
    def test_kinds(self):
        """An answer is an event, a status's fields, or nothing."""
        for kind, answer, expected in (
            (rooms.HandOverRoom, message(Code.OWNER, b"ann"), Owner("ann")),
            (rooms.CreateRoom, message(Status.DONE, b"7"), rooms.NewRoom(7)),
            (rooms.LeaveRoom, message(Status.DONE), None),
            (accounts.Register, message(Status.DONE), None),
        ):
            self.assertEqual(kind.read_answer([answer]), expected)

    def test_rows(self):
        """Rows of a kind that only a newer server knows are left out."""
        rows = [message(Code.ROOM_UPDATE, content) for content in (b"new\x031", b"pages\x032")]
        self.assertEqual([row.count for row in rooms.WatchRooms.read_answer(rows)], [2])

    def test_wrong_answer(self):
        """An answer that is not the declared one is an error."""
        for kind, answer in (
            (rooms.HandOverRoom, message(Status.DONE)),
            (rooms.CreateRoom, message(Status.DONE, b"seven")),
            (accounts.LogIn, message(Status.DONE, b"ann")),
        ):
            self.assertRaises(MalformedDatagram, kind.read_answer, [answer])
