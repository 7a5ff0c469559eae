"""The counts that the daemon keeps anyway, read when Prometheus asks."""

import mmap
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    InfoMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from linbound import __version__
from linbound.net.drops import DropReason
from linbound.ops.metrics.health import DatabaseHealth
from linbound.runtime.listeners import Carriers
from linbound.server.overview import ServerStatus

GameClients = Callable[[], Mapping[str, int]]


class Readings(Collector):
    """Reads counters only, so a scrape costs the same however many players there are."""

    def __init__(
        self, carriers: Carriers, status: ServerStatus, games: GameClients, database: DatabaseHealth
    ) -> None:
        self._carriers = carriers
        self._status = status
        self._games = games
        self._database = database
        self._started_at = time.time()

    def collect(self) -> Iterator[Metric]:
        yield InfoMetricFamily("linbound_build", "The version.", {"version": __version__})
        yield from self._play()
        yield from self._traffic()
        yield from self._peers()
        yield from self._process()
        yield _counter("database_failures", "Transactions that failed.", self._database.failures)

    def _play(self) -> Iterator[Metric]:
        counts = self._status.overview()
        yield _gauge("players_online", "Players logged in.", counts.players)
        yield _gauge("players_queued", "Players waiting for a quick match.", counts.queued)
        yield _gauge("connections", "LinBound connections, logged in or not.", counts.connections)
        yield _gauge("rooms", "Open rooms.", counts.rooms)
        yield _gauge("matches", "Matches being played or recorded.", counts.matches)
        clients = GaugeMetricFamily(
            "linbound_game_clients", "Clients of the other games.", labels=["game"]
        )
        for game, count in self._games().items():
            clients.add_metric([game], count)
        yield clients
        monitor = self._status.matches.monitor
        yield _by_game("game_faults", "Times that a game's code failed.", monitor.faults)
        yield _by_game("game_slow_steps", "Steps of a game over 50 ms.", monitor.slow_steps)

    def _traffic(self) -> Iterator[Metric]:
        vitals = self._status.manager.vitals
        yield _counter("messages_received", "Requests handled.", vitals.requests)
        yield _counter("messages_sent", "Messages sent, without repeats.", vitals.messages_sent)
        yield _counter("retransmissions", "Messages sent again.", vitals.retransmissions)
        yield _counter("datagrams_received", "LinBound datagrams received.", vitals.datagrams_in)
        yield _counter("datagrams_sent", "LinBound datagrams sent.", vitals.datagrams_out)
        if (round_trip := vitals.round_trip()) is not None:
            yield _gauge("round_trip_seconds", "The median of recent round trips.", round_trip)
        drops = CounterMetricFamily(
            "linbound_drops", "Datagrams, messages and connections dropped.", labels=["reason"]
        )
        for reason in DropReason:
            drops.add_metric([reason.value], self._carriers.drops.totals[reason])
        yield drops

    def _peers(self) -> Iterator[Metric]:
        capacity = self._carriers.limiter.capacity
        peers = GaugeMetricFamily(
            "linbound_encrypted_peers", "Encrypted peers of all services.", labels=["carrier"]
        )
        for carrier in "dtls", "tls", "https":
            peers.add_metric([carrier], capacity.by_carrier[carrier])
        yield peers
        yield _gauge("encrypted_peers_limit", "The cap on encrypted and HTTP peers.", capacity.most)
        yield _gauge("tcp_connections", "TLS and web connections.", capacity.on_tcp)
        yield _gauge("tcp_connections_limit", "The cap on TCP connections.", capacity.most_on_tcp)
        expires = self._carriers.certificate_store.pair.expires.timestamp()
        yield _gauge("certificate_expiry_timestamp_seconds", "The certificate's end.", expires)

    def _process(self) -> Iterator[Metric]:
        # The library's ProcessCollector lists every descriptor, which a full server cannot afford.
        yield _gauge("process_start_time_seconds", "When the daemon started.", self._started_at)
        yield _counter("process_cpu_seconds", "User and system CPU time.", time.process_time())
        if sys.platform == "linux":
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            yield _gauge("process_resident_memory_bytes", "Memory in use.", pages * mmap.PAGESIZE)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"linbound_{name}", meaning, value)


def _counter(name: str, meaning: str, value: float) -> Metric:
    return CounterMetricFamily(f"linbound_{name}", meaning, value)


def _by_game(name: str, meaning: str, counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"linbound_{name}", meaning, labels=["game"])
    for game, count in counts.items():
        family.add_metric([game], count)
    return family
