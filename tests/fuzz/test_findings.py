"""Inputs on which a fuzzer found a fault."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.net.pins import remember
from tests.support.daemons import scratch_folder


class FindingTests(SynchronousTestCase):
    def test_pin_after_part_of_a_byte_order_mark(self):
        """A text stream reads such a file as empty, which would hide the line added to it."""
        path = scratch_folder(self) / "known_servers"
        for start in b"\xef", b"\xef\xbb":
            path.write_bytes(start)
            self.assertEqual(remember(path, "example.org:1", "abcd"), set())
            self.assertEqual(remember(path, "example.org:1", "ef01"), {"abcd"})
