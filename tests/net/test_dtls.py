"""The DTLS carrier, between real OpenSSL peers, on a network and a clock that the test drives."""

import contextlib
import subprocess
import sys
from pathlib import Path
from random import Random
from types import SimpleNamespace

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from linbound.net.addresses import parse_address
from linbound.net.contexts import dtls_context
from linbound.net.drops import DropReason, Drops
from linbound.net.dtls import records
from linbound.net.dtls.association import Association, AssociationEnded, new_connection
from linbound.net.dtls.client import DTLSLink
from linbound.net.dtls.cookies import expect_cookies
from linbound.net.dtls.server import DTLSServer
from linbound.net.limiter import ConnectionLimiter
from linbound.net.peer import Peer
from tests.net.support import Echo, pass_time, presenting
from tests.support.certificates import issue, long_chain

IDLE_SECONDS = 100
PROJECT = Path(__file__).resolve().parents[2]


class Network:
    def __init__(self, pair=None, most=100):
        self.clock, self.echo = Clock(), Echo()
        self.drops = Drops(self.clock)
        self.limiter = ConnectionLimiter(self.clock, self.drops, most, most)
        context = presenting(pair or issue(), dtls_context())
        expect_cookies(context)
        self.server = DTLSServer(
            self.clock, lambda: context, self.echo, self.limiter, self.drops, IDLE_SECONDS
        )


class Client(Peer):
    """Both the client and the server's path to it. Datagrams wait in `up` and `down`."""

    carrier, encrypted = "udp", False

    def __init__(self, network, port=1000, protocols=()):
        super().__init__(parse_address("127.0.0.1"), port)
        self.network = network
        self.restart(protocols)

    def restart(self, protocols=()):
        self.up, self.down, self.heard = [], [], []
        connection = new_connection(dtls_context())
        connection.set_connect_state()
        if protocols:
            connection.set_alpn_protos(protocols)
        self.association = Association(connection, self.up.append)
        self.association.start()

    def send(self, datagram):
        self.down.append(datagram)

    def inject(self, datagram):
        self.network.server.datagram_received(self, datagram, self.network.clock.seconds())

    def go_up(self):
        while self.up:
            self.inject(self.up.pop(0))

    def go_down(self):
        while self.down:
            self.heard += self.association.receive(self.down.pop(0))

    def settle(self):
        while self.up or self.down:
            self.go_up()
            self.go_down()
        return self

    def fetch_cookie(self):
        self.go_up()
        self.go_down()
        return self

    def ask(self, payload):
        self.heard = []
        self.association.send(payload)
        return self.settle().heard


def record(content_type, epoch, number, body, version=b"\xfe\xfd"):
    header = bytes([content_type]) + version + epoch.to_bytes(2) + number.to_bytes(6)
    return header + len(body).to_bytes(2) + body


def junk(random, genuine):
    """Something that the port would take for DTLS: made up, damaged, cut short or replayed."""
    if random.random() < 0.5:
        datagram = b"".join(
            record(
                random.randint(20, 25),
                random.choice([0, 1, 1, 1, 2, 65535]),
                random.choice([0, 1, random.getrandbits(48)]),
                random.randbytes(random.choice([0, 1, 2, 7, 8, 15, 16, 23, 24, 25, 100, 1300])),
                random.choice([b"\xfe\xfd", b"\xfe\xfd", b"\xfe\xff", b"\xfe\xfc"]),
            )
            for _ in range(random.choice([1, 1, 3]))
        )
    else:
        datagram = bytearray(random.choice(genuine))
        for _ in range(random.randrange(3)):
            datagram[random.randrange(2, len(datagram))] = random.randrange(256)
    return bytes(datagram[: random.choice([None, None, None, random.randint(2, len(datagram))])])


def times_of_sending(clock, datagrams, seconds):
    """Let time pass, and return the times at which anything was added to a list."""
    times = []
    datagrams.clear()
    for _ in range(seconds * 32):
        clock.advance(1 / 32)
        if datagrams:
            times.append(clock.seconds())
            datagrams.clear()
    return times


