"""What DTLS and TLS cost: handshakes, memory, and each datagram."""

from collections.abc import Iterator
from contextlib import ExitStack, closing

from benchmarks import servers
from benchmarks.options import OPTIONS
from benchmarks.report import Row, median_cost
from benchmarks.swarm import PingSwarm
from benchmarks.wires import CARRIERS, DTLSWire, TLSWire
from benchmarks.workloads import closed_loop, kib_per_unit

CLIENTS = 200
ASSOCIATIONS = 2000


def encryption(seconds: float) -> Iterator[Row]:
    plain = 0.0
    carriers = OPTIONS.choose({name: CARRIERS[name] for name in ("UDP", "DTLS", "TLS")})
    for name, dial in carriers.items():
        with servers.daemon() as server, PingSwarm(server, dial) as swarm:
            swarm.log_in(CLIENTS)
            cost = median_cost(lambda: closed_loop(server, swarm, seconds, 1))
        yield cost.row(f"ping over {name}")
        if plain:
            yield Row(f"added by {name}", f"{(cost.amount - plain) / 2:.1f} µs a datagram")
        if name == "UDP":
            plain = cost.amount
    for name, secure in ("DTLS", DTLSWire), ("TLS", TLSWire):
        if name in carriers:
            yield from _handshakes(name, secure)


def _handshakes(name: str, dial: type[DTLSWire | TLSWire]) -> Iterator[Row]:
    with servers.daemon() as server, ExitStack() as wires:
        made, cpu = 0, server.cpu_seconds()

        def add(count: int) -> None:
            nonlocal made
            for _ in range(count):
                wires.enter_context(closing(dial(server)))
            made += count

        kib = kib_per_unit(server, add, ASSOCIATIONS)
        yield Row(f"{name} handshakes", f"{made / (server.cpu_seconds() - cpu):,.0f} a CPU-second")
        yield Row(f"memory for {name}", f"{kib:.1f} KiB each", f"{ASSOCIATIONS} peers")
