"""The examples of docs/protocol.md work."""

from twisted.trial.unittest import TestCase

from linbound.wire.codes import PROTOCOL_VERSION
from linbound.wire.envelope import Message, decode_datagram
from linbound.wire.requests.accounts import LogInAsGuest
from tests.docs.pages import DOCS, example
from tests.support.daemons import Process, connect_client, require_tool, start_daemon


class ExampleTests(TestCase):
    def run_client(self, daemon):
        _, *arguments = example("protocol.md", "sh").split()
        address = "127.0.0.1", daemon.linbound.listeners.port
        return Process(self, [require_tool("node"), *arguments, *address], cwd=DOCS.parent)

    def test_datagram(self):
        """The bytes that are shown are a guest's login."""
        [raw] = decode_datagram(bytes.fromhex(example("protocol.md", "hex")))[3]
        message = Message._make(raw)
        self.assertEqual((message.id, message.code), (1, LogInAsGuest.code))
        self.assertEqual(LogInAsGuest.read(message.content), LogInAsGuest("ann", PROTOCOL_VERSION))

    async def test_client(self):
        """The JavaScript client logs in and plays a match, which goes into its history."""
        daemon = start_daemon(self)
        client = self.run_client(daemon)
        self.assertEqual(await client.wait(), 0, client.output)
        onlooker = await connect_client(self, daemon.linbound.listeners.port, guest="bob")
        [match] = await onlooker.history("ann")
        self.assertFalse(match.deserted)
        self.assertIn(f"ann {'won' if match.won else 'lost'}.", client.output)

    async def test_refused(self):
        """It shows the server's sentence, and stops."""
        daemon = start_daemon(self)
        await connect_client(self, daemon.linbound.listeners.port, guest="ann")
        client = self.run_client(daemon)
        self.assertEqual(await client.wait(), 1)
        self.assertIn("is taken", client.output)
