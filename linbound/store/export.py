"""All that is stored about one account, without its secrets."""

import json
from typing import Any

from sqlalchemy import Connection, Select, Table, or_, select

from linbound.store import addresses, authority, people
from linbound.store.accounts import GameRecord, read
from linbound.store.authority import Actor
from linbound.store.people import Person
from linbound.store.schema import community, core, progress, tournaments
from linbound.store.schema.core import accounts
from linbound.wire.codes import DEFAULT_GAME

_OMITTED = {"id", "account_id", "password_hash", "digest", "key", "skeleton", "key_skeleton"}
_RELEASED_NAMES = {"role": "mobile", "mode": "room_type"}

_Queries = dict[str, Select[*tuple[Any, ...]]]


def export(connection: Connection, actor: Actor, login: str, now: float) -> str:
    """A JSON document, fit to hand to the account's owner: it does not say who reported them."""
    person = authority.administer(connection, actor, "export", login, now)
    return _document(connection, person, _queries(person), now)


def export_own(connection: Connection, login: str, now: float) -> str:
    """Like `export`, without the open reports about them, which no moderator has looked over."""
    person = people.named(connection, login)
    queries = _queries(person)
    for section in "reports_about", "reported_chat":
        queries[section] = queries[section].where(community.reports.c.closed_at.is_not(None))
    return _document(connection, person, queries, now)


def _document(connection: Connection, person: Person, queries: _Queries, now: float) -> str:
    [account] = _rows(connection, select(accounts).where(accounts.c.id == person.id))
    role = people.ROLES[person.rank]
    stored = read(connection, [person.id], now)[person.id]
    account |= _record(stored.record_in(DEFAULT_GAME)) | {"points": stored.points}
    account["records"] = {game: _record(record) for game, record in stored.records.items()}
    document: dict[str, object] = {"account": account | {"guest": person.is_guest, "role": role}}
    for section, query in queries.items():
        document[section] = list(map(_with_released_names, _rows(connection, query)))
    # The only bytes left are addresses.
    return json.dumps(document, indent=2, default=addresses.text_of)


def _queries(person: Person) -> _Queries:
    def own(table: Table, *columns: Any) -> Select[*tuple[Any, ...]]:
        query = select(*(columns or table.c)).select_from(table)
        return query.where(table.c.account_id == person.id)

    contacts, guilds, reports = community.contacts, community.guilds, community.reports
    members, invitations = community.guild_members, community.guild_invitations
    rivalries, played, audit = progress.rivalries, core.match_players, community.audit_log
    cup, entrants = tournaments.tournaments, tournaments.entrants
    guild, other = guilds.c.name.label("guild"), accounts.c.login
    report = reports.c.id.label("report"), *reports.c["reason", "created_at", "closed_at"]
    whispers = community.waiting_whispers
    return {
        "tickets": own(core.tickets),
        "password_link": own(core.password_links),
        "former_name": own(core.former_names),
        "announcements_seen": own(community.announcements_seen),
        "whispers_left": select(other, *whispers.c["text", "said_at"])
        .join_from(whispers, accounts, accounts.c.id == whispers.c.account_id)
        .where(whispers.c.author_id == person.id)
        .order_by(whispers.c.id),
        "whispers_waiting": own(whispers, other, *whispers.c["text", "said_at"])
        .join(accounts, accounts.c.id == whispers.c.author_id)
        .order_by(whispers.c.id),
        "last_seen": own(community.last_seen),
        "addresses": own(community.sightings),
        "bans": own(core.bans),
        "mutes": own(community.mutes),
        "contacts": own(contacts, other, contacts.c.relation).join(
            accounts, accounts.c.id == contacts.c.other_id
        ),
        "guild": own(members, guild, *members.c["appointed", "joined_at"]).join(guilds),
        "guild_invitations": own(
            invitations, guild, other.label("inviter"), invitations.c.expires_at
        )
        .join(guilds)
        .join(accounts, accounts.c.id == invitations.c.inviter_id),
        "holdings": own(progress.holdings),
        "ledger": own(progress.ledger).order_by(progress.ledger.c.id),
        "statistics": own(progress.statistics),
        "rivalries": own(rivalries, other, *rivalries.c["game", "wins", "lapses_at"]).outerjoin(
            accounts, accounts.c.id == rivalries.c.opponent_id
        ),
        "matches": own(played, played, *core.matches.c["map", "mode", "finished_at", "private"])
        .join(core.matches)
        .order_by(played.c.game, played.c.number),
        "tournaments": own(
            entrants, *cup.c["name", "game"], *entrants.c["seed", "rating", "removed"]
        )
        .join(cup)
        .order_by(cup.c.id),
        "reports_about": own(reports, *report),
        "reported_chat": own(reports, community.report_lines).join(community.report_lines),
        "reports_filed": select(other, *report)
        .join_from(reports, accounts, accounts.c.id == reports.c.account_id)
        .where(reports.c.reporter_id == person.id),
        "audit_log": select(
            *audit.c["created_at", "actor", "action", "target", "expires_at", "detail"]
        )
        .where(or_(audit.c.target_id == person.id, audit.c.actor_id == person.id))
        .order_by(audit.c.id),
    }


def _record(record: GameRecord) -> dict[str, object]:
    games, wins, points, skill = record
    mu, sigma = skill or (None, None)
    return {"games": games, "wins": wins, "points": points, "mu": mu, "sigma": sigma}


def _with_released_names(row: dict[str, Any]) -> dict[str, object]:
    """Programs that read exports find the default game's figures and names where they were."""
    if row.get("game") != DEFAULT_GAME:
        return row
    figures = row.pop("figures", {})
    return {_RELEASED_NAMES.get(name, name): value for name, value in (row | figures).items()}


def _rows(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[dict[str, object]]:
    return [
        {name: value for name, value in row.items() if name not in _OMITTED}
        for row in connection.execute(query).mappings()
    ]
