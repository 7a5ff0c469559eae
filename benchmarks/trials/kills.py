"""`kill -9` under load, again and again, on one database."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from twisted.internet.defer import TimeoutError
from twisted.internet.task import deferLater

from benchmarks import servers
from benchmarks.servers import Server
from benchmarks.trials.duellists import SETTINGS, Duellists
from benchmarks.trials.receipts import KINDS
from benchmarks.trials.routes import open_client, routes_to
from benchmarks.trials.troubles import Troubles
from linbound.client import Refusal, Trust

TABLES = 8
_HASTE = 50
_LOAD_SECONDS = 1, 4
_AMBUSH_SECONDS = 2
_LAST_WORDS_SECONDS = 0.2


async def kills(reactor: Any, rounds: int, troubles: Troubles) -> None:
    """The daemon is killed under load, and all that it confirmed must be there."""
    players = Duellists(reactor, troubles, _HASTE)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for finished in range(rounds + 1):
            with servers.daemon(f"daemon.state_dir={folder}", *SETTINGS) as server:
                players.routes = routes_to(
                    server, "linbound", Trust(pins=folder / f"pins{finished}")
                )
                troubles.counts.update(players.receipts.audit(folder))
                if finished:
                    print(f"after kill {finished}: checked {players.receipts}", flush=True)
                if finished < rounds:
                    await _load_and_kill(reactor, server, players, troubles)
                else:
                    await _open_every_account(reactor, players, troubles)
            troubles.read_log(server)
    for kind in KINDS:
        troubles.require(players.receipts.count(kind), f"no {kind} was confirmed; try more rounds")


async def _load_and_kill(
    reactor: Any, server: Server, players: Duellists, troubles: Troubles
) -> None:
    """Half of the kills come as a confirmation arrives, when a late write would be lost."""
    random = Random()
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
