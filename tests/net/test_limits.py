"""Rate limits, address sets and drop counters."""

from twisted.internet.task import Clock
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SynchronousTestCase

from linbound.net.addresses import LAN, AddressSet, origin_of, parse_address
from linbound.net.drops import DropReason, Drops
from linbound.net.limits import Occupancy, TokenBucket, TokenBuckets
from linbound.net.peer import Peer


class SilentPeer(Peer):
    carrier, encrypted = "udp", False

    def send(self, datagram):
        raise NotImplementedError


class LimitTests(SynchronousTestCase):
    def test_allowance(self):
        """A burst passes whole, and after it the rate."""
        allowance, start = TokenBucket(rate=50, burst=250), 1.8e9
        self.assertEqual(sum(allowance.take(start) for _ in range(300)), 250)
        self.assertEqual(sum(allowance.take(start + 1.001) for _ in range(300)), 50)
        self.assertEqual(sum(allowance.take(start + 3600) for _ in range(300)), 250)

    def test_allowances_are_bounded(self):
        """New keys push out the longest unused, so memory is bounded."""
        allowances = TokenBuckets(rate=1, burst=1, capacity=2)
        for key in "a", "b", "a", "c":
            allowances[key].take(0)
        self.assertEqual([allowances.available(key, 0) for key in "abc"], [False, True, False])

    def test_occupancy(self):
        """A key at its limit gets a place again once it gives one up."""
        places = Occupancy(2)
        self.assertEqual([places.enter(key) for key in "aaab"], [True, True, False, True])
        places.leave("a")
        self.assertTrue(places.enter("a"))


class AddressTests(SynchronousTestCase):
    def test_lan(self):
        """The LAN is loopback, private and link-local addresses, and nothing else."""
        inside = "127.0.0.2 ::1 10.1.2.3 172.31.0.1 192.168.0.9 169.254.1.1 fd00::5 fe80::1%eth0"
        outside = "203.0.113.9 172.32.0.1 100.64.0.1 2001:db8::1 2002::1 ::ffff:203.0.113.9"
        self.assertTrue(all(parse_address(host) in LAN for host in inside.split()))
        self.assertFalse(any(parse_address(host) in LAN for host in outside.split()))

    def test_mapped_addresses(self):
        """An IPv4-mapped address shares the policy and the limits of the IPv4 one."""
        mapped, plain = parse_address("::ffff:10.0.0.1"), parse_address("10.0.0.1")
        self.assertEqual((mapped, origin_of(mapped)), (plain, origin_of(plain)))
        self.assertIn(plain, AddressSet.parse("::ffff:10.0.0.0/120"))

    def test_ipv6_counts_by_64(self):
        """One IPv6 /64 is one origin."""
        hosts = "2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"
        first, same, other = (origin_of(parse_address(host)) for host in hosts)
        self.assertEqual((first == same, first == other), (True, False))

    def test_without_anywhere(self):
        """Where addresses are unproven, `anywhere` means the LAN, and blocks stand."""
        narrowed = AddressSet.parse("Anywhere, 198.51.100.0/24").without_anywhere()
        hosts = "10.0.0.1", "198.51.100.7", "203.0.113.9"
        self.assertEqual([parse_address(host) in narrowed for host in hosts], [True, True, False])


class DropTests(SynchronousTestCase):
    def flood(self, traced):
        drops = Drops(Clock(), AddressSet.parse(traced))
        with capturedLogs() as events:
            for _ in range(1000):
                drops.count(DropReason.MALFORMED, SilentPeer(parse_address("10.0.0.1"), 9), "why")
            drops.report()
            drops.report()
        return list(map(formatEvent, events))

    def test_flood_is_one_line(self):
        """A flood is counted by reason and makes one line."""
        self.assertEqual(self.flood("none"), ["Dropped: malformed 1000"])

    def test_traced(self):
        """A traced peer's drops are logged with their reasons, up to a limit."""
        lines = self.flood("10.0.0.1")
        self.assertEqual(lines[0], "udp 10.0.0.1:9: dropped, malformed: why")
        self.assertLess(len(lines), 300)
