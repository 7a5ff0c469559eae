"""The audit behind `python -m benchmarks.trials` finds what it is meant to."""

import sqlite3
from contextlib import closing

from twisted.trial.unittest import TestCase

from benchmarks.trials.receipts import Receipts
from tests.support.daemons import connect_client, scratch_folder, start_daemon


class AuditTests(TestCase):
    async def test_audit(self):
        """A sound database passes; a lost or half-applied write of each kind is named."""
        state, receipts = scratch_folder(self), Receipts()
        daemon = start_daemon(self, f"daemon.state_dir={state}")
        await connect_client(self, daemon.linbound.listeners.port, "ann")
        receipts.keep("account", "ann")
        self.assertEqual(list(receipts.audit(state)), [])
        receipts.keep("account", "bob")
        receipts.keep("password", "ann")
        receipts.keep("trade", "ann", "saucepan", -40)
        receipts.keep("result", "a match", "ann", 5, 5)
        with closing(sqlite3.connect(state / "linbound.sqlite3")) as database:
            database.executescript(
                """
                UPDATE accounts SET gold = 1, records = '{"linbound": [1, 0, 0, null]}';
                INSERT INTO matches (id, game, map, mode, finished_at)
                    VALUES ('another', 'linbound', 'map', 'solo', 0);
                INSERT INTO holdings SELECT id, 'saucepan', 40, 0, NULL FROM accounts;
                DELETE FROM tickets;
                """
            )
        self.assertEqual(
            [fault.partition(":")[0] for fault in receipts.audit(state)],
            [
                "a confirmed account is lost",
                "a confirmed password is lost",
                "a confirmed trade is lost",
                "a confirmed result is lost",
                "an account's gold is not its rewards and trades",
                "an account's games are not its results and statistics",
                "a duel has not two players",
                "an item is owned but not paid for, or the reverse",
                "a guest has no ticket",
            ],
        )
