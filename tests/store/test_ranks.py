from random import Random

from alembic import command
from sqlalchemy import create_engine, text

from linbound.store import accounts, careers, migrations, ranks, schema
from linbound.store.ranks import Board, BoardEntry, Ranking
from linbound.wire.codes import DEFAULT_GAME
from tests.store.support import NOW, OnPostgres, StoreTestCase, beat
from tests.support.postgres import postgres


class BoardTestCase(StoreTestCase):
    def assert_sorted(self, board, entries):
        """Every page and place is what sorting gives."""
        ordered = sorted(entries, key=lambda entry: (-entry.score, entry.account_id))
        scores = [entry.score for entry in ordered]
        wanted = [(entry.account_id, scores.index(entry.score) + 1) for entry in ordered]

        def check(connection):
            self.assertEqual(ranks.size(connection, DEFAULT_GAME, board), len(ordered))
            for at in range(len(ordered) + 2):
                page = ranks.span(connection, DEFAULT_GAME, board, at, 7)
                self.assertEqual(list(page.items()), wanted[at : at + 7])
            for at, entry in enumerate(ordered):
                self.assertEqual(ranks.place_of(connection, entry), Ranking(wanted[at][1], at))

        self.db.transact(check)


class RankTests(BoardTestCase):
    def test_like_sorting(self):
        """Through moves, with ties and at the edges of bands, the board is a sorted list."""
        random = Random(1)
        scores = [0, 1, 63, 64, 65, 1000, 1000, 1000, 4095, 4096, 70_000, ranks.TOP_SCORE]
        ids = [*random.sample(range(1, 20_000), 150), 2**ranks.ID_BITS - 1]
        entries = []
        for _ in range(3):
            moved = [
                BoardEntry(DEFAULT_GAME, Board.POINTS, random.choice(scores), each) for each in ids
            ]
            self.db.transact(ranks.replace, entries, moved)
            entries = moved
            self.assert_sorted(Board.POINTS, entries)
        self.assert_sorted(Board.RATING, [])
        self.db.transact(ranks.replace, entries, [])
        self.assertEqual(self.count(schema.progress.ranks), 0)

    def test_results_and_deletion(self):
        """Results put accounts on the boards, and deleting one takes it off."""
        random = Random(2)
        *players, idle = [self.create(f"p{letter}") for letter in "abcdefghi"]
        for _ in range(30):
            beat(self.db, *random.sample(players, 2))
        for gone in players.pop(), idle:
            self.assertTrue(self.db.transact(accounts.delete, gone.id))
            self.assertIsNone(self.find(gone.key))
        self.assertFalse(self.db.transact(accounts.delete, idle.id))
        left = [self.find(each.key) for each in players]
        self.assert_sorted(
            Board.RATING, [BoardEntry(DEFAULT_GAME, Board.RATING, a.rating, a.id) for a in left]
        )
        self.assert_sorted(
            Board.POINTS, [BoardEntry(DEFAULT_GAME, Board.POINTS, a.points, a.id) for a in left]
        )


class UpgradeTests(BoardTestCase):
    def unused_url(self):
        return f"sqlite:///{self.folder}/old"

    def test_upgrade(self):
        """Matches from before there were leaderboards count in ranks, history and statistics."""
        url = self.unused_url()
        engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
        config = migrations._config()
        self.addCleanup(engine.dispose)
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "0001")
            for rows in (
                "accounts VALUES (1, 'a', 'a', 'a', 'a', '', 0, 1003, 1, 2, 0),"
                " (2, 'b', 'b', 'b', 'b', '', 0, 1000, 0, 0, 0)",
                "matches VALUES ('new', 'hills', 'solo', 9), ('old', 'hills', 'solo', 5)",
                "match_players VALUES ('new', 1, 'A', true, 70, 0, 2),"
                " ('old', 1, 'A', false, 5, 0, 1)",
            ):
                connection.execute(text(f"INSERT INTO {rows}"))
            command.upgrade(config, "0005")
            connection.execute(text(f"UPDATE accounts SET mu = {70 / 3}, sigma = 8 WHERE id = 1"))
        self.db = self.open(url)
        self.assert_sorted(Board.POINTS, [BoardEntry(DEFAULT_GAME, Board.POINTS, 1003, 1)])
        veteran = self.find("a", NOW)
        self.assertEqual(veteran.records, {DEFAULT_GAME: (2, 1, 3, (70 / 3, 8))})
        [(second, _)] = self.db.transact(careers.history, veteran, DEFAULT_GAME, 1, 5)
        self.assertEqual((second.match_id, second.figures), ("old", {"damage": 5, "kills": 0}))
        self.assertEqual(
            self.db.transact(careers.totals, veteran, DEFAULT_GAME),
            [("", 2, 1, 0, {"damage": 75, "kills": 0, "deaths": 0, "shots": 0, "hits": 0})],
        )


class PostgresRankTests(OnPostgres, RankTests):
    pass


class PostgresUpgradeTests(UpgradeTests):
    def unused_url(self):
        return postgres().new_database()
