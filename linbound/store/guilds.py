"""Guilds, their members and their invitations."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from linbound.store import contacts, names, people
from linbound.store.identity.names import Name, name_key
from linbound.store.people import Person
from linbound.store.schema import accounts
from linbound.store.schema.community import guild_invitations, guild_members, guilds
from linbound.store.standing import Guild
from linbound.store.tickets import DAY
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import GuildInvitation, Relation

MAX_MEMBERS = 100
INVITATIONS_KEPT = 20
INVITATION_LIFETIME = 14 * DAY

_MEMBER, _INVITED = guild_members.c, guild_invitations.c
_GUILDS = select(guilds.c.id, guilds.c.name)
_NAMED = _GUILDS.where(names.key_matches(guilds))


class RosterEntry(NamedTuple):
    id: int
    login: str
    points: int


def guild_of(connection: Connection, account_id: int) -> Guild | None:
    query = _GUILDS.join_from(guilds, guild_members).where(_MEMBER.account_id == account_id)
    found = connection.execute(query).first()
    return Guild(*found) if found else None


def named(connection: Connection, name: str) -> Guild:
    """Return the guild with a name as someone typed it, or refuse."""
    found = connection.execute(_NAMED, names.keys(name_key(name))).first()
    if found is None:
        raise Refusal(Status.NOT_FOUND, "There is no such guild.")
    return Guild(*found)


def members(connection: Connection, guild: Guild) -> list[RosterEntry]:
    """The leader, then the others in the order that they joined."""
    rows = connection.execute(
        select(*accounts.c["id", "login", "points"])
        .join_from(guild_members, accounts)
        .where(_MEMBER.guild_id == guild.id)
        .order_by(_MEMBER.appointed.desc(), _MEMBER.joined_at, _MEMBER.account_id)
    )
    return [RosterEntry(*row) for row in rows]


def invitations(connection: Connection, account_id: int, now: float) -> list[GuildInvitation]:
    """The guilds that an account may join."""
    rows = connection.execute(
        select(guilds.c.name, accounts.c.login)
        .join_from(guild_invitations, guilds)
        .join(accounts, accounts.c.id == _INVITED.inviter_id)
        .where(_INVITED.account_id == account_id, _INVITED.expires_at > now)
        .order_by(_INVITED.expires_at)
    )
    return [GuildInvitation(*row) for row in rows]


def create(connection: Connection, account_id: int, name: Name, now: float) -> Guild:
    """Found a guild, with the account as its leader."""
    _require_unattached(connection, account_id, "Leave your guild first.")
    if names.is_shadowed(connection, guilds, name):
        raise names.NameTaken
    founding = insert(guilds).values(
        name=name.display, key=name.key, skeleton=name.skeleton, key_skeleton=name.key_skeleton
    )
    try:
        guild = Guild(connection.execute(founding.returning(guilds.c.id)).one().id, name.display)
    except IntegrityError:
        raise names.NameTaken from None
    _enrol(connection, guild, account_id, now, appointed=True)
    return guild


def invite(
    connection: Connection, leader_id: int, login: str, now: float
) -> tuple[Guild, Person | None]:
    """Let an account join. Returns whom to tell: nobody, if the leader is blocked."""
    invitee = people.named(connection, login)
    _require_unattached(connection, invitee.id, "That player is in a guild already.")
    guild, roster = _led_by(connection, leader_id)
    _require_space(roster)
    if contacts.relation(connection, invitee.id, leader_id) is Relation.BLOCKED:
        return guild, None
    theirs = _INVITED.account_id == invitee.id
    newest_others = (
        select(_INVITED.guild_id)
        .where(theirs, _INVITED.guild_id != guild.id)
        .order_by(_INVITED.expires_at.desc())
        .limit(INVITATIONS_KEPT - 1)
    )
    connection.execute(
        delete(guild_invitations).where(theirs, _INVITED.guild_id.not_in(newest_others))
    )
    connection.execute(
        insert(guild_invitations).values(
            account_id=invitee.id,
            guild_id=guild.id,
            inviter_id=leader_id,
            expires_at=now + INVITATION_LIFETIME,
        )
    )
    return guild, invitee


def join(connection: Connection, account_id: int, name: str, now: float) -> Guild:
    """Take up an invitation."""
    _require_unattached(connection, account_id, "Leave your guild first.")
    guild = named(connection, name)
    roster = _locked_roster(connection, guild)
    _use_invitation(connection, account_id, guild, now)
    _require_space(roster)
    _enrol(connection, guild, account_id, now, appointed=False)
    return guild


def decline(connection: Connection, account_id: int, name: str, now: float) -> None:
    """Turn an invitation down."""
    _use_invitation(connection, account_id, named(connection, name), now)


def leave(connection: Connection, account_id: int) -> tuple[Guild, RosterEntry | None]:
    """Leave one's guild, which goes if it is then empty. Returns its new leader, if it has one."""
    guild, roster = _own(connection, account_id)
    connection.execute(delete(guild_members).where(_MEMBER.account_id == account_id))
    if len(roster) == 1:
        connection.execute(delete(guilds).where(guilds.c.id == guild.id))
    elif roster[0].id == account_id:
        return guild, roster[1]
    return guild, None


