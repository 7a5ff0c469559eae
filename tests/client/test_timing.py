"""What the client does as time passes, against a scripted server in memory."""

from ipaddress import ip_address
from itertools import pairwise
from random import Random

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.client import Client, Disconnected, Refusal, Status, Unreachable
from linbound.net import backoff
from linbound.net.dialing import Link
from linbound.wire.channel import Channel
from linbound.wire.codes import Code
from linbound.wire.envelope import (
    RESET,
    ZERO_TOKEN,
    Message,
    decode_datagram,
    encode_payload,
    encode_unnumbered,
    join_fields,
)
from linbound.wire.lobby_events import Chat, Closed, ServerInfo

UNKNOWN_CODE = 199
TICK = 1 / 16


class MemoryLink(Link):
    carrier, encrypted = "memory", False

    def __init__(self, server, receiver):
        super().__init__(ip_address("127.0.0.1"), 1)
        self._server, self._receiver = server, receiver

    def send(self, datagram):
        self._server.clock.callLater(0, self._server.receive, datagram)

    def close(self):
        self.closed = True

    def deliver(self, datagram):
        if not self.closed:
            self._receiver.datagram_received(self, datagram, self._server.clock.seconds())
            self._receiver.flush()


class Server:
    """Grants every request, unless it is `deaf`. `heard` has each message and its time."""

    def __init__(self):
        self.clock = Clock()
        self.links, self.heard = [], []
        self.channel = None
        self.deaf = self.refusing = False
        self.refused_at = []
        self.versions = "1"
        self.login_status = Status.DONE

    async def dial(self, receiver):
        if self.refusing:
            self.refused_at.append(self.clock.seconds())
            raise Unreachable
        self.links.append(MemoryLink(self, receiver))
        return self.links[-1]

    def times_of(self, code):
        return [time for time, message in self.heard if message.code == code]

    def receive(self, datagram):
        now, link = self.clock.seconds(), self.links[-1]
        token, ack, bits, messages = decode_datagram(datagram)
        self.heard += [(now, Message(*message)) for message in messages]
        if self.deaf:
            return
        if token == ZERO_TOKEN:
            self.channel = Channel(len(self.heard).to_bytes(16))
            info = ServerInfo("scripted", 0, 255, 0, self.versions)
            link.deliver(encode_unnumbered(self.channel.token, info.encode()))
        elif self.channel is None:
            link.deliver(RESET)
        else:
            self.channel.take_ack(ack, bits, now)
            for message in messages:
                if message[0]:
                    self.channel.accept(message, now)
                elif message[2] == Code.PING:
                    link.deliver(self.channel.unnumbered(encode_payload(Code.PONG, b"")))
            while self.channel.inbox:
                self._answer(Message(*self.channel.inbox.pop(0)))

    def _answer(self, request):
        if request.code == Code.PING:
            self.send(Code.PONG, response_id=request.id)
        elif request.code != Code.PONG:
            self.send(self.login_status, "ann", "ticket", response_id=request.id)

    def send(self, code, *fields, response_id=0):
        self.channel.outbox.append(encode_payload(code, join_fields(fields), b"", b"", response_id))
        for datagram in self.channel.transmit(self.clock.seconds()):
            self.links[-1].deliver(datagram)

    def close(self, reason):
        self.links[-1].deliver(self.channel.unnumbered(Closed("ann", reason).encode()))


class TimingTestCase(SynchronousTestCase):
    def setUp(self):
        self.patch(backoff, "uniform", Random(1).uniform)
        self.server = Server()
        self.clock = self.server.clock
        self.client = Client(self.clock, self.server.dial)

    def tearDown(self):
        self.client.drop()
        self.clock.advance(0)
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.assertTrue(all(link.closed for link in self.server.links))

    def start(self, coroutine):
        started = Deferred.fromCoroutine(coroutine)
        self.clock.advance(0)
        return started

    def wait(self, seconds):
        self.clock.pump([TICK] * round(seconds / TICK))


