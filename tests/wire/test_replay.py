"""The layout of a replay."""

import zlib

from twisted.trial.unittest import SynchronousTestCase

from linbound.wire.envelope import MalformedDatagram, encode_payload
from linbound.wire.match_events import Crater, Died
from linbound.wire.replay import MatchLog, Moment, unpack


class LayoutTests(SynchronousTestCase):
    def test_round_trip(self):
        """A log of many batches is one deflate stream, and packing it does not end it."""
        log, moments = MatchLog(), [Moment(n, Crater(n, n % 7, 30, 0)) for n in range(3000)]
        for time_ms, event in moments:
            log.append(time_ms, event.encode())
        last = Moment(5000, Died("ann"))
        self.assertEqual(unpack(log.pack(last)), [*moments, last])
        self.assertEqual(unpack(log.pack()), moments)

    def test_bytes(self):
        """An entry is its length and a message whose ID is the time. Unknown codes are skipped."""
        log = MatchLog()
        log.append(258, encode_payload(250, b"x"))
        self.assertEqual(
            zlib.decompress(log.pack(), -15).hex(" ", -2), "000e 0000 0102 0000 0000 fa00 0000 0178"
        )
        self.assertEqual(unpack(log.pack()), [])

    def test_damage(self):
        """Junk, a cut, a broken entry and a stream that inflates without bound are each refused."""
        whole = MatchLog().pack(Moment(0, Died("ann")))
        inflated = b"\0\x05abc", bytes(40_000_000)
        for packed in b"\xff" * 9, whole[:-3], *(zlib.compress(x, 1, -15) for x in inflated):
            self.assertRaises(MalformedDatagram, unpack, packed)