def flood_growth():
    """Print how many bytes this process grows by during 100,000 hellos, and how many it answers."""

    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

    client, random, answered = Client(Network()), Random(1), 0
    [hello] = client.up
    for count in range(-1000, 100_000):
        if count == 0:
            before, answered = resident(), 0
        client.port, client.down = count % 65535 + 1, []
        client.inject(hello[:27] + random.randbytes(32) + hello[59:])
        answered += len(client.down)
    print(resident() - before, answered, len(client.network.limiter))


class CookieTests(SynchronousTestCase):
    def setUp(self):
        self.network = Network()

    def test_no_state_and_no_amplification(self):
        """A first hello stores nothing, and its answer is shorter than it is."""
        client = Client(self.network)
        [hello] = client.up
        client.go_up()
        [answer] = client.down
        self.assertLess(len(answer), len(hello))
        self.assertEqual((len(self.network.limiter), self.network.clock.getDelayedCalls()), (0, []))

    def test_flood(self):
        """100,000 hellos that never return their cookie are all answered, in flat memory."""
        if sys.platform != "linux":
            raise SkipTest("reads /proc")
        program = f"from {__name__} import flood_growth; flood_growth()"
        output = subprocess.check_output([sys.executable, "-c", program], cwd=PROJECT)
        growth, answered, associations = map(int, output.split())
        self.assertEqual((answered, associations), (100_000, 0))
        self.assertLess(growth, 512 << 10)

    def test_expiry(self):
        """A cookie is good after 30 seconds, and not after 60."""
        early, late = (Client(self.network, port).fetch_cookie() for port in (1, 2))
        self.network.clock.advance(30)
        early.go_up()
        self.assertEqual(len(self.network.limiter), 1)
        early.settle()
        self.network.clock.advance(30)
        before = len(self.network.limiter)
        late.go_up()
        self.assertEqual(len(self.network.limiter), before)

    def test_other_address(self):
        """A cookie is no good from another port or address."""
        [hello] = Client(self.network).fetch_cookie().up
        Client(self.network, port=1001).inject(hello)
        thief = Client(self.network)
        thief.address = parse_address("127.0.0.2")
        thief.inject(hello)
        self.assertEqual(len(self.network.limiter), 0)


