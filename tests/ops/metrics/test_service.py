"""The metrics port of a running daemon."""

import re
import socket
import sqlite3
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from threading import Event

import psycopg
from prometheus_client.parser import text_string_to_metric_families
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.testing import AccumulatingProtocol
from twisted.trial.unittest import TestCase

from linbound.client import Carrier, Refusal
from linbound.config import ConfigError
from linbound.net.http import MAX_REQUEST_BYTES
from linbound.netgame.codec import Control
from linbound.ops.metrics.service import MAX_CONNECTIONS
from linbound.store.database import FILE_NAME
from tests.ops.metrics.support import fetch, scrape
from tests.support.daemons import connect_client, start_daemon, start_match
from tests.support.postgres import postgres
from tests.support.sockets import Socket
from tests.support.waiting import until

MANUAL = Path(__file__).resolve().parents[3] / "docs" / "operations.md"


class MetricsCase(TestCase):
    def start(self, *overrides):
        self.daemon = start_daemon(self, "metrics.port=0", *overrides)
        self.port = self.daemon.metrics.port
        self.game_port = self.daemon.linbound.listeners.port


class ScrapeTests(MetricsCase):
    async def test_play(self):
        """Players, rooms, matches, carriers, messages and latencies follow what happens."""
        self.start()
        tls_port = self.daemon.linbound.listeners.tls_port
        ann = await connect_client(self, self.game_port, "ann", carrier=Carrier.DTLS)
        bob = await connect_client(self, tls_port, "bob", carrier=Carrier.TLS)
        await start_match(ann, bob)
        before = await scrape(self.port)
        expires = self.daemon.certificate_store.pair.expires
        expected = {
            "players_online": 2,
            "rooms": 1,
            "matches": 1,
            "encrypted_peers dtls": 1,
            "encrypted_peers tls": 1,
            "tcp_connections": 1,
            "login_seconds_count": 2,
            "certificate_expiry_timestamp_seconds": expires.timestamp(),
        }
        self.assertEqual({name: before[name] for name in expected}, expected)
        for name in "database_seconds_sum", "login_seconds_sum", "process_resident_memory_bytes":
            self.assertGreater(before[name], 0)
        await ann.ping()
        await bob.log_out()
        after = await scrape(self.port)
        self.assertEqual(after["players_online"], 1)
        for name in "messages_received", "messages_sent", "datagrams_received", "datagrams_sent":
            self.assertGreater(after[f"{name}_total"], before[f"{name}_total"])

    async def test_retransmissions(self):
        """Messages that a vanished client does not ack are counted as they are repeated."""
        self.start()
        ann, bob = [
            await connect_client(self, self.game_port, name, carrier=Carrier.PLAIN)
            for name in ("ann", "bob")
        ]
        room = await ann.create_room("arena")
        ann.drop()
        await bob.join_room(room.number)
        await until(lambda: self.daemon.linbound.server.manager.vitals.retransmissions)
        self.assertGreater((await scrape(self.port))["retransmissions_total"], 0)

    async def test_drops_and_other_games(self):
        """Drops are counted by reason, and the clients of each running game by its name."""
        self.start("netgame.enabled=yes")
        stranger = Socket(self)
        stranger.send(b"LB", ("127.0.0.1", self.game_port))
        await stranger.ask(
            Control.HI.value, ("127.0.0.1", self.daemon.namedServices["netgame"].listeners.port)
        )
        await until(self.daemon.drops.totals.total)
        values = await scrape(self.port)
        self.assertEqual((values["drops_total malformed"], values["drops_total too_fast"]), (1, 0))
        self.assertEqual(values["game_clients netgame"], 1)
        self.assertNotIn("game_clients winter", values)

    async def test_manual(self):
        """The manual lists exactly the metrics that are served."""
        self.start("winter.enabled=yes")
        self.daemon.linbound.server.manager.vitals.round_trips.append(0.02)
        _, text = await fetch(self.port, "/metrics")
        served = {family.name for family in text_string_to_metric_families(text)}
        rows = "".join(re.findall(r"^\| `linbound_[^|]+", MANUAL.read_text(), re.MULTILINE))
        listed = {name.removesuffix("_total") for name in re.findall(r"linbound_\w+", rows)}
        self.assertEqual(listed, served)


