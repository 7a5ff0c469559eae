"""Deletes the community's records once they are of no more use."""

from sqlalchemy import Connection, delete, exists

from linbound.store.schema import bans
from linbound.store.schema import community as tables
from linbound.store.tickets import DAY

ADDRESSES_KEPT = 90 * DAY
CLOSED_REPORTS_KEPT = 30 * DAY
OPEN_REPORTS_KEPT = 180 * DAY
AUDIT_KEPT = 365 * DAY


def purge(connection: Connection, now: float) -> None:
    """Delete what has expired or grown old, and guilds whose last account was deleted."""
    for time, kept in (
        (bans.c.expires_at, 0),
        (tables.mutes.c.expires_at, 0),
        (tables.address_sanctions.c.expires_at, 0),
        (tables.invitation_codes.c.expires_at, 0),
        (tables.guild_invitations.c.expires_at, 0),
        (tables.sightings.c.seen_at, ADDRESSES_KEPT),
        (tables.reports.c.closed_at, CLOSED_REPORTS_KEPT),
        (tables.reports.c.created_at, OPEN_REPORTS_KEPT),
        (tables.audit_log.c.created_at, AUDIT_KEPT),
    ):
        connection.execute(delete(time.table).where(time <= now - kept))
    has_members = exists().where(tables.guild_members.c.guild_id == tables.guilds.c.id)
    connection.execute(delete(tables.guilds).where(~has_members))