class HandshakeTests(SynchronousTestCase):
    def test_fragmented_hello(self):
        """A hello that fills two datagrams is accepted."""
        client = Client(Network(), protocols=[bytes([n]) * 200 for n in range(65, 73)])
        self.assertEqual(len(client.up), 2)
        self.assertEqual(client.settle().ask(b"hi"), [b"hi"])

    def test_long_chain(self):
        """A chain larger than a datagram goes within the MTU, and may arrive backwards."""
        _, pair = long_chain()
        client = Client(Network(pair)).fetch_cookie()
        client.go_up()
        self.assertGreater(len(client.down), 3)
        self.assertLessEqual(max(map(len, client.down)), records.MTU)
        client.down.reverse()
        self.assertEqual(client.settle().ask(b"hi"), [b"hi"])
        chain = client.association.connection.get_peer_cert_chain(as_cryptography=True)
        self.assertEqual(chain, pair.chain)

    def test_lost_flights(self):
        """Whichever of the six flights is lost, the client's one repeat mends it."""
        for lost in range(6):
            client = Client(Network())
            for step in range(lost):
                client.go_down() if step % 2 else client.go_up()
            (client.down if lost % 2 else client.up).clear()
            self.assertFalse(client.settle().association.established)
            client.association.retransmit()
            self.assertEqual(client.settle().ask(b"hi"), [b"hi"], lost)

    def test_server_repeats(self):
        """The server repeats an unanswered flight unasked."""
        client = Client(Network()).fetch_cookie()
        client.go_up()
        client.down.clear()
        pass_time(client.network.clock, 2)
        self.assertEqual(client.settle().ask(b"hi"), [b"hi"])

    def test_server_timer_doubles(self):
        """The server repeats after 1, 2 and 4 seconds, as RFC 6347 section 4.2.4.1 says."""
        client = Client(Network()).fetch_cookie()
        client.go_up()
        times = times_of_sending(client.network.clock, client.down, 12)
        self.assertEqual([round(time) for time in times], [1, 3, 7])

    def test_client_timer_doubles(self):
        """The client's wait doubles too, begins anew with its next flight, and ends with it."""
        server = Client(Network())
        clock, sent = Clock(), []
        path = SimpleNamespace(address=server.address, port=1, send=sent.append)
        link = DTLSLink(clock, new_connection(dtls_context()), lambda receiver: path)
        shaking = Deferred.fromCoroutine(link.shake_hands())

        def answer(datagram):
            server.inject(datagram)
            while server.down:
                link.datagram_received(path, server.down.pop(0), clock.seconds())

        [hello] = sent
        self.assertEqual(times_of_sending(clock, sent, 4), [0.25, 0.75, 1.75, 3.75])
        answer(hello)
        [hello_with_cookie] = sent
        self.assertEqual(times_of_sending(clock, sent, 1), [4.25, 4.75])
        answer(hello_with_cookie)
        while sent:
            answer(sent.pop(0))
        self.successResultOf(shaking)
        self.assertEqual(clock.getDelayedCalls(), [])

    def test_heavy_loss(self):
        """Handshakes with a long chain finish though a fifth of all datagrams are lost."""
        random, network = Random(1), Network(long_chain()[1])
        for port in range(1, 31):
            client = Client(network, port)
            for _ in range(24):
                for queue, deliver in (client.up, client.go_up), (client.down, client.go_down):
                    queue[:] = [each for each in queue if random.random() > 0.2]
                    deliver()
                if client.association.established:
                    break
                if not client.up:
                    client.association.retransmit()
            self.assertEqual(client.ask(b"hi"), [b"hi"])

    def test_deadline(self):
        """A handshake that stalls is forgotten after 10 seconds, timers and all."""
        network = Network()
        Client(network).fetch_cookie().go_up()
        pass_time(network.clock, 9)
        self.assertEqual(len(network.limiter), 1)
        pass_time(network.clock, 2)
        self.assertEqual((len(network.limiter), network.clock.getDelayedCalls()), (0, []))
        self.assertEqual(network.drops.totals, {DropReason.HANDSHAKE_FAILED: 1})

    def test_endless_handshake(self):
        """A client that piles up early records loses its handshake."""
        client = Client(Network()).fetch_cookie()
        client.go_up()
        client.inject(b"".join(record(22, 1, number, bytes(30)) for number in range(65)))
        self.assertEqual(len(client.network.limiter), 0)

    def test_huge_message(self):
        """A fragment that would have OpenSSL set 100 kB aside is dropped, wherever it hides."""
        client = Client(Network()).fetch_cookie()
        client.go_up()
        small, huge = (
            b"\x10" + length.to_bytes(3) + b"\0\5" + bytes(3) + b"\0\0\1x"
            for length in (9, 100_000)
        )
        client.inject(record(22, 0, 9, small + huge))
        self.assertEqual(client.network.drops.totals, {DropReason.BAD_RECORD: 1})
        self.assertEqual(client.settle().ask(b"hi"), [b"hi"])

    def test_junk(self):
        """Junk may spoil a handshake, but raises nothing, and the next handshake works."""
        random, network = Random(2), Network()
        for _ in range(60):
            client = Client(network, random.randint(1, 65535)).fetch_cookie()
            genuine = list(client.up)
            client.go_up()
            for _ in range(10):
                client.inject(junk(random, genuine))
            with contextlib.suppress(AssociationEnded):
                client.settle()
            client.restart()
            self.assertEqual(client.settle().ask(b"hi"), [b"hi"])
            network.clock.advance(1)

    def test_full(self):
        """Past the cap a handshake is ignored, and its repeat succeeds once there is room."""
        network = Network(most=1)
        first, second = Client(network, 1).settle(), Client(network, 2).settle()
        self.assertEqual(network.drops.totals, {DropReason.TOO_MANY_CONNECTIONS: 1})
        first.association.close()
        first.go_up()
        second.association.retransmit()
        self.assertEqual(second.settle().ask(b"hi"), [b"hi"])


