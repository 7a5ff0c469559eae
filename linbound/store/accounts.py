"""Accounts and their bans."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from math import ceil, inf
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from linbound.store import bulk, former_names, names, ranks, tickets
from linbound.store.identity.levels import STARTING_POINTS
from linbound.store.identity.names import Name, name_key
from linbound.store.identity.rating import STARTING_RATING, Skill
from linbound.store.names import NameTaken
from linbound.store.ranks import Board, BoardEntry
from linbound.store.schema import accounts, bans
from linbound.wire.codes import DEFAULT_GAME, Refusal, Status


class NotAGuest(Refusal):
    """The account already has a password, or is gone."""

    def __init__(self) -> None:
        super().__init__(Status.INVALID, "This account has just been registered.")


class Sanction(NamedTuple):
    """A ban or a mute. One that never ends has no expires_at."""

    reason: str
    expires_at: float | None

    @property
    def end(self) -> float:
        return inf if self.expires_at is None else self.expires_at

    @property
    def term(self) -> str:
        """How long it lasts, in words."""
        if self.expires_at is None:
            return "for good"
        minute = datetime.fromtimestamp(ceil(self.expires_at / 60) * 60, UTC)
        return f"until {minute:%Y-%m-%d %H:%M} UTC"


class Worn(NamedTuple):
    """An item that was put on, and may have expired since."""

    slot: str
    item: str
    expires_at: float | None


class GameRecord(NamedTuple):
    """How an account has done in one game. It has no skill until its first rated match."""

    games: int = 0
    wins: int = 0
    points: int = 0
    skill: Skill | None = None


_NEVER_PLAYED = GameRecord()


@dataclass(frozen=True, slots=True)
class Account:
    """An account as it was when read. A guest has no password_hash.

    Gold and points are shared by all games. `wins`, `games`, `skill` and `rating` are those of
    the default game.
    """

    id: int
    login: str
    key: str
    password_hash: str | None = field(repr=False)
    gold: int
    points: int
    ban: Sanction | None
    worn: tuple[Worn, ...] = ()
    records: Mapping[str, GameRecord] = field(default_factory=dict, hash=False)
    is_program: bool = False
    off_boards: bool = False

    @property
    def is_guest(self) -> bool:
        return self.password_hash is None

    @property
    def wins(self) -> int:
        return self.record_in(DEFAULT_GAME).wins

    @property
    def games(self) -> int:
        return self.record_in(DEFAULT_GAME).games

    @property
    def skill(self) -> Skill | None:
        return self.skill_in(DEFAULT_GAME)

    @property
    def rating(self) -> int:
        return self.rating_in(DEFAULT_GAME)

    def record_in(self, game: str) -> GameRecord:
        return self.records.get(game, _NEVER_PLAYED)

    def skill_in(self, game: str) -> Skill | None:
        return self.record_in(game).skill

    def rating_in(self, game: str) -> int:
        return skill.rating if (skill := self.skill_in(game)) else STARTING_RATING

    def points_in(self, game: str) -> int:
        """Its points, without those that it gained or lost in other games."""
        elsewhere = sum(record.points for other, record in self.records.items() if other != game)
        return max(0, self.points - elsewhere)

    def entries(self) -> Iterator[BoardEntry]:
        """Its scores on the leaderboards that it has played its way onto."""
        if self.off_boards:
            return
        for game, record in self.records.items():
            yield BoardEntry(game, Board.POINTS, self.points_in(game), self.id)
            if record.skill:
                yield BoardEntry(game, Board.RATING, record.skill.rating, self.id)


_IN_FORCE = bans.c.expires_at.is_(None) | (bans.c.expires_at > bindparam("now"))
# One row for each ban in force, with an account's longest ban last.
_SELECT = (
    select(
        *accounts.c["id", "login", "key", "password_hash", "gold", "points", "worn", "records"],
        *accounts.c["marked_by", "off_boards"],
        *bans.c["reason", "expires_at"],
    )
    .outerjoin_from(accounts, bans, (bans.c.account_id == accounts.c.id) & _IN_FORCE)
    .order_by(accounts.c.id, bans.c.expires_at.nulls_last(), bans.c.id)
)
_FIND = _SELECT.where(names.key_matches(accounts))
_READ = _SELECT.where(accounts.c.id.in_(bindparam("ids")))
# FOR NO KEY UPDATE, which lets other daemons go on adding rows that refer to these.
_LOCK = _READ.with_for_update(of=accounts, key_share=True)
_INSERT = insert(accounts).values(gold=0, points=STARTING_POINTS).returning(accounts.c.id)
_UPDATE = update(accounts).where(accounts.c.id == bindparam("account"))
_SAVE = "UPDATE accounts SET gold = ?, points = ?, worn = ?, records = ? WHERE id = ?"
_DELETE = accounts.delete().where(accounts.c.id == bindparam("account"))
_UPDATE_GUEST = _UPDATE.where(accounts.c.password_hash.is_(None))
_NAMESAKES = select(accounts.c.id).where(
    or_(*(accounts.c[name] == bindparam(name) for name in ("key", "skeleton", "key_skeleton")))
)
_KEY = select(accounts.c.key).where(accounts.c.id == bindparam("account"))
_INSERT_BAN = insert(bans)


def create(connection: Connection, name: Name, password_hash: str | None, now: float) -> Account:
    """Add an account, or raise NameTaken."""
    with _claiming(connection, name, now):
        account_id = connection.execute(
            _INSERT,
            {**_columns(name), "password_hash": password_hash, "created_at": now},
        ).scalar_one()
    return lock(connection, [account_id], now)[account_id]


def require_free(connection: Connection, name: Name, owner_id: int | None = None) -> None:
    """Raise NameTaken if another account has this name, or one that looks like it."""
    name = _as_held(connection, name, owner_id)
    if set(connection.scalars(_NAMESAKES, _columns(name))) - {owner_id}:
        raise NameTaken


def find(connection: Connection, key: str, now: float) -> Account | None:
    """Return the account that a key from `name_key` stands for."""
    found = _by_id(connection.execute(_FIND, {**names.keys(key), "now": now}))
    return next(iter(found.values()), None)


def read(connection: Connection, ids: Collection[int], now: float) -> dict[int, Account]:
    """Return accounts by id."""
    return _by_id(connection.execute(_READ, {"ids": list(ids), "now": now}))


def lock(connection: Connection, ids: Collection[int], now: float) -> dict[int, Account]:
    """Return accounts by id. Nobody else can change them until the transaction ends."""
    return _by_id(connection.execute(_LOCK, {"ids": list(ids), "now": now}))


def save(connection: Connection, before: Iterable[Account], after: Collection[Account]) -> None:
    """Store locked accounts' new gold, progress and worn items, and keep their ranks right."""
    rows = [
        (each.gold, each.points, bulk.as_json(each.worn), bulk.as_json(each.records), each.id)
        for each in after
    ]
    bulk.execute(connection, _SAVE, rows)
    ranks.replace(connection, _entries(before), _entries(after))


