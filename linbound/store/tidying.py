"""Deletes the community's records once they are of no more use."""

from sqlalchemy import Connection, exists

from linbound.store import whispers
from linbound.store.batches import delete_some
from linbound.store.schema import bans, core
from linbound.store.schema import community as tables
from linbound.store.tickets import DAY

ADDRESSES_KEPT = 90 * DAY
CLOSED_REPORTS_KEPT = 30 * DAY
OPEN_REPORTS_KEPT = 180 * DAY
AUDIT_KEPT = 365 * DAY


def purge(connection: Connection, now: float) -> bool:
    """Delete a batch of each kind of old record. True means that more may be left."""
    more = False
    for time, kept in (
        (bans.c.expires_at, 0),
        (tables.mutes.c.expires_at, 0),
        (tables.address_sanctions.c.expires_at, 0),
        (tables.invitation_codes.c.expires_at, 0),
        (tables.guild_invitations.c.expires_at, 0),
        (tables.announcements.c.expires_at, 0),
        (core.password_links.c.expires_at, 0),
        (core.former_names.c.expires_at, 0),
        (tables.waiting_whispers.c.said_at, whispers.KEPT),
        (tables.sightings.c.seen_at, ADDRESSES_KEPT),
        (tables.reports.c.closed_at, CLOSED_REPORTS_KEPT),
        (tables.reports.c.created_at, OPEN_REPORTS_KEPT),
        (tables.audit_log.c.created_at, AUDIT_KEPT),
    ):
        more |= delete_some(connection, time.table, time <= now - kept)
    has_members = exists().where(tables.guild_members.c.guild_id == tables.guilds.c.id)
    return delete_some(connection, tables.guilds, ~has_members) or more
