"""Every request type, in an order in which each succeeds. Many trios of bots take each step."""

from benchmarks.cast import FEW, LINE, TRIOS, Cast, Trio
from benchmarks.match_script import games, matches, rooms, tournaments
from benchmarks.population import PASSWORD, login_of
from linbound.wire.codes import PROTOCOL_VERSION, Code, Scope
from linbound.wire.community_events import GUILD_SCOPE


def arrive(cast: Cast, accounts: range, ticket: str) -> None:
    cast.trios = cast.connect(accounts)
    cast.do(Code.TICKET_LOGIN, lambda t: (t.a, t.a.login, ticket, PROTOCOL_VERSION))
    cast.do(Code.TICKET_LOGIN, lambda t: (t.b, t.b.login, ticket, PROTOCOL_VERSION))
    cast.time(Code.TICKET_LOGIN, lambda t: (t.c, t.c.login, ticket, PROTOCOL_VERSION))


def leave(cast: Cast) -> None:
    cast.time(Code.LOGOUT, lambda t: (t.c,))
    cast.players.hang_up([trio.c.bot for trio in cast.trios])
    cast.players.log_out([actor.bot for trio in cast.trios for actor in (trio.a, trio.b)])


def absent(trio: Trio) -> str:
    """The login of an account that stays offline."""
    return login_of(trio.a.account + 3 * TRIOS)


def accounts(cast: Cast) -> None:
    cast.time(Code.PING, lambda t: (t.a,))
    cast.time(Code.WORLDS, lambda t: (t.a,))
    cast.time(Code.RELAX_ACKS, lambda t: (t.a,))  # The bots go on acking at once.
    cast.time(Code.PLAYER_INFO, lambda t: (t.a, t.b.login), variant="online")
    cast.time(Code.ROLE, lambda t: (t.a,), variant="admission")
    new = cast.connect([trio.a.account for trio in cast.trios for _ in range(3)])
    cast.time(Code.GUEST_LOGIN, lambda t: (t.a, f"v{t.a.login}", PROTOCOL_VERSION), new)
    tickets, few = {trio: trio.answer[1] for trio in new}, new[:FEW]
    cast.time(Code.SEND_TICKET, lambda t: (t.a, "LinBound", f"v{t.a.login}", tickets[t]), new)
    cast.time(Code.COLLECT_TICKET, lambda t: (t.c, t.answer[0]), new)
    cast.time(Code.END_TICKET, lambda t: (t.c, f"v{t.a.login}", tickets[t]), few)
    cast.time(Code.REGISTER, lambda t: (t.b, f"r{t.a.login}", PASSWORD), few)
    cast.time(Code.LOGIN, lambda t: (t.b, f"r{t.a.login}", PASSWORD, PROTOCOL_VERSION), few)
    cast.time(Code.CHANGE_PASSWORD, lambda t: (t.b, PASSWORD, PASSWORD.upper()), few)
    guests = new[FEW:]
    cast.time(Code.MARK_PROGRAM, lambda t: (t.a, 1), guests)
    cast.time(Code.RENAME, lambda t: (t.a, f"w{t.a.login}"), guests)
    cast.time(Code.EXPORT_OWN_ACCOUNT, lambda t: (t.a,), guests)
    cast.players.expect_closing(trio.a.bot for trio in guests)
    cast.time(Code.DELETE_OWN_ACCOUNT, lambda t: (t.a, f"w{t.a.login}"), guests)
    cast.players.hang_up([trio.a.bot for trio in guests])
    cast.players.log_out([t.a.bot for t in few] + [each.bot for t in new for each in (t.b, t.c)])
    cast.time(Code.PLAYER_INFO, lambda t: (t.a, absent(t)), variant="offline")


def chat(cast: Cast) -> None:
    cast.time(Code.CHAT, lambda t: (t.b, "", LINE), to=lambda t: Scope.CHANNEL, variant="channel")
    cast.time(Code.CHAT, lambda t: (t.a, "", LINE), to=lambda t: t.b.login, variant="whisper")
    cast.time(Code.CHAT, lambda t: (t.a, "", LINE), to=absent, variant="offline")
    cast.time(Code.SERVER_CHAT, lambda t: (t.a, LINE), cast.trios[:1])


def friends(cast: Cast) -> None:
    cast.time(Code.ADD_FRIEND, lambda t: (t.a, t.b.login), variant="ask")
    cast.time(Code.ADD_FRIEND, lambda t: (t.b, t.a.login), variant="accept")
    cast.time(Code.FRIENDS, lambda t: (t.a,))
    cast.time(Code.REMOVE_FRIEND, lambda t: (t.a, t.b.login))
    cast.time(Code.BLOCK, lambda t: (t.a, t.b.login, 1))
    cast.do(Code.BLOCK, lambda t: (t.a, t.b.login, 0))