def expel(connection: Connection, leader_id: int, login: str) -> tuple[Guild, Person]:
    """Take another member out."""
    guild, member = _follower(connection, leader_id, login)
    connection.execute(delete(guild_members).where(_MEMBER.account_id == member.id))
    return guild, member


def hand_over(connection: Connection, leader_id: int, login: str) -> tuple[Guild, Person]:
    """Make another member the leader."""
    guild, member = _follower(connection, leader_id, login)
    connection.execute(
        update(guild_members)
        .where(_MEMBER.guild_id == guild.id)
        .values(appointed=_MEMBER.account_id == member.id)
    )
    return guild, member


def _require_unattached(connection: Connection, account_id: int, objection: str) -> None:
    people.lock(connection, account_id)
    if guild_of(connection, account_id):
        raise Refusal(Status.INVALID, objection)


def _require_space(roster: list[RosterEntry]) -> None:
    if len(roster) >= MAX_MEMBERS:
        raise Refusal(Status.FULL, f"The guild is full, with {MAX_MEMBERS} members.")


def _use_invitation(connection: Connection, account_id: int, guild: Guild, now: float) -> None:
    using = delete(guild_invitations).where(
        _INVITED.account_id == account_id, _INVITED.guild_id == guild.id, _INVITED.expires_at > now
    )
    if not connection.execute(using).rowcount:
        raise Refusal(Status.FORBIDDEN, "You have no invitation from that guild.")


def _enrol(
    connection: Connection, guild: Guild, account_id: int, now: float, appointed: bool
) -> None:
    connection.execute(delete(guild_invitations).where(_INVITED.account_id == account_id))
    connection.execute(
        insert(guild_members).values(
            account_id=account_id, guild_id=guild.id, appointed=appointed, joined_at=now
        )
    )


def _locked_roster(connection: Connection, guild: Guild) -> list[RosterEntry]:
    connection.execute(_GUILDS.where(guilds.c.id == guild.id).with_for_update())
    return members(connection, guild)


def _own(connection: Connection, account_id: int) -> tuple[Guild, list[RosterEntry]]:
    if guild := guild_of(connection, account_id):
        roster = _locked_roster(connection, guild)
        if any(member.id == account_id for member in roster):  # Not expelled while we waited.
            return guild, roster
    raise Refusal(Status.INVALID, "You are not in a guild.")


def _led_by(connection: Connection, leader_id: int) -> tuple[Guild, list[RosterEntry]]:
    guild, roster = _own(connection, leader_id)
    if roster[0].id != leader_id:
        raise Refusal(Status.FORBIDDEN, "Only the guild's leader may do that.")
    return guild, roster


def _follower(connection: Connection, leader_id: int, login: str) -> tuple[Guild, Person]:
    guild, roster = _led_by(connection, leader_id)
    person = people.named(connection, login)
    if all(member.id != person.id for member in roster[1:]):
        raise Refusal(Status.NOT_FOUND, "No other member of your guild has that name.")
    return guild, person
