"""`kill -9` under load, again and again, on one state folder."""

import os
import signal
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.task import deferLater

from benchmarks import servers
from benchmarks.games import games_environment
from benchmarks.servers import Server
from benchmarks.trials.duellists import SETTINGS, Duellists
from benchmarks.trials.receipts import KINDS
from benchmarks.trials.regulars import Regulars
from benchmarks.trials.routes import HOST, open_client, routes_to
from benchmarks.trials.troubles import Troubles
from linbound.client import Refusal, Trust

TABLES = 4
_HASTE = 50
_LOAD_SECONDS = 0, 1.5
_AMBUSH_SECONDS = 1
_RETURN_SECONDS = 8
_LAST_WORDS_SECONDS = 0.2
_FINISHING_SECONDS = 120
_PORTS = "linbound.port", "linbound.tls_port", "web.port", "web.tls_port"
_QUIET_PORTS = range(20_000, 30_000)  # The system gives none of these to a client's socket.


async def kills(reactor: Any, rounds: int, troubles: Troubles) -> None:
    """The daemon is killed under load. All that it confirmed must be there, and matches go on."""
    players = Duellists(reactor, troubles, _HASTE)
    receipts = players.receipts
    regulars = Regulars(reactor, own_troubles := Troubles(), receipts, _HASTE)
    with TemporaryDirectory() as name, ExitStack() as leaving:
        folder = Path(name)
        settings = [f"daemon.state_dir={folder}", *SETTINGS, "battle.turn_seconds=20"]
        settings += [f"{key}={_free_port()}" for key in _PORTS]
        for finished in range(rounds + 1):
            with servers.daemon(*settings, environment=games_environment()) as server:
                players.routes = routes_to(server, "linbound", Trust(pins=folder / "pins"))
                troubles.counts.update(receipts.audit(folder))
                if finished:
                    print(f"after kill {finished}: checked {receipts}", flush=True)
                else:
                    await _confirm_one_of_each(reactor, players, troubles)
                    await regulars.sit_down(players.routes, leaving)
                if finished < rounds:
                    await _load_and_kill(reactor, server, players, regulars, troubles)
                else:
                    finishing = Deferred.fromCoroutine(regulars.finish())
                    await finishing.addTimeout(_FINISHING_SECONDS, reactor)
                    troubles.counts.update([*receipts.audit(folder), *regulars.audit(folder)])
                    print(f"checked {regulars}")
                    await _open_every_account(reactor, players, troubles)
            troubles.read_log(server)
    troubles.counts += own_troubles.counts


def _free_port() -> int:
    while True:
        with (
            suppress(OSError),
            socket.socket() as tcp,
            socket.socket(type=socket.SOCK_DGRAM) as udp,
        ):
            port = Random().choice(_QUIET_PORTS)
            tcp.bind((HOST, port))
            udp.bind((HOST, port))
            return port


async def _confirm_one_of_each(reactor: Any, players: Duellists, troubles: Troubles) -> None:
    """So that even a short trial has every kind of receipt to check."""
    with troubles.alongside(*(troubles.repeat(players.visit) for _ in range(TABLES))):
        for kind in KINDS:
            if not players.receipts.count(kind):
                await players.receipts.next(kind).addTimeout(_FINISHING_SECONDS, reactor)


async def _load_and_kill(
    reactor: Any, server: Server, players: Duellists, regulars: Regulars, troubles: Troubles
) -> None:
    """The kill waits until some of the regulars are back, which may be few or nearly all.

    Half of the kills then come as a confirmation arrives, when a late write would be lost.
    """
    random = Random()
    share, give_up_at = random.uniform(0, 0.8), reactor.seconds() + _RETURN_SECONDS
    await deferLater(reactor, _LAST_WORDS_SECONDS)
    while regulars.share_playing <= share and reactor.seconds() < give_up_at:
        await deferLater(reactor, 0.1)
    with troubles.alongside(*(troubles.repeat(players.visit) for _ in range(TABLES))):
        await deferLater(reactor, random.uniform(*_LOAD_SECONDS))
        if random.random() < 0.5:
            with suppress(TimeoutError):
                await players.receipts.next(random.choice(KINDS)).addTimeout(
                    _AMBUSH_SECONDS, reactor
                )
        os.kill(server.pid, signal.SIGKILL)
        while_it_lived = troubles.counts.copy()
        await deferLater(reactor, _LAST_WORDS_SECONDS)  # What is on its way is confirmed too.
    troubles.counts = while_it_lived


async def _open_every_account(reactor: Any, players: Duellists, troubles: Troubles) -> None:
    for member in players.members:
        async with await open_client(reactor, players.routes["UDP"]) as client:
            try:
                await member.log_in(client)
            except Refusal as refusal:
                troubles.note(f"the ticket of {member.login} is refused: {refusal.sentence}")
    print(f"logged in to each of {len(players.members):,} accounts by its ticket")
