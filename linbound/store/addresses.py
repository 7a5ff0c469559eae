"""Where and when accounts were seen.

An `origin` is the 4 bytes of an IPv4 address, or the first 8 of an IPv6 one. Its key has its
length in front, so that the keys of a block make one range that holds no other.
"""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Network
from typing import NamedTuple, Self

from sqlalchemy import Connection, Double, bindparam, delete, func, insert, select, update

from linbound.store import upserts
from linbound.store.schema import accounts
from linbound.store.schema.community import last_seen, sightings
from linbound.wire.codes import Refusal, Status

KEPT_PER_ACCOUNT = 16
# The widest block, as the bytes that its origins share, for each length of origin.
_SHARED_BYTES = {4: 1, 8: 3}

_OWNED = sightings.c.account_id == bindparam("owner")
_NEWEST_OTHERS = (
    select(sightings.c.address)
    .where(_OWNED, sightings.c.address != bindparam("here"))
    .order_by(sightings.c.seen_at.desc())
    .limit(KEPT_PER_ACCOUNT - 1)
)
_MAKE_ROOM = delete(sightings).where(_OWNED, sightings.c.address.not_in(_NEWEST_OTHERS))
_RENEW_SIGHTING = update(sightings).where(_OWNED, sightings.c.address == bindparam("here"))
_ADD_SIGHTING = insert(sightings)
_SET_TIME = upserts.replacing(last_seen)
_TIME = bindparam("time", type_=Double)
_ADVANCE_SIGHTING = _RENEW_SIGHTING.where(sightings.c.seen_at < _TIME).values(seen_at=_TIME)
_ADVANCE_TIME = (
    update(last_seen)
    .where(last_seen.c.account_id == bindparam("owner"), last_seen.c.seen_at < _TIME)
    .values(seen_at=_TIME)
)


class Sighting(NamedTuple):
    account_id: int
    origin: bytes
    time: float


class Block(NamedTuple):
    """A range of origins: as people write it, and its lowest and highest key."""

    text: str
    low: bytes
    high: bytes

    @classmethod
    def covering(cls, network: IPv4Network | IPv6Network) -> Self:
        """The block of a network, widened to a /64 for IPv6. Refuses one that is too wide."""
        if network.prefixlen > 64:
            network = network.supernet(new_prefix=64)
        low, high = network[0].packed[:8], network[-1].packed[:8]
        widest = 8 * _SHARED_BYTES[len(low)]
        if network.prefixlen < widest:
            raise Refusal(Status.INVALID, f"That block is wider than a /{widest}.")
        text = str(network[0] if network.num_addresses == 1 else network)
        return cls(text, key_of(low), key_of(high))

    def holds(self, origin: bytes) -> bool:
        return self.low <= key_of(origin) <= self.high


def key_of(origin: bytes) -> bytes:
    return bytes([len(origin)]) + origin


def floor_of(origin: bytes) -> bytes:
    """A key that no block holding this origin starts below."""
    return key_of(origin)[: 1 + _SHARED_BYTES[len(origin)]]


def text_of(key: bytes) -> str:
    """A key as people write it."""
    origin = key[1:]
    return str(IPv4Address(origin) if len(origin) == 4 else IPv6Network((origin + bytes(8), 64)))


def note_sighting(connection: Connection, account_id: int, origin: bytes, now: float) -> None:
    """Record a login, and forget the account's oldest addresses beyond KEPT_PER_ACCOUNT."""
    key, seen = key_of(origin), {"account_id": account_id, "seen_at": now}
    # This comes first, since its row's lock keeps two daemons from noting one account at once.
    connection.execute(_SET_TIME, seen)
    here = {"owner": account_id, "here": key}
    if not connection.execute(_RENEW_SIGHTING, {**here, "seen_at": now}).rowcount:
        connection.execute(_MAKE_ROOM, here)
        connection.execute(_ADD_SIGHTING, {**seen, "address": key})


def advance(connection: Connection, visits: Sequence[Sighting]) -> None:
    """Move on the times that `note_sighting` recorded. Pass them sorted, to avoid a deadlock."""
    rows = [
        {"owner": owner, "here": key_of(origin), "time": time} for owner, origin, time in visits
    ]
    connection.execute(_ADVANCE_TIME, rows)
    connection.execute(_ADVANCE_SIGHTING, rows)


def abandoned_guests(connection: Connection, unseen_since: float, limit: int) -> list[int]:
    """The ids of guests who have not logged in since a time, give or take a day."""
    seen_at = func.coalesce(last_seen.c.seen_at, accounts.c.created_at)
    return list(
        connection.scalars(
            select(accounts.c.id)
            .outerjoin_from(accounts, last_seen)
            .where(accounts.c.password_hash.is_(None), seen_at < unseen_since)
            .order_by(accounts.c.id)
            .limit(limit)
        )
    )
