"""The real commands, with their default addresses, behind real NATs."""

import signal

from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.trial.unittest import TestCase

from tests.support.daemons import TWISTD, launch_daemon, scratch_folder
from tests.support.namespaces import Internet, Namespace
from tests.support.terminals import LINBOUND
from tests.winter.test_terminal import Player

NAT_TIMEOUT = 2
KEEPALIVE = "--keepalive=0.7"


class NATTests(TestCase):
    timeout = 90

    async def bridge_two_homes(self, random_ports):
        internet = Internet(self)
        self.north, self.south = (internet.add_home(random_ports, NAT_TIMEOUT) for _ in range(2))
        self.daemon = launch_daemon(
            self,
            scratch_folder(self),
            f"daemon.interface={internet.ADDRESS}",
            "rendezvous.enabled=yes",
            command=[*internet.core.prefix, *TWISTD],
        )
        await self.daemon.expect("rendezvous listens on UDP 203.0.113.1:6548")
        command = *LINBOUND, "winter", "bridge"
        self.host = self.north.computer.spawn(
            *command, "host", "--rendezvous", internet.ADDRESS, KEEPALIVE
        )
        self.invitation = (await self.host.expect(r"(winter-\S+)\n"))[1]
        self.guest = self.south.computer.spawn(*command, "join", KEEPALIVE)
        self.guest.transport.write(f"{self.invitation}\n".encode())
        self.guest.transport.closeStdin()
        return (await self.guest.expect(r"Joined 198\.18\.1\.2 (.*)\."))[1]

    async def play_after_a_quiet_spell(self):
        """Nothing is played until the NATs would have forgotten an idle link."""
        await deferLater(reactor, NAT_TIMEOUT + 1)
        folder = scratch_folder(self)
        (folder / "winter.ini").write_text("[daemon]\nstate_dir = .\n[winter]\nstep_ms = 60000")
        self.north.computer.spawn(*LINBOUND, "--config", folder, "winter", "server", "north")
        ann = Player(self, "Ann", prefix=self.south.computer.prefix)
        await ann.kill_the_zombie()
        ann.type("  ")
        # A loop or a second copy would add to the score.
        await ann.see(r"\nAnn +1 +3 ")
        ann.type("q")
        await ann.expect(r"north: 1 hit, 3 missed")
        self.assertEqual(await self.guest.stop(signal.SIGINT), 130)
        await self.host.expect("left")
        self.assertEqual(self.host.output.count("joined"), 1)
        self.assertNotIn("Lost", self.guest.output)
        self.assertNotIn(self.invitation[7:39], self.guest.output + self.daemon.output)

    async def test_punched(self):
        """An archer behind one NAT hits a zombie behind another, with the rendezvous gone."""
        self.assertEqual(await self.bridge_two_homes(random_ports=False), "directly")
        await self.daemon.stop()
        await self.play_after_a_quiet_spell()

    async def test_relayed(self):
        """Where the NATs pick ports at random, the same game goes through the relay."""
        way = await self.bridge_two_homes(random_ports=True)
        self.assertEqual(way, "through the rendezvous's relay")
        await self.play_after_a_quiet_spell()

    async def test_public_server(self):
        """A daemon on the internet is played encrypted, even if its settings say `anywhere`."""
        internet = Internet(self)
        computer = internet.add_home().computer
        daemon = launch_daemon(
            self,
            scratch_folder(self),
            *(f"daemon.{key}=anywhere" for key in ("plaintext_from", "trace")),
            f"daemon.interface={internet.ADDRESS}",
            *(f"winter.{each}" for each in ("enabled=yes", "port=6546", "step_ms=60000")),
            command=[*internet.core.prefix, *TWISTD],
        )
        await daemon.expect("winter listens on UDP")
        plain, encrypted = (
            Player(self, "--server", internet.ADDRESS, *options, prefix=computer.prefix)
            for options in (["--plain"], [])
        )
        await encrypted.kill_the_zombie()
        await daemon.expect("dropped, plaintext_refused")
        await plain.see("Looking for a game at 203.0.113.1")

    async def test_no_network(self):
        """On a machine with no network, the client says what to do instead."""
        ann = Player(self, "Ann", prefix=Namespace(self).prefix)
        self.assertEqual(await ann.wait(), 1)
        self.assertRegex(ann.output, r"\AError: Cannot broadcast to 255.*127.255.255.255.*\n\Z")