class OpeningTests(TimingTestCase):
    def test_unreachable(self):
        """Hellos go out four times a second until the timeout."""
        self.server.deaf = True
        opening = self.start(self.client.open())
        self.wait(10 - TICK)
        self.assertNoResult(opening)
        self.assertEqual(self.server.times_of(Code.HELLO), [n / 4 for n in range(40)])
        self.wait(TICK)
        self.failureResultOf(opening, Unreachable)

    def test_late_answer(self):
        """The hellos stop at the first answer."""
        self.server.deaf = True
        opening = self.start(self.client.open())
        self.wait(0.5)
        self.server.deaf = False
        self.wait(5)
        self.successResultOf(opening)
        self.assertEqual(self.server.times_of(Code.HELLO), [0, 0.25, 0.5, 0.75])

    def test_dial_hangs(self):
        """The timeout also covers a carrier's own handshake."""
        opening = self.start(Client(self.clock, lambda receiver: Deferred()).open())
        self.wait(10)
        self.failureResultOf(opening, Unreachable)

    def test_cancel(self):
        """Cancelling stops the hellos and closes the link."""
        self.server.deaf = True
        opening = self.start(self.client.open())
        opening.cancel()
        self.failureResultOf(opening, CancelledError)
        self.assertEqual((self.clock.getDelayedCalls(), self.server.links[0].closed), ([], True))

    def test_other_version(self):
        """A server without our protocol version is refused."""
        self.server.versions = "2,11"
        failure = self.failureResultOf(self.start(self.client.open()), Refusal)
        self.assertEqual(failure.value.status, Status.UNSUPPORTED_VERSION)


