"""Whole matches over real sockets."""

import signal
from random import Random

from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

from linbound.client import Disconnected, play_match
from linbound.net.dtls.records import PREFIXES
from linbound.wire.match_events import Crater, Results
from tests.support.daemons import (
    connect_client,
    scratch_folder,
    spawn_daemon,
    start_daemon,
    start_match,
)
from tests.support.proxy import Proxy


def play_out(*clients):
    return gatherResults(
        [Deferred.fromCoroutine(play_match(client, Random(1), error=0)) for client in clients],
        consumeErrors=True,
    )


class MatchTests(TestCase):
    timeout = 240

    async def duel(self, port, **options):
        ann = await connect_client(self, port, "ann", **options)
        bob = await connect_client(self, port, "bob", **options)
        await start_match(ann, bob)
        return ann, bob

    async def assert_paid(self, client, results):
        for result in results.players:
            account = await client.player_info(result.login)
            self.assertEqual(
                (account.gold, account.points, account.wins, account.games),
                (result.gold, 1000 + result.points, int(result.won), 1),
            )

    async def test_whole_match(self):
        """Two players fight to the end, and their accounts gain what the 150 says."""
        ann, bob = await self.duel(start_daemon(self).linbound.listeners.port)
        results, same = await play_out(ann, bob)
        self.assertEqual(results, same)
        self.assertGreater(sum(player.damage for player in results.players), 0)
        await self.assert_paid(ann, results)

    async def test_bad_network(self):
        """With 30% loss, duplication and reordering each way, both see the same whole match."""
        port = start_daemon(self).linbound.listeners.port
        proxy = Proxy(self, port, loss=0.3, duplication=0.3, reordering=0.3)
        ann, bob = await self.duel(proxy.port, carrier="plain", timeout=60)
        results, same = await play_out(ann, bob)
        self.assertEqual((results, ann.match.craters), (same, bob.match.craters))
        self.assertGreater(proxy.lost, 0)
        self.assertLessEqual(max(map(len, proxy.captured)), 1200)
        await self.assert_paid(ann, results)

    async def test_dtls_with_loss(self):
        """With 20% loss each way from the first hello on, both see the same match over DTLS."""
        proxy = Proxy(self, start_daemon(self).linbound.listeners.port, loss=0.2)
        ann, bob = await self.duel(proxy.port, carrier="dtls", timeout=60)
        results, same = await play_out(ann, bob)
        self.assertEqual((results, ann.match.craters), (same, bob.match.craters))
        self.assertGreater(proxy.lost, 0)
        self.assertLessEqual({datagram[:2] for datagram in proxy.captured}, PREFIXES)
        await self.assert_paid(ann, results)

    async def test_every_carrier(self):
        """Players on DTLS, TLS and plain UDP share one match."""
        ports = start_daemon(self).linbound.listeners
        carriers = ["dtls", "tls", "plain", "dtls"]
        players = [
            await connect_client(self, ports.port, name, carrier=carrier, tls_port=ports.tls_port)
            for name, carrier in zip(("ann", "bob", "cat", "dan"), carriers, strict=True)
        ]
        await start_match(*players)
        results = await play_out(*players)
        self.assertEqual(results, [results[0]] * 4)
        self.assertEqual([player.carrier for player in players], carriers)

    async def test_change_of_carrier(self):
        """A player goes from plaintext to DTLS to TLS during a match, on one connection."""
        ports = start_daemon(self).linbound.listeners
        ann, bob = await self.duel(ports.port, carrier="plain", tls_port=ports.tls_port)
        connection = ann.connection
        playing = play_out(ann)
        for carrier in "dtls", "tls":
            await bob.wait_for_turn()  # The match cannot end while he holds it up.
            await ann.change_carrier(carrier)
            self.assertEqual(ann.carrier, carrier)
            await bob.shoot(100, 90)
            await bob.next_event(Crater)
        [same], [results] = await play_out(bob), await playing
        self.assertEqual((results, ann.match.craters), (same, bob.match.craters))
        self.assertIs(ann.connection, connection)

    async def test_new_address(self):
        """Players whose addresses change midway play on, on the same connections."""
        proxy = Proxy(self, start_daemon(self).linbound.listeners.port)
        ann, bob = await self.duel(proxy.port)
        connection = ann.connection
        playing = play_out(ann, bob)
        await ann.next_event(Crater)
        proxy.rebind()
        results, same = await playing
        self.assertEqual((results, ann.match.craters), (same, bob.match.craters))
        self.assertIs(ann.connection, connection)

    async def test_crash_and_return(self):
        """A client that crashes and logs in again sees what the other sees, and plays on."""
        port = start_daemon(self).linbound.listeners.port
        ann, bob = await self.duel(port)
        await bob.wait_for_match()
        await ann.until(lambda: ann.match.turn)
        shooter, other = (ann, bob) if ann.match.turn.login == "ann" else (bob, ann)
        await shooter.wait_for_turn()
        await shooter.shoot(100, 90)
        await other.until(lambda: other.match and other.match.turn and other.match.craters)
        shooter.drop()
        again = await connect_client(self, port)
        await again.log_in_by_ticket(shooter.login, shooter.ticket)
        self.assertEqual(again.room, other.room)
        self.assertEqual(again.match.positions, other.match.positions)
        self.assertEqual(
            [(c.x, c.y, c.radius) for c in again.match.craters],
            [(c.x, c.y, c.radius) for c in other.match.craters],
        )
        results, same = await play_out(again, other)
        self.assertEqual(results, same)

    async def test_kill_after_results(self):
        """What a 150 announced is in the accounts after kill -9."""
        state = scratch_folder(self)
        daemon = await spawn_daemon(self, state)
        ann, bob = await self.duel(daemon.port)

        def kill_at_results(event):
            if isinstance(event, Results):
                daemon.transport.signalProcess(signal.SIGKILL)

        ann.listeners.append(kill_at_results)
        play_out(bob).addErrback(lambda failure: failure.value.subFailure.trap(Disconnected))
        results = await play_match(ann, Random(1), error=0)
        await daemon.wait()
        self.assertGreater(sum(player.gold for player in results.players), 0)
        again = await connect_client(self, (await spawn_daemon(self, state)).port)
        await again.log_in_by_ticket("ann", ann.ticket)
        await self.assert_paid(again, results)

    async def test_sigterm(self):
        """On SIGTERM clients are told, and the unfinished match costs nobody anything."""
        state = scratch_folder(self)
        daemon = await spawn_daemon(self, state)
        ann, bob = await self.duel(daemon.port)
        ann.wait_for_restart = bob.wait_for_restart = False
        await daemon.stop()
        for client in ann, bob:
            with self.assertRaises(Disconnected) as caught:
                await client.until(lambda: False)
            self.assertEqual(caught.exception.reason, "shutdown")
        self.assertNotIn("Traceback", daemon.output)
        again = await connect_client(self, (await spawn_daemon(self, state)).port)
        await again.log_in_by_ticket("ann", ann.ticket)
        account = await again.player_info()
        self.assertEqual((account.gold, account.points, account.games), (0, 1000, 0))