class HealthTests(MetricsCase):
    async def test_failing_database(self):
        """Health turns from 200 to 503 when transactions fail."""
        self.start()
        self.assertEqual(await fetch(self.port, "/health"), (HTTPStatus.OK, "ok\n"))
        with closing(sqlite3.connect(self.daemon.state.folder / FILE_NAME)) as database:
            database.execute("ALTER TABLE accounts RENAME TO lost")
        with self.assertRaises(Refusal):
            await connect_client(self, self.game_port, "ann")
        self.assertEqual(
            await fetch(self.port, "/health"),
            (HTTPStatus.SERVICE_UNAVAILABLE, "the database is failing\n"),
        )
        self.assertEqual((await scrape(self.port))["database_failures_total"], 1)

    async def test_lost_database(self):
        """The check itself finds that the database has been deleted or emptied."""
        self.start()
        (self.daemon.state.folder / FILE_NAME).unlink()
        self.assertEqual(
            await fetch(self.port, "/health"),
            (HTTPStatus.SERVICE_UNAVAILABLE, "the database is failing\n"),
        )
        self.start(f"daemon.database={(url := postgres().new_database())}")
        with psycopg.connect(url) as connection:
            connection.execute("DROP SCHEMA public CASCADE")
        self.assertEqual(
            await fetch(self.port, "/health"),
            (HTTPStatus.SERVICE_UNAVAILABLE, "the database is failing\n"),
        )

    async def test_draining(self):
        """A daemon that waits for its last match is no place to send players."""
        self.start()
        await start_match(*[await connect_client(self, self.game_port, n) for n in ("ann", "bob")])
        server = self.daemon.linbound.server
        # Firing the real one would stop the reactor.
        server.matches.draining = True
        self.assertEqual(
            await fetch(self.port, "/health"),
            (HTTPStatus.SERVICE_UNAVAILABLE, "the daemon is stopping\n"),
        )

    async def test_stopping(self):
        """While the last writes finish, health is 503."""
        self.start()
        written = Event()
        self.addCleanup(written.set)
        self.daemon.state.worker.run(written.wait)
        stopped = self.daemon.stopService()
        self.assertEqual(
            await fetch(self.port, "/health"),
            (HTTPStatus.SERVICE_UNAVAILABLE, "the daemon is stopping\n"),
        )
        written.set()
        await stopped


class PortTests(MetricsCase):
    async def connect(self):
        protocol = AccumulatingProtocol()
        protocol.closedDeferred = Deferred()
        await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", self.port), protocol)
        self.addCleanup(protocol.transport.abortConnection)
        return protocol

    def test_own_interface(self):
        """The port stays on 127.0.0.1 whatever the daemon's interface, unless given its own."""
        for overrides, host in ((), "127.0.0.1"), (["metrics.interface=127.0.0.3"], "127.0.0.3"):
            self.start("daemon.interface=127.0.0.2", *overrides)
            socket.create_connection((host, self.port)).close()
            with self.assertRaises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.2", self.port))

    def test_foreign_interface(self):
        """An address that the machine lacks is blamed on the section that gave it."""
        with self.assertRaisesRegex(ConfigError, r"\[metrics\] interface"):
            self.start("metrics.interface=203.0.113.9")

    async def test_other_requests(self):
        """An unknown path is told the right ones, and only reading is allowed."""
        self.start()
        self.assertEqual(
            await fetch(self.port, "/"), (HTTPStatus.NOT_FOUND, "Try /metrics or /health\n")
        )
        self.assertEqual(
            (await fetch(self.port, "/metrics", "DELETE"))[0], HTTPStatus.METHOD_NOT_ALLOWED
        )
        self.assertEqual(
            await fetch(self.port, "/health?from=monitor", "HEAD"), (HTTPStatus.OK, "")
        )

    async def test_bounds(self):
        """A connection past the cap is closed, and so is one that sends too much."""
        self.start()
        first, *_, extra = [await self.connect() for _ in range(MAX_CONNECTIONS + 1)]
        await until(lambda: extra.closed)
        self.assertFalse(first.closed)
        first.transport.write(b"POST /health HTTP/1.1\r\nContent-Length: 999999\r\n\r\n")
        first.transport.write(bytes(MAX_REQUEST_BYTES))
        await until(lambda: first.closed)
        self.assertEqual((await fetch(self.port, "/health"))[0], HTTPStatus.OK)


class HostTests(MetricsCase):
    async def statuses(self, host):
        paths = "/metrics", "/health"
        return {(await fetch(self.port, path, headers={"Host": host}))[0] for path in paths}

    async def test_hosts(self):
        """A rebound name or a tunnel's public address is refused, unless the host lists it."""
        self.start("metrics.allowed_hosts=Games.Example.org, 2001:db8::1")
        for host in "evil.example:6590", "203.0.113.7", "a b":
            self.assertEqual(await self.statuses(host), {HTTPStatus.FORBIDDEN}, host)
        for host in "localhost:1", "10.0.0.5", "den", "games.example.org:6590", "[2001:db8::1]":
            self.assertEqual(await self.statuses(host), {HTTPStatus.OK}, host)

    def test_bad_host(self):
        """A URL or a port in the list stops the start."""
        for host in "example.org:6590", "http://example.org":
            self.assertRaises(ConfigError, self.start, f"metrics.allowed_hosts={host}")
