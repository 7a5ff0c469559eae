"""The rendezvous and its bytes, with peers in memory and a simulated clock."""

import contextlib
from ipaddress import ip_address

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.service import ServiceContext
from linbound.winter.bridge.codec import BridgeKind, BridgeMessage, Malformed, PublicAddress, decode
from linbound.winter.bridge.rendezvous import Rendezvous
from linbound.winter.settings import RendezvousSettings
from tests.support.properties import seeded
from tests.winter.support import MemoryPeer, new_drops

NAME, TOKEN = b"0123456789abcdef", b"T" * 16
THERE = b"\0\0\0\0\0\0\0\0\0\0\xff\xff\xc0\x00\x02\x01\x19\x94"
BODIES = {
    BridgeKind.HOST: (b"\x01", TOKEN),
    BridgeKind.JOIN: (b"\x02", TOKEN),
    BridgeKind.WRONG_VERSION: (b"\x03", b""),
    BridgeKind.CHALLENGE: (b"\x04", TOKEN),
    BridgeKind.HOSTING: (b"\x05", b""),
    BridgeKind.INTRODUCTION: (b"\x06", THERE),
    BridgeKind.NO_HOST: (b"\x07", b""),
    BridgeKind.FULL: (b"\x08", b""),
    BridgeKind.RELAY: (b"\x09", THERE + b"cargo"),
    BridgeKind.RELAYED: (b"\x0a", THERE + b"cargo"),
    BridgeKind.PUNCH: (b"\x0b", b""),
}


def at(peer):
    return PublicAddress(peer.address, peer.port).pack()


class CodecTests(SynchronousTestCase):
    def test_literal_bytes(self):
        """Every kind of message has its bytes."""
        for kind in BridgeKind:
            number, body = BODIES[kind]
            datagram, message = b"meet\x01" + number + NAME + body, BridgeMessage(kind, NAME, body)
            self.assertEqual((decode(datagram), message.encode()), (message, datagram))

    def test_endpoints(self):
        """Addresses of both families come back as they went."""
        self.assertEqual(PublicAddress(ip_address("192.0.2.1"), 6548).pack(), THERE)
        for host in "192.0.2.1", "2001:db8::1":
            endpoint = PublicAddress(ip_address(host), 9)
            message = BridgeMessage(BridgeKind.RELAY, NAME, endpoint.pack() + b"cargo")
            self.assertEqual((message.endpoint, message.cargo), (endpoint, b"cargo"))

    @seeded(500)
    @given(st.integers(0, 2), st.integers(0, 12), st.binary(min_size=10, max_size=40))
    def test_any_bytes(self, version, kind, rest):
        """Bytes raise only Malformed, or are exactly the message they decode to."""
        datagram = b"meet" + bytes([version, kind]) + rest
        with contextlib.suppress(Malformed):
            self.assertEqual(decode(datagram).encode(), datagram)


