"""What clients were told, to be held against the store."""

from collections import Counter

from benchmarks.trials.moves import AnnouncedMoves
from linbound.store import replays, schema
from linbound.store.schema.progress import ledger
from tests.simulation.games import REAL_TIME
from tests.simulation.invariants import require, rows


class Evidence:
    def __init__(self):
        self.seen = Counter()  # What happened, by name.
        self.granted = Counter()  # Requests that were not refused, by code.
        self.results = []  # Account, match and gold.
        self.moves = AnnouncedMoves(REAL_TIME)
        self.unpaid = {}  # The accounts of each match that had ended when a server died.
        self.trades = Counter()  # By account, item and gold.
        self.unrefused_trades = Counter()  # By account.

    def check_stored(self, world):
        """All that was confirmed is on disk, unless its account is deleted; nothing refused is."""
        accounts = {account_id for (account_id,) in rows(world, [schema.accounts.c.id])}
        results = set(rows(world, schema.match_players.c["account_id", "match_id", "gold"]))
        deals = Counter(rows(world, ledger.c["account_id", "item", "gold"]))
        lost = [each for each in self.results if each not in results] + [*self.trades - deals]
        lost = [each for each in lost if each[0] in accounts]
        require(not lost, "confirmations", f"announced and not stored: {lost}")
        unasked = Counter(each[0] for each in deals.elements()) - self.unrefused_trades
        require(not unasked, "confirmations", f"trades refused or repeated, by account: {unasked}")

    def check_matches(self, world):
        """Each result is paid, and its replay has all that was announced."""
        accounts = {account_id for (account_id,) in rows(world, [schema.accounts.c.id])}
        paid = Counter(rows(world, schema.match_players.c["match_id", "account_id"]))
        for match_id, players in self.unpaid.items():
            times = [paid[match_id, each] for each in players & accounts]
            require(set(times) <= {1}, "results", f"{match_id} was paid {times} times")
        faults = list(self.moves.contradictions())
        for match_id in sorted({match_id for match_id, _ in paid}):
            packed = world.database.transact(replays.find, match_id)
            require(packed, "moves", f"{match_id} has no replay")
            faults += self.moves.audit(match_id, packed)
        require(not faults, "moves", faults)
