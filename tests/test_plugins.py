"""Games and services come and go with their packages, and the daemon does not mind."""

import sys
import tomllib

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from benchmarks.trials.routes import WebRoute
from linbound.client import Carrier, Trust
from linbound.config.settings import sections
from linbound.net.route import Route
from linbound.wire.codes import Refusal, Status
from linbound.wire.match_events import Shot
from tests.docs.pages import example
from tests.support.daemons import (
    TWISTD,
    Process,
    connect_client,
    isolated_settings,
    scratch_folder,
    start_daemon,
    start_match,
)
from tests.test_faults import GREETINGS, HOST, Inbox

# twistd, where one package and its entry points are gone.
TWISTD_WITHOUT = """
import importlib.metadata as metadata, sys
gone, found = "linbound.{}", metadata.entry_points
sys.modules[gone] = None
metadata.entry_points = lambda **which: [e for e in found(**which) if not e.value.startswith(gone)]
from twisted.scripts.twistd import run; run()
"""


class PluginTestCase(TestCase):
    timeout = 60

    async def ask(self, route, datagram):
        """Send one datagram, and return the first that comes back."""
        inbox = Inbox()
        link = await route.dial(reactor, route.host, inbox)
        link.send(datagram)
        answer = await inbox.queue.get()
        link.close()
        if isinstance(route, WebRoute):
            await link.lost
        return answer


class RemovalTests(PluginTestCase):
    async def assert_serves_without(self, gone):
        services = {"netgame", "winter"} - {gone}
        folder = scratch_folder(self)
        (folder / "linbound.ini").touch()
        settings = isolated_settings(
            folder, *(f"{each}.enabled=yes" for each in ("web", *services))
        )
        options = [f"--set={each}" for each in settings if not each.startswith(f"{gone}.")]
        twistd = [sys.executable, "-c", TWISTD_WITHOUT.format(gone), *TWISTD[3:]]
        daemon = Process(self, [*twistd, "linbound", "-c", folder / "linbound.ini", *options])

        async def port_of(name):
            return int((await daemon.expect(rf"{name} listens on UDP \S+:(\d+)[,;]"))[1])

        for name in services:
            route = Route(HOST, await port_of(name), Carrier.PLAIN)
            self.assertTrue(await self.ask(route, GREETINGS[name]))
        port = await port_of("linbound")
        ann, bob = [await connect_client(self, port, name) for name in ("ann", "bob")]
        if gone == "battle":
            with self.assertRaises(Refusal) as refused:
                await ann.create_room("arena")
            self.assertNotEqual(refused.exception.status, Status.SERVER_FAULT)
        else:
            await start_match(ann, bob)
            await ann.until(lambda: ann.match.turn)
            player = ann if ann.match.turn.login == "ann" else bob
            await player.wait_for_turn()
            await player.shoot(500, 90)
            self.assertEqual((await ann.next_event(Shot)).sender, player.login)
        await daemon.stop()
        self.assertNotRegex(daemon.output, f"WARN|ERROR|CRITICAL|{gone} listens")

    async def test_artillery(self):
        """Without the artillery game, players still log in and the other games are served."""
        await self.assert_serves_without("battle")

    async def test_dungeon(self):
        """Without Dungeon Escape, the other games are served."""
        await self.assert_serves_without("dungeon")

    async def test_netgame(self):
        """Without netgame, the other games are served."""
        await self.assert_serves_without("netgame")

    async def test_winter(self):
        """Without winter and its rendezvous, the other games are served."""
        await self.assert_serves_without("winter")


class OutsideServiceTests(PluginTestCase):
    def setUp(self):
        """Lay out the manual's package as pip would."""
        folder = scratch_folder(self)
        (folder / "shout.py").write_text(example("extending.md", "python", "A service"))
        project = tomllib.loads(example("extending.md", "toml", "A service"))["project"]
        [(group, entries)] = project["entry-points"].items()
        metadata = folder / "shout-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: shout\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text(f"[{group}]\nshout = {entries['shout']}\n")
        self.patch(sys, "path", [*sys.path, str(folder)])
        self.addCleanup(sys.modules.pop, "shout", None)
        sections.cache_clear()
        self.addCleanup(sections.cache_clear)

    async def test_every_carrier(self):
        """A service from another package gets its settings, and is served on every carrier."""
        own = "shout.port=0", "shout.tls_port=0", "shout.ending=!!!"
        daemon = start_daemon(self, "web.enabled=yes", *own)
        ports, web = daemon.getServiceNamed("shout").listeners, daemon.getServiceNamed("web")
        trust = Trust(daemon.certificate_store.pair.fingerprint)
        for route in (
            Route(HOST, ports.port, Carrier.PLAIN),
            Route(HOST, ports.port, Carrier.DTLS, trust),
            Route(HOST, ports.port, Carrier.TLS, trust, ports.tls_port),
            WebRoute(HOST, web.port, Carrier.PLAIN, game="shout"),
            WebRoute(HOST, web.tls_port, Carrier.TLS, game="shout"),
        ):
            self.assertEqual(await self.ask(route, b"hello"), b"HELLO!!!")
