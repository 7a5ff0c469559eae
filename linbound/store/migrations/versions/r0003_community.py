"""Friends, guilds and moderation."""

from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, Text

from linbound.store.migrations.tables import ID, create, reference, required

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_ties()
    _add_moderation()


def _add_ties() -> None:
    key = {"account_id": reference(), "other_id": reference(index=True)}
    create("contacts", key, relation=Text)
    names = {name: required(Text, unique=True) for name in ("key", "skeleton", "key_skeleton")}
    create("guilds", {"id": ID}, name=Text, **names, sqlite_autoincrement=True)
    create(
        "guild_members",
        {"account_id": reference()},
        guild_id=reference("guilds", index=True),
        appointed=Boolean,
        joined_at=Double,
    )
    key = {"account_id": reference(), "guild_id": reference("guilds", index=True)}
    create("guild_invitations", key, inviter_id=reference(index=True), expires_at=Double)


def _add_moderation() -> None:
    create("staff", {"account_id": reference()}, rank=Integer)
    terms = {"reason": Text, "created_at": Double}
    create("mutes", {"account_id": reference()}, **terms, expires_at=Column(Double))
    create(
        "address_sanctions",
        {"id": ID},
        measure=Text,
        block=Text,
        low=required(LargeBinary, index=True),
        high=LargeBinary,
        **terms,
        expires_at=Column(Double),
    )
    key: dict[str, object] = {
        "account_id": reference(),
        "address": required(LargeBinary, index=True),
    }
    create("sightings", key, seen_at=Double)
    create("last_seen", {"account_id": reference()}, seen_at=Double)
    create(
        "audit_log",
        {"id": ID},
        created_at=Double,
        actor=Text,
        action=Text,
        target=Text,
        expires_at=Column(Double),
        detail=Text,
    )
    create(
        "reports",
        {"id": ID},
        account_id=reference(index=True),
        reporter_id=reference(index=True),
        **terms,
        closed_at=Column(Double, index=True),
        sqlite_autoincrement=True,
    )
    key = {"report_id": reference("reports"), "position": Integer}
    create("report_lines", key, said_at=Double, scope=Text, text=Text)
    create("invitation_codes", {"digest": LargeBinary}, maker=Text, expires_at=Double)