class LoggedInTests(TimingTestCase):
    def setUp(self):
        super().setUp()
        self.successResultOf(self.start(self.client.open()))
        self.successResultOf(self.start(self.client.log_in_as_guest("ann")))
        self.server.heard.clear()

    def test_keepalive(self):
        """An idle client pings every 20 seconds, on the same link."""
        self.wait(65)
        self.assertEqual(self.server.times_of(Code.PING), [20, 40, 60])
        self.assertEqual(len(self.server.links), 1)

    def test_redial(self):
        """After 3 seconds without an ack the request goes on by a new link, without a hello."""
        self.server.deaf = True
        ping = self.start(self.client.ping())
        self.wait(3 - TICK)
        self.assertEqual(len(self.server.links), 1)
        self.server.deaf = False
        self.wait(TICK)
        self.assertEqual([link.closed for link in self.server.links], [True, False])
        self.assertEqual((self.successResultOf(ping), self.server.times_of(Code.HELLO)), (3, []))

    def test_redial_while_hearing(self):
        """Datagrams that ack nothing do not put off the redial."""
        self.server.deaf = True
        self.start(self.client.ping()).addErrback(lambda failure: failure.trap(Disconnected))
        for _ in range(6):
            self.server.send(Code.CHAT, "bob", "hi")
            self.wait(0.5)
        self.assertEqual(len(self.server.links), 2)

    def test_reset(self):
        """A reset is believed after three unanswered pings a second apart; a login follows."""
        self.server.channel = None
        self.server.links[0].deliver(RESET)
        self.wait(4 - TICK)
        self.assertEqual(self.server.times_of(Code.PING), [1, 2, 3])
        self.assertEqual(self.server.times_of(Code.HELLO), [])
        self.wait(TICK + backoff.FIRST_SECONDS)
        (login,) = [m for _, m in self.server.heard if m.code == Code.TICKET_LOGIN]
        self.assertEqual((login.fields, self.client.ended), (["ann", "ticket", "1"], None))

    def test_stray_reset(self):
        """One answered ping disproves a reset."""
        self.server.links[0].deliver(RESET)
        self.wait(10)
        self.assertEqual([(at, m.code) for at, m in self.server.heard], [(1, Code.PING)])

    def test_giving_up(self):
        """After a minute of silence and five of failed attempts to return, the client ends."""
        self.server.deaf = True
        waiting = self.start(self.client.next_event())
        self.wait(60 + 300 - 1)
        self.assertApproximates(self.server.times_of(Code.HELLO)[0], 60, backoff.FIRST_SECONDS)
        self.assertNoResult(waiting)
        self.wait(17)
        self.assertEqual(self.failureResultOf(waiting, Disconnected).value.reason, "silent")
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def assert_backs_off_and_returns(self, outage):
        self.server.refusing = True
        self.wait(outage)
        gaps = [later - earlier for earlier, later in pairwise(self.server.refused_at)]
        self.assertLess(gaps[0], 1)
        self.assertTrue(all(2.5 <= gap <= 5 + TICK for gap in gaps[5:]), gaps)
        self.assertGreater(len(set(gaps[5:])), 4)
        self.server.refusing = False
        ping = self.start(self.client.ping())
        self.wait(6)
        self.successResultOf(ping)

    def test_redial_backs_off(self):
        """A lost stream is dialled again at growing and uneven intervals."""
        self.server.links[0].close()
        self.assert_backs_off_and_returns(50)
        self.assertEqual(self.server.times_of(Code.HELLO), [])

    def test_login_backs_off(self):
        """So is a server that turns new connections away for minutes."""
        self.server.close("idle")
        self.assert_backs_off_and_returns(280)

    def test_replaced(self):
        """The client never logs in again after `replaced`."""
        self.assert_stays_closed("replaced")

    def test_kicked(self):
        """The client never logs in again after `kicked`."""
        self.assert_stays_closed("kicked")

    def assert_stays_closed(self, reason):
        self.server.close(reason)
        self.assertEqual((self.client.ended.reason, self.clock.getDelayedCalls()), (reason, []))

    def test_restart(self):
        """After a shutdown the client says that the server is restarting, until it is back."""
        self.server.close("shutdown")
        self.assertEqual(self.client.interruption, "The server is restarting.")
        self.assert_backs_off_and_returns(100)
        self.assertIsNone(self.client.interruption)

    def test_not_waiting_for_restart(self):
        """A program may choose to end with the server."""
        self.client.wait_for_restart = False
        self.assert_stays_closed("shutdown")

    def test_interruption(self):
        """A server that stops answering, as a killed one does, is told of until it answers."""
        self.server.refusing = True
        self.server.links[0].close()
        self.wait(2)
        self.assertIn("does not answer", self.client.interruption)
        self.server.refusing = False
        self.wait(5)
        self.assertIsNone(self.client.interruption)

    def test_request_while_returning(self):
        """A request made during an automatic login waits for it."""
        self.server.close("idle")
        self.server.deaf = True
        ping = self.start(self.client.ping())
        self.wait(2)
        self.assertNoResult(ping)
        self.server.deaf = False
        self.wait(1)
        self.successResultOf(ping)

    def test_ticket_refused(self):
        """A refused ticket is not tried again."""
        self.server.login_status = Status.FORBIDDEN
        self.server.close("idle")
        self.wait(30)
        self.assertEqual(len(self.server.times_of(Code.TICKET_LOGIN)), 1)
        self.assertEqual(self.client.ended.reason, "idle")

    def test_log_out_while_returning(self):
        """Logging out takes 3 seconds at most, and stops an automatic login."""
        self.server.deaf = True
        self.server.close("idle")
        leaving = self.start(self.client.log_out())
        self.wait(3)
        self.successResultOf(leaving)
        self.assertEqual((self.client.ticket, self.clock.getDelayedCalls()), ("ticket", []))

    def test_newer_server(self):
        """Unknown codes are acked and ignored, as are extra fields and unreadable messages."""
        self.server.links[0].deliver(b"LB and no more")
        self.server.send(UNKNOWN_CODE, "news")
        self.server.send(Code.WIND, "strong")
        self.server.send(Code.CHAT, "bob", "hi", "extra")
        self.wait(TICK)
        self.assertEqual(self.server.channel.outbox, [])
        self.assertEqual(self.successResultOf(self.client.next_event()), Chat("", "bob", "hi"))

    def test_server_pings(self):
        """A ping is answered with its content, and with an ID only if it had one."""
        self.server.links[0].deliver(
            self.server.channel.unnumbered(encode_payload(Code.PING, b"a"))
        )
        self.server.send(Code.PING, "b")
        self.wait(TICK)
        pongs = [(m.code, bool(m.id), m.content) for _, m in self.server.heard]
        self.assertEqual(pongs, [(Code.PONG, False, b"a"), (Code.PONG, True, b"b")])
