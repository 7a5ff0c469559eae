"""Players' round trips while junk and logins pour in."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from twisted.internet.task import deferLater

from benchmarks import servers
from benchmarks.servers import Server
from benchmarks.trials import flooder
from benchmarks.trials.routes import open_client, routes_to
from benchmarks.trials.troubles import Troubles
from linbound.client import Trust
from linbound.config import LimitsSettings
from linbound.ops.load.crowd import Crowd
from linbound.ops.load.guests import GuestBook
from linbound.ops.load.report import LoadReport, Timings

CARRIERS = ("UDP", "DTLS", "TLS")
PLAYERS_PER_CARRIER = 30
MOST_P99_MS = 50
MOST_GROWTH_MIB = 256
_LEAST_SHARE_SENT = 0.95
_RAMP_UP_SECONDS, _CALM_SECONDS, _AFTER_SECONDS, _SPARE_SECONDS = 5, 10, 5, 120


async def flood(reactor: Any, seconds: float, troubles: Troubles) -> None:
    """Junk and logins pour in, and players' p99 must stay under 50 ms."""
    default_limits = [f"limits.{name}={value}" for name, value in LimitsSettings()]
    with TemporaryDirectory() as folder, servers.daemon(*default_limits) as server:
        routes = routes_to(server, "linbound", Trust(pins=Path(folder, "pins")))
        async with await open_client(reactor, routes["UDP"]) as client:
            await client.register(flooder.VICTIM, flooder.PASSWORD)
        tally = LoadReport()
        crowds = [
            Crowd(reactor, routes[each], GuestBook(Path(folder, each)), tally).run(
                PLAYERS_PER_CARRIER, _RAMP_UP_SECONDS, seconds + _SPARE_SECONDS
            )
            for each in CARRIERS
        ]
        with troubles.alongside(*crowds):
            await deferLater(reactor, _RAMP_UP_SECONDS + 1)
            await _measure(reactor, server, seconds, tally, troubles)
        await deferLater(reactor, 1)  # They log out.
        troubles.read_log(server)


async def _measure(
    reactor: Any, server: Server, seconds: float, tally: LoadReport, troubles: Troubles
) -> None:
    # A round trip counts in the timings that were current when it began.
    calm = tally.round_trips = Timings()
    await deferLater(reactor, _CALM_SECONDS)
    flooded = tally.round_trips = Timings()
    lag = tally.lag = Timings()
    before = peak = server.resident_bytes()
    cpu, requests = server.cpu_seconds(), tally.requests
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        sending = pool.submit(flooder.send_flood, server.port, seconds)
        while not sending.done():
            await deferLater(reactor, 0.1)
            peak = max(peak, server.resident_bytes())
        cpu, requests = server.cpu_seconds() - cpu, tally.requests - requests
        tally.round_trips, tally.lag = Timings(), Timings()
        await deferLater(reactor, _AFTER_SECONDS)
    sent = sending.result()
    answers = ", ".join(f"{name.lower()} {count:,}" for name, count in sent.answers.most_common())
    print(f"junk: {sent.junk / seconds:,.0f} datagrams a second")
    print(f"logins: {sent.logins / seconds:,.0f} a second; answered {answers}")
    print(f"players: {tally.online} on {', '.join(CARRIERS)}, making {requests:,} requests")
    for name, timings in ("calm", calm), ("flooded", flooded):
        print(
            f"round trip, {name}: p50 {timings.percentile(50)} ms, p99 {timings.percentile(99)} ms"
        )
    print(f"the players' own timers: p99 {lag.percentile(99)} ms late")
    print(f"daemon: {cpu / seconds:.0%} of a core; {before >> 20} MiB, at most {peak >> 20}")
    p99 = flooded.percentile(99)
    troubles.require(p99 is not None and p99 < MOST_P99_MS, f"p99 is not under {MOST_P99_MS} ms")
    troubles.require(peak - before < MOST_GROWTH_MIB << 20, f"memory grew by {MOST_GROWTH_MIB} MiB")
    troubles.require(tally.online == PLAYERS_PER_CARRIER * len(CARRIERS), "players were lost")
    troubles.counts.update({f"a player met: {what}": n for what, n in tally.refusals.items()})
    troubles.require(
        sent.junk >= _LEAST_SHARE_SENT * flooder.JUNK_PER_SECOND * seconds
        and sent.logins >= _LEAST_SHARE_SENT * flooder.LOGINS_PER_SECOND * seconds,
        "the flood fell short of its rate, so the run proves nothing",
    )