class AssociationTests(SynchronousTestCase):
    def setUp(self):
        self.network = Network()
        self.client, self.genuine = Client(self.network), []
        while self.client.up:
            self.genuine += self.client.up
            self.client.fetch_cookie()
        self.client.ask(b"first")
        [self.peer] = self.network.echo.peers

    def test_sizes(self):
        """Datagrams keep their bounds; one that is empty or fits no record is lost."""
        for size in 1, 1200, 2048, 4000:
            self.assertEqual(self.client.ask(bytes(size)), [bytes(size)])
        self.peer.send(b"")
        self.peer.send(bytes(20000))
        self.assertEqual(self.client.down, [])

    def test_records_sharing_a_datagram(self):
        """Each record of a datagram is delivered."""
        for payload in b"a", b"b":
            self.client.association.send(payload)
        self.client.up[:] = [b"".join(self.client.up)]
        self.assertEqual(self.client.settle().heard, [b"first", b"a", b"b"])

    def test_junk_to_server(self):
        """Junk from the client's own address is never delivered, and the association goes on."""
        random = Random(1)
        for count in range(2000):
            for _ in range(5):
                self.client.inject(junk(random, self.genuine))
            self.client.down.clear()
            self.client.association.send(b"%d" % count)
            self.genuine[3:] = self.client.up
            self.client.settle()
        self.assertEqual(self.network.echo.heard[1:], [b"%d" % n for n in range(2000)])
        self.assertEqual(set(self.network.echo.peers), {self.peer})

    def test_junk_to_client(self):
        """Junk from the server's address does not end the client's association."""
        random = Random(3)
        for _ in range(1000):
            self.client.down += [junk(random, self.genuine) for _ in range(5)]
            self.assertEqual(self.client.ask(b"hi"), [b"hi"])

    def test_restart(self):
        """A client that restarts on its port replaces the association, once it has finished."""
        self.client.restart()
        self.client.fetch_cookie().fetch_cookie()
        self.assertFalse(self.peer.closed)
        self.assertEqual(self.client.settle().ask(b"hi"), [b"hi"])
        self.assertTrue(self.peer.closed)
        self.assertEqual((len(self.network.limiter), self.network.drops.totals), (1, {}))

    def test_client_closes(self):
        """close_notify frees the association at once."""
        self.client.association.close()
        self.client.go_up()
        self.assertEqual((self.peer.closed, len(self.network.limiter)), (True, 0))

    def test_server_stops(self):
        """A server that stops sends close_notify, and leaves no timer."""
        self.network.server.stop()
        self.assertEqual(
            str(self.assertRaises(AssociationEnded, self.client.go_down)), "closed by the peer"
        )
        self.assertEqual(self.network.clock.getDelayedCalls(), [])

    def test_idle(self):
        """Data puts off idle expiry; junk does not."""
        pass_time(self.network.clock, IDLE_SECONDS - 1)
        self.assertEqual(self.client.ask(b"hi"), [b"hi"])
        pass_time(self.network.clock, IDLE_SECONDS - 1)
        self.client.inject(record(23, 1, 99, bytes(50)))
        self.assertFalse(self.peer.closed)
        pass_time(self.network.clock, 2)
        self.assertRaises(AssociationEnded, self.client.go_down)

    def test_stranger(self):
        """A record from a port with no association gets no answer."""
        stranger = Client(self.network, port=2)
        stranger.inject(record(23, 1, 1, bytes(50)))
        self.assertEqual(
            (stranger.down, self.network.drops.totals), ([], {DropReason.NO_ASSOCIATION: 1})
        )
