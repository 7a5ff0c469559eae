"""The first round of a knockout for 1,024, from the host's command until every match is on."""

from collections.abc import Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection
from time import monotonic

from benchmarks.crowd import run_until
from benchmarks.players import Players
from benchmarks.population import login_of, populate
from benchmarks.report import Row
from benchmarks.servers import Server
from benchmarks.swarm import Bot
from linbound.ops.admin.control import ask
from linbound.wire.codes import Code
from linbound.wire.envelope import Message, RawMessage
from linbound.wire.requests.tournaments import CheckIn

MATCHES = 512
_PROBE_SECONDS = 0.002


def first_round(seconds: float) -> Iterator[Row]:
    accounts, started = range(1, 2 * MATCHES + 1), set[Bot]()
    processes = get_context("spawn")
    ours, theirs = processes.Pipe()
    with (
        populate(len(accounts) + 1) as population,
        population.daemon() as server,
        Players(server) as players,
    ):
        logins = dict(
            zip(players.enter(accounts, population.ticket), map(login_of, accounts), strict=True)
        )

        def get_ready(bot: Bot, message: RawMessage, now: float) -> None:
            login, team, ready, *_ = Message(*message).fields
            if login == logins[bot] and ready == "0":
                players.request(bot, Code.SEAT, team, 1)

        players.listeners = {Code.SEAT: get_ready, Code.MATCH: lambda bot, *_: started.add(bot)}
        [made] = ask(population.folder, "create-tournament", {"terms": ["bench"]})
        for bot in logins:
            players.request(bot, CheckIn.code, made["number"])
            players.finish(but=100)
        players.settle()

        given = server, len(accounts) + 1, population.ticket, theirs
        probe = processes.Process(target=_probe, args=given, daemon=True)
        probe.start()
        run_until(ours.poll, players.pump)
        ours.recv()
        began, cpu_before = monotonic(), server.cpu_seconds()
        ask(population.folder, "start-tournament", made | {"everyone": False})
        run_until(lambda: len(started) == len(logins), players.pump)
        took, cpu = monotonic() - began, server.cpu_seconds() - cpu_before
        players.settle()
        ours.send(None)
        run_until(ours.poll, players.pump)
        trips = sorted(ours.recv())
        probe.join()
    yield Row(
        f"a tournament's round of {MATCHES} matches, longest pause",
        f"{trips[-1] * 1e3:.0f} ms",
        f"the longest of {len(trips):,} pings, p50 {trips[len(trips) // 2] * 1e3:.1f} ms;"
        f" all had begun after {took:.1f} s, for {cpu:.1f} s of CPU",
    )


def _probe(server: Server, account: int, ticket: str, pipe: Connection) -> None:
    """Ping until told to stop, in a process of its own, so that the bots' work is not counted."""
    trips: list[float] = []
    with Players(server) as probe:
        [bot] = probe.enter(range(account, account + 1), ticket)
        pipe.send(None)
        while not pipe.poll(_PROBE_SECONDS):
            probe.request(bot, Code.PING, then=lambda _, trip: trips.append(trip))
            probe.finish()
    pipe.send(trips)