class RendezvousTests(SynchronousTestCase):
    def setUp(self):
        self.start()

    def start(self, **settings):
        self.clock = Clock()
        self.drops = new_drops(self.clock)
        self.rendezvous = Rendezvous(
            RendezvousSettings(**settings), ServiceContext(self.clock, self.drops)
        )
        self.host, self.guest, self.other = (MemoryPeer(f"192.0.2.{n}") for n in (1, 2, 3))

    def send(self, peer, kind, body=b"", name=NAME, version=1):
        datagram = BridgeMessage(kind, name, body, version).encode()
        self.rendezvous.datagram_received(peer, datagram, self.clock.seconds())
        return peer.take(decode)

    def register(self, peer, role, name=NAME):
        peer.sent.clear()
        (challenge,) = self.send(peer, role, TOKEN, name)
        (answer,) = self.send(peer, role, challenge.body, name)
        return answer

    def meet(self):
        self.assertEqual(self.register(self.host, BridgeKind.HOST).kind, BridgeKind.HOSTING)
        return self.register(self.guest, BridgeKind.JOIN), *self.host.take(decode)

    def test_introduction(self):
        """Each end learns the other's address."""
        wanted = (
            BridgeMessage(BridgeKind.INTRODUCTION, NAME, at(end)) for end in (self.host, self.guest)
        )
        self.assertEqual(self.meet(), tuple(wanted))

    def test_no_host(self):
        """A guest with no host is told so, and is not stored."""
        self.assertEqual(self.register(self.guest, BridgeKind.JOIN).kind, BridgeKind.NO_HOST)
        self.assertEqual(len(self.rendezvous), 0)

    def test_unproven(self):
        """With no token, another's or an old one, an address gets only a challenge as long."""
        self.register(self.host, BridgeKind.HOST)
        (old,) = self.send(self.guest, BridgeKind.JOIN, TOKEN)
        self.clock.advance(31)
        (stolen,) = self.send(self.other, BridgeKind.JOIN, TOKEN)
        for role in BridgeKind.HOST, BridgeKind.JOIN:
            for token in TOKEN, old.body, stolen.body:
                (answer,) = self.send(self.guest, role, token)
                self.assertEqual(
                    (answer.kind, len(answer.body)), (BridgeKind.CHALLENGE, len(token))
                )
        self.assertEqual((len(self.rendezvous), self.host.sent), (1, []))

    def test_other_version(self):
        """Another version is told so in a bare header."""
        self.assertEqual(
            self.send(self.host, BridgeKind.HOST, version=2),
            [BridgeMessage(BridgeKind.WRONG_VERSION, NAME)],
        )

    def test_answers_are_not_answered(self):
        """Nothing that a rendezvous sends draws an answer from a rendezvous."""
        self.meet()
        for kind in set(BridgeKind) - {BridgeKind.HOST, BridgeKind.JOIN, BridgeKind.RELAY}:
            for version in 1, 2:
                self.assertEqual(self.send(self.guest, kind, BODIES[kind][1], version=version), [])
        self.assertEqual((self.drops.totals, self.host.sent), ({"unexpected": 16}, []))

    def test_relay(self):
        """Cargo goes either way, marked with its sender."""
        self.meet()
        for source, target in (self.host, self.guest), (self.guest, self.host):
            self.send(source, BridgeKind.RELAY, at(target) + b"cargo")
            self.assertEqual(
                target.take(decode),
                [BridgeMessage(BridgeKind.RELAYED, NAME, at(source) + b"cargo")],
            )

    def test_relay_is_not_open(self):
        """Only a host and one of its guests are relayed between."""
        self.meet()
        host, guest, other = self.host, self.guest, self.other
        for source, target in (other, host), (host, other), (host, host), (guest, guest):
            self.assertEqual(self.send(source, BridgeKind.RELAY, at(target) + b"cargo"), [])
        self.send(guest, BridgeKind.RELAY, at(host) + b"cargo", name=bytes(16))
        self.send(guest, BridgeKind.RELAY, at(host) + bytes(3000))
        self.assertEqual(host.sent + other.sent, [])
        self.assertEqual(self.drops.totals, {"unproven_path": 5, "malformed": 1})

    def test_relay_rate(self):
        """The relay passes a burst of five seconds' worth, and then its rate."""
        self.start(relay_kib_per_second=2)
        self.meet()
        for wanted in 10, 2:
            for _ in range(20):
                self.send(self.guest, BridgeKind.RELAY, at(self.host) + bytes(1024 - 40))
            self.assertEqual(len(self.host.take(decode)), wanted)
            self.clock.advance(1)

    def test_expiry(self):
        """An address that stops registering is forgotten, and a host takes its guests along."""
        self.meet()
        self.clock.advance(30)
        self.register(self.host, BridgeKind.HOST)
        self.clock.advance(17)
        self.assertEqual(len(self.rendezvous), 1)
        self.register(self.guest, BridgeKind.JOIN)
        self.clock.advance(30)
        self.assertEqual((len(self.rendezvous), self.clock.getDelayedCalls()), (0, []))

    def test_host_moves(self):
        """A host's new address replaces its old one."""
        self.meet()
        self.register(self.other, BridgeKind.HOST)
        self.assertEqual(self.register(self.guest, BridgeKind.JOIN).body, at(self.other))

    def test_caps(self):
        """Meetings are capped for an address and overall, and guests for a meeting."""
        self.start(max_meetings=20)
        for peer, room in (self.host, 16), (self.other, 4):
            names = (b"%8d%8d" % (room, n) for n in range(20))
            kinds = [self.register(peer, BridgeKind.HOST, name).kind for name in names]
            self.assertEqual(kinds, [BridgeKind.HOSTING] * room + [BridgeKind.FULL] * (20 - room))
        self.clock.advance(47)
        self.register(self.host, BridgeKind.HOST)
        kinds = [self.register(MemoryPeer(port=n + 1), BridgeKind.JOIN).kind for n in range(9)]
        self.assertEqual(kinds, [BridgeKind.INTRODUCTION] * 8 + [BridgeKind.FULL])

    def test_registration_rate(self):
        """A guest cannot make the rendezvous flood its host."""
        self.register(self.host, BridgeKind.HOST)
        (challenge,) = self.send(self.guest, BridgeKind.JOIN, TOKEN)
        for _ in range(500):
            self.send(self.guest, BridgeKind.JOIN, challenge.body)
        self.assertEqual(len(self.host.sent), 100)