def guilds(cast: Cast) -> None:
    cast.time(Code.CREATE_GUILD, lambda t: (t.a, t.guild))
    cast.time(Code.GUILD_INVITE, lambda t: (t.a, t.b.login))
    cast.do(Code.GUILD_INVITE, lambda t: (t.a, t.c.login))
    cast.time(Code.JOIN_GUILD, lambda t: (t.b, t.guild))
    cast.do(Code.JOIN_GUILD, lambda t: (t.c, t.guild))
    cast.time(Code.GUILD, lambda t: (t.a,))
    cast.time(Code.CHAT, lambda t: (t.a, "", LINE), to=lambda t: GUILD_SCOPE, variant="guild")
    cast.time(Code.GUILD_EXPEL, lambda t: (t.a, t.c.login))
    cast.time(Code.GUILD_LEADER, lambda t: (t.a, t.b.login))
    cast.time(Code.LEAVE_GUILD, lambda t: (t.a,))


def moderation(cast: Cast) -> None:
    """Sanctions fall on accounts that are offline, so that no bot is closed."""
    cast.time(Code.REPORT, lambda t: (t.c, t.b.login, "rude"), cast.trios[:FEW])
    numbers = {trio: trio.answer[0] for trio in cast.trios}
    cast.time(Code.REPORTS, lambda t: (t.a,))
    cast.time(Code.CLOSE_REPORT, lambda t: (t.a, numbers[t]), cast.trios[:FEW])
    cast.time(Code.MUTE, lambda t: (t.a, "account", absent(t), 60, "rude"))
    cast.time(Code.BAN, lambda t: (t.a, "account", absent(t), 60, "rude"))
    cast.time(Code.BANS, lambda t: (t.a,))
    cast.time(Code.STANDING, lambda t: (t.a, "account", absent(t)))
    cast.time(Code.UNBAN, lambda t: (t.a, "ban", "account", absent(t)))
    cast.time(Code.DISCONNECT, lambda t: (t.a, "address", "192.0.2.1", "rude"))
    cast.time(Code.ROLE, lambda t: (t.a, absent(t), "player"), variant="grant")
    cast.time(Code.AUDIT, lambda t: (t.a,))
    cast.time(Code.INVITATION_CODE, lambda t: (t.a,))
    codes = {trio: trio.answer[0] for trio in cast.trios}
    cast.time(Code.INVITATION_CODES, lambda t: (t.a,))
    cast.time(Code.REVOKE_CODE, lambda t: (t.a, codes[t]))
    cast.time(Code.ACCOUNTS, lambda t: (t.a, "", absent(t)))
    cast.time(Code.PASSWORD_LINK, lambda t: (t.a, absent(t)))
    cast.time(Code.USE_PASSWORD_LINK, lambda t: (t.c, t.answer[1], PASSWORD), cast.trios[:FEW])
    cast.time(Code.PAST_OVERVIEWS, lambda t: (t.a,))
    cast.time(Code.SHARED_ADDRESSES, lambda t: (t.a, "account", t.b.login), cast.trios[:FEW])
    cast.time(Code.OVERVIEW, lambda t: (t.a,))
    cast.time(Code.ONLINE, lambda t: (t.a, 0, t.b.login), cast.trios[:FEW], variant="search")
    cast.time(Code.ADMINISTER, lambda t: (t.a, "export", absent(t)), variant="export")
    cast.time(Code.NOTICE, lambda t: (t.a, LINE, 60), cast.trios[:1])
    cast.time(Code.ANNOUNCEMENTS, lambda t: (t.a,))
    cast.time(Code.WITHDRAW_ANNOUNCEMENT, lambda t: (t.a, t.answer[0]), cast.trios[:1])


def progress(cast: Cast) -> None:
    cast.time(Code.LEADERBOARD, lambda t: (t.a, "rating", t.a.account % 50))
    cast.time(Code.RANK, lambda t: (t.a,))
    cast.time(Code.CATALOGUE, lambda t: (t.a,))
    cast.time(Code.BUY, lambda t: (t.a, "paper_hat", "week"))
    cast.time(Code.WORN, lambda t: (t.a, "paper_hat", 1))
    cast.time(Code.INVENTORY, lambda t: (t.a,))
    cast.time(Code.SELL, lambda t: (t.a, "paper_hat"))


SUBJECTS = {
    subject.__name__: subject
    for subject in (
        accounts,
        chat,
        friends,
        guilds,
        moderation,
        progress,
        rooms,
        matches,
        games,
        tournaments,
    )
}
