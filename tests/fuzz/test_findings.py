"""Inputs on which a fuzzer found a fault."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.net.pins import remember
from linbound.ops.cluster import messages
from linbound.wire.codes import Code
from linbound.wire.envelope import encode_payload, in_response_to
from tests.support.daemons import scratch_folder


class FindingTests(SynchronousTestCase):
    def test_pin_after_part_of_a_byte_order_mark(self):
        """A text stream reads such a file as empty, which would hide the line added to it."""
        path = scratch_folder(self) / "known_servers"
        for start in b"\xef", b"\xef\xbb":
            path.write_bytes(start)
            self.assertEqual(remember(path, "example.org:1", "abcd"), set())
            self.assertEqual(remember(path, "example.org:1", "ef01"), {"abcd"})

    def test_letter_with_a_damaged_message(self):
        """What would confuse a client is not passed on to it from another world."""
        line = encode_payload(Code.CHAT, b"hi")
        for payload in in_response_to(7, line), line[:-1], line + bytes(4) + line:
            letter = messages.write(messages.Told(payload, 1))
            self.assertRaises(ValueError, messages.read, f"2 {letter}".encode())
