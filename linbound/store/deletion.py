"""Deleting an account, and finding out whom that concerns."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, select

from linbound.store import accounts, addresses, authority, guilds, tombstones
from linbound.store.authority import Actor, Subject
from linbound.store.schema import match_players, matches
from linbound.store.schema.community import contacts
from linbound.store.standing import Guild
from linbound.store.tickets import DAY, GUEST_LIFETIME
from linbound.store.tournaments import records as tournaments

GUESTS_AT_ONCE = 20
# A crash can lose the times of a day's later visits, which a ticket would then outlast.
GUESTS_KEPT = GUEST_LIFETIME + 2 * DAY


class Deleted(NamedTuple):
    """An account that has gone, those who had it on their lists, and who now leads its guild."""

    id: int
    login: str
    contacts: list[int]
    guild: Guild | None
    heir: str | None


def delete_account(connection: Connection, actor: Actor, login: str, now: float) -> Deleted:
    """Delete an account of a lower rank than the actor's, who must be an admin."""
    person = authority.administer(connection, actor, "delete", login, now)
    return _delete(connection, person.id, person.login)


def delete_own(connection: Connection, account_id: int, login: str, now: float) -> Deleted:
    """Delete a locked account at its owner's wish."""
    actor, subject = Actor(account_id, login), Subject(login, account_id)
    authority.record(connection, actor, "delete", subject, "", now)
    return _delete(connection, account_id, login)


def delete_abandoned_guests(connection: Connection, now: float) -> list[Deleted]:
    """Delete up to GUESTS_AT_ONCE guests whom no ticket can bring back."""
    ids = addresses.abandoned_guests(connection, now - GUESTS_KEPT, GUESTS_AT_ONCE)
    guests = accounts.lock(connection, ids, now).values()
    # Another daemon may have given one a password in the meantime.
    return [_delete(connection, each.id, each.login) for each in guests if not each.password_hash]


def delete_again(connection: Connection, account_ids: list[int]) -> None:
    """Delete accounts that a restore has brought back."""
    for account_id in account_ids:
        for account in accounts.lock(connection, [account_id], now=0).values():
            _delete(connection, account.id, account.login)


def _delete(connection: Connection, account_id: int, login: str) -> Deleted:
    listing = select(contacts.c.account_id).where(contacts.c.other_id == account_id)
    listed_by = list(connection.scalars(listing))
    guild, heir = None, None
    if guilds.guild_of(connection, account_id):
        guild, heir = guilds.leave(connection, account_id)
    played = select(match_players.c.match_id).where(match_players.c.account_id == account_id)
    shared = exists().where(
        match_players.c.match_id == matches.c.id, match_players.c.account_id != account_id
    )
    connection.execute(delete(matches).where(matches.c.id.in_(played), ~shared))
    tournaments.touch(connection, account_id)
    tombstones.note(connection, account_id)
    accounts.delete(connection, account_id)
    return Deleted(account_id, login, listed_by, guild, heir.login if heir else None)
