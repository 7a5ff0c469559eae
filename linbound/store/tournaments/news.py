"""What has happened in tournaments, kept until a world passes it on."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from linbound.store.schema.tournaments import news

AT_ONCE = 64


class TournamentNews(NamedTuple):
    """Only a `decided` pairing has a round and players. A correction is told as a new result.

    `winner` is a login, and is empty if there is none.
    """

    kind: Literal["created", "started", "decided", "finished", "cancelled"]
    tournament: int
    name: str
    game: str
    winner: str = ""
    round: int = 0
    players: tuple[str, ...] = ()
    decided_by: str = ""

    @property
    def sentence(self) -> str:
        """For people. It holds names that people chose."""
        if self.kind == "decided":
            outcome = f"{self.winner} wins" if self.winner else "nobody wins"
            how = _HOW.get(self.decided_by, "")
            return f"{self.name}, round {self.round}, {' v '.join(self.players)}: {outcome}{how}."
        return {
            "created": f"Tournament {self.tournament}, {self.name}, is open for entries.",
            "started": f"The tournament {self.name} has begun.",
            "finished": f"{self.winner or 'Nobody'} has won the tournament {self.name}.",
            "cancelled": f"The tournament {self.name} has been cancelled.",
        }[self.kind]


_HOW = {
    "no-show": " after a no-show",
    "removal": " after a withdrawal",
    "referee": " by the referee's decision",
    "seed": " as the better seed",
}


def add(connection: Connection, items: Sequence[TournamentNews]) -> None:
    if items:
        connection.execute(insert(news), [{"content": each._asdict()} for each in items])


def take(connection: Connection) -> list[TournamentNews]:
    """Remove and return the oldest, up to AT_ONCE."""
    ids = connection.scalars(select(news.c.id).order_by(news.c.id).limit(AT_ONCE)).all()
    if not ids:
        return []
    taken = connection.execute(delete(news).where(news.c.id.in_(ids)).returning(news))
    items = [TournamentNews(**content) for _, content in sorted(taken, key=lambda row: row.id)]
    return [each._replace(players=tuple(each.players)) for each in items]
