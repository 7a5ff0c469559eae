"""A port that is busy."""

from dataclasses import replace

from twisted.internet.task import Clock
from twisted.trial.unittest import TestCase

from linbound.config import ConfigError, load
from linbound.net.sockets import udp_socket
from linbound.runtime.binding import RETRY_SECONDS, Binding
from tests.support.daemons import scratch_folder


class BusyPortTests(TestCase):
    def setUp(self):
        self.clock, self.served = Clock(), []
        self.squatter = self.bind("winter", 0, chosen=True)
        self.port = self.squatter.port

    def bind(self, section, port, chosen):
        ini = scratch_folder(self) / "linbound.ini"
        ini.touch()
        configuration = load(ini, ["daemon.interface=127.0.0.1", f"{section}.port={port}"])
        if not chosen:
            configuration = replace(configuration, origins={})
        binding = Binding(self.clock, configuration, section, "port", udp_socket)
        self.addCleanup(binding.close)
        return binding

    def test_default_of_an_extra_service(self):
        """It is tried again until it comes free, and then served once."""
        binding = self.bind("netgame", self.port, chosen=False)
        binding.when_bound(lambda: self.served.append(binding.port))
        self.clock.pump([RETRY_SECONDS] * 3)
        self.assertEqual((binding.port, self.served), (None, []))
        self.squatter.close()
        self.clock.pump([RETRY_SECONDS] * 3)
        self.assertEqual((self.served, self.clock.getDelayedCalls()), ([self.port], []))

    def test_closed_while_waiting(self):
        """Closing ends the wait, and nothing is served."""
        binding = self.bind("netgame", self.port, chosen=False)
        binding.when_bound(lambda: self.served.append(binding.port))
        binding.close()
        self.assertEqual((self.served, self.clock.getDelayedCalls()), ([], []))

    def test_chosen_or_essential(self):
        """A port that the host chose, or LinBound's own, stops the start."""
        for section, chosen in ("netgame", True), ("linbound", False):
            with self.assertRaisesRegex(ConfigError, rf"\[{section}\] port: .* already in use"):
                self.bind(section, self.port, chosen)