def delete(connection: Connection, account_id: int) -> bool:
    """Remove an account with its ranks and all that it owns. False means that there was none."""
    found = lock(connection, [account_id], now=0)
    connection.execute(_DELETE, {"account": account_id})
    ranks.replace(connection, _entries(found.values()), [])
    return bool(found)


def promote_guest(
    connection: Connection, account_id: int, name: Name, password_hash: str, now: float
) -> Account:
    """Give a guest a password and perhaps a new name, or raise NameTaken or NotAGuest."""
    name = _as_held(connection, name, account_id)
    with _claiming(connection, name, now, account_id):
        changed = connection.execute(
            _UPDATE_GUEST, {"account": account_id, **_columns(name), "password_hash": password_hash}
        ).rowcount
    if not changed:
        raise NotAGuest
    tickets.revoke_all(connection, account_id)  # A guest's may have travelled in plaintext.
    return lock(connection, [account_id], now)[account_id]


def rename(connection: Connection, account_id: int, name: Name, now: float) -> Account:
    """Give a locked account a new name, or raise NameTaken. It holds the old one for a while."""
    former_names.hold(connection, account_id, now)
    name = _as_held(connection, name, account_id)
    with _claiming(connection, name, now, account_id):
        connection.execute(_UPDATE, {"account": account_id, **_columns(name)})
    return lock(connection, [account_id], now)[account_id]


def mark(
    connection: Connection, before: Account, marked_by: str | None, off_boards: bool
) -> Account:
    """Say who has marked a locked account as a program, if anyone, and keep its ranks right."""
    marks = {"marked_by": marked_by, "off_boards": off_boards}
    connection.execute(_UPDATE, {"account": before.id, **marks})
    after = replace(before, is_program=marked_by is not None, off_boards=off_boards)
    ranks.replace(connection, before.entries(), after.entries())
    return after


def change_password(connection: Connection, account_id: int, password_hash: str) -> None:
    """Set the password, and revoke every ticket and any password link."""
    connection.execute(_UPDATE, {"account": account_id, "password_hash": password_hash})
    tickets.revoke_all(connection, account_id)


def ban(
    connection: Connection, account_id: int, reason: str, expires_at: float | None, now: float
) -> None:
    """Ban an account until expires_at, or for good. Of several bans, the longest counts."""
    connection.execute(
        _INSERT_BAN,
        {"account_id": account_id, "reason": reason, "expires_at": expires_at, "created_at": now},
    )


@contextmanager
def _claiming(
    connection: Connection, name: Name, now: float, owner_id: int | None = None
) -> Iterator[None]:
    if names.is_shadowed(connection, accounts, name, owner_id):
        raise NameTaken
    try:
        # The savepoint keeps a PostgreSQL transaction usable after the conflict.
        with connection.begin_nested():
            yield
            # Only now, as the claim may have waited for another daemon to give the name up.
            if former_names.is_held(connection, name, owner_id, now):
                raise NameTaken
    except IntegrityError:
        raise NameTaken from None


def _as_held(connection: Connection, name: Name, owner_id: int | None) -> Name:
    """A guest who has an older namesake keeps the key that tells the two apart."""
    held = connection.scalar(_KEY, {"account": owner_id})
    return replace(name, key=held) if held and held == name_key(name.display) else name


def _columns(name: Name) -> dict[str, str]:
    return {
        "login": name.display,
        "key": name.key,
        "skeleton": name.skeleton,
        "key_skeleton": name.key_skeleton,
    }


def _entries(owners: Iterable[Account]) -> list[BoardEntry]:
    return [entry for account in owners for entry in account.entries()]


def _by_id(rows: Iterable[Sequence[Any]]) -> dict[int, Account]:
    found = {}
    for id_, login, key, secret, gold, points, worn, played, marked_by, off, reason, end in rows:
        in_force = None if reason is None else Sanction(reason, end)
        outfit = tuple(map(Worn._make, worn)) if worn else ()
        records = {
            game: GameRecord(games, wins, earned, skill and Skill(*skill))
            for game, (games, wins, earned, skill) in (played or {}).items()
        }
        progress = gold, points, in_force, outfit, records
        found[id_] = Account(id_, login, key, secret, *progress, marked_by is not None, off)
    return found
