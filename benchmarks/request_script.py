"""Every request type, in an order in which each succeeds. Many trios of bots take each step."""

from benchmarks.cast import Actor, Cast, Part, Trio
from benchmarks.crowd import run_until
from benchmarks.population import PASSWORD, login_of
from benchmarks.swarm import Bot
from benchmarks.workloads import CHAT_BYTES
from linbound.wire.codes import PROTOCOL_VERSION, Code, Scope
from linbound.wire.community_events import GUILD_SCOPE
from linbound.wire.envelope import Message, RawMessage

TRIOS = 24
FEW = 2  # For requests that hash a password, look at every player, or are rationed.
_LINE = "x" * CHAT_BYTES
_MOST_TURNS_TO_DIE = 30


def arrive(cast: Cast, accounts: range, ticket: str) -> None:
    cast.trios = cast.connect(accounts)
    cast.do(Code.TICKET_LOGIN, lambda t: (t.a, t.a.login, ticket, PROTOCOL_VERSION))
    cast.do(Code.TICKET_LOGIN, lambda t: (t.b, t.b.login, ticket, PROTOCOL_VERSION))
    cast.time(Code.TICKET_LOGIN, lambda t: (t.c, t.c.login, ticket, PROTOCOL_VERSION))


def leave(cast: Cast) -> None:
    cast.time(Code.LOGOUT, lambda t: (t.c,))
    cast.players.hang_up([trio.c.bot for trio in cast.trios])
    cast.players.log_out([actor.bot for trio in cast.trios for actor in (trio.a, trio.b)])


def accounts(cast: Cast) -> None:
    cast.time(Code.PING, lambda t: (t.a,))
    cast.time(Code.WORLDS, lambda t: (t.a,))
    cast.time(Code.RELAX_ACKS, lambda t: (t.a,))  # The bots go on acking at once.
    cast.time(Code.PLAYER_INFO, lambda t: (t.a, t.b.login), variant="online")
    cast.time(Code.ROLE, lambda t: (t.a,), variant="admission")
    new = cast.connect([trio.a.account for trio in cast.trios for _ in range(3)])
    cast.time(Code.GUEST_LOGIN, lambda t: (t.a, f"v{t.a.login}", PROTOCOL_VERSION), new)
    few = new[:FEW]
    cast.time(Code.REGISTER, lambda t: (t.b, f"r{t.a.login}", PASSWORD), few)
    cast.time(Code.LOGIN, lambda t: (t.b, f"r{t.a.login}", PASSWORD, PROTOCOL_VERSION), few)
    cast.time(Code.CHANGE_PASSWORD, lambda t: (t.b, PASSWORD, PASSWORD.upper()), few)
    cast.players.log_out([actor.bot for trio in new for actor in (trio.a, trio.b, trio.c)])
    cast.time(Code.PLAYER_INFO, lambda t: (t.a, f"v{t.a.login}"), variant="offline")


def chat(cast: Cast) -> None:
    cast.time(Code.CHAT, lambda t: (t.b, "", _LINE), to=Scope.CHANNEL)
    cast.time(Code.CHAT, lambda t: (t.a, "", _LINE), to="login", variant="whisper")
    cast.time(Code.SERVER_CHAT, lambda t: (t.a, _LINE), cast.trios[:1])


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
    cast.time(Code.CHAT, lambda t: (t.a, "", _LINE), to=GUILD_SCOPE, variant="guild")
    cast.time(Code.GUILD_EXPEL, lambda t: (t.a, t.c.login))
    cast.time(Code.GUILD_LEADER, lambda t: (t.a, t.b.login))
    cast.time(Code.LEAVE_GUILD, lambda t: (t.a,))


def moderation(cast: Cast) -> None:
    """Sanctions fall on accounts that are offline, so that no bot is closed."""
    absent = {t: login_of(t.a.account + 3 * TRIOS) for t in cast.trios}
    cast.time(Code.REPORT, lambda t: (t.c, t.b.login, "rude"), cast.trios[:FEW])
    numbers = {trio: trio.last_answer for trio in cast.trios}
    cast.time(Code.REPORTS, lambda t: (t.a,))
    cast.time(Code.CLOSE_REPORT, lambda t: (t.a, numbers[t]), cast.trios[:FEW])
    cast.time(Code.MUTE, lambda t: (t.a, "account", absent[t], 60, "rude"))
    cast.time(Code.BAN, lambda t: (t.a, "account", absent[t], 60, "rude"))
    cast.time(Code.BANS, lambda t: (t.a,))
    cast.time(Code.UNBAN, lambda t: (t.a, "ban", "account", absent[t]))
    cast.time(Code.DISCONNECT, lambda t: (t.a, "address", "192.0.2.1", "rude"))
    cast.time(Code.ROLE, lambda t: (t.a, absent[t], "player"), variant="grant")
    cast.time(Code.AUDIT, lambda t: (t.a,))
    cast.time(Code.INVITATION_CODE, lambda t: (t.a,))
    cast.time(Code.SHARED_ADDRESSES, lambda t: (t.a, "account", t.b.login), cast.trios[:FEW])
    cast.time(Code.OVERVIEW, lambda t: (t.a,))
    cast.time(Code.ONLINE, lambda t: (t.a, 0, t.b.login), cast.trios[:FEW], variant="search")
    cast.time(Code.ADMINISTER, lambda t: (t.a, "export", absent[t]), variant="export")
    cast.time(Code.NOTICE, lambda t: (t.a, _LINE), cast.trios[:1])


def progress(cast: Cast) -> None:
    cast.time(Code.LEADERBOARD, lambda t: (t.a, "rating", t.a.account % 50))
    cast.time(Code.RANK, lambda t: (t.a,))
    cast.time(Code.CATALOGUE, lambda t: (t.a,))
    cast.time(Code.BUY, lambda t: (t.a, "paper_hat", "week"))
    cast.time(Code.WORN, lambda t: (t.a, "paper_hat", 1))
    cast.time(Code.INVENTORY, lambda t: (t.a,))
    cast.time(Code.SELL, lambda t: (t.a, "paper_hat"))


def rooms(cast: Cast) -> None:
    cast.time(Code.MAPS, lambda t: (t.a,))
    cast.time(Code.MAP, lambda t: (t.a, "highlands"))
    cast.time(Code.ARSENAL, lambda t: (t.a,))
    cast.time(Code.CREATE_ROOM, lambda t: (t.a, "bench"))
    for trio in cast.trios:
        trio.room = trio.last_answer
    cast.time(Code.ROOMS, lambda t: (t.b,))
    cast.time(Code.ROOM_UPDATE, lambda t: (t.b, 0))
    cast.do(Code.ROOM_UPDATE, lambda t: (t.b,))
    cast.time(Code.INVITE, lambda t: (t.a, t.b.login))
    cast.time(Code.JOIN_ROOM, lambda t: (t.b, t.room))
    cast.do(Code.JOIN_ROOM, lambda t: (t.c, t.room))
    cast.time(Code.ROOM_CHAT, lambda t: (t.a, _LINE))
    cast.time(Code.TEAM_CHAT, lambda t: (t.a, _LINE))
    cast.time(Code.ROOM_SETTINGS, lambda t: (t.a, "duo", "canyon", "A", 2, 4, 40, "bigbomb"))
    cast.time(Code.ALLOWED_ITEMS, lambda t: (t.a, "dual", "bunge"))
    cast.time(Code.MOBILE, lambda t: (t.b, "duck"))
    cast.time(Code.LOADOUT, lambda t: (t.b, "+dual"))
    cast.time(Code.SEAT, lambda t: (t.b, "B", 1))
    cast.time(Code.ADD_COMPUTER, lambda t: (t.a, "easy"))
    cast.time(Code.KICK, lambda t: (t.a, t.c.login))
    cast.time(Code.OWNER, lambda t: (t.a, t.b.login))
    cast.time(Code.LEAVE_ROOM, lambda t: (t.a,))
    cast.do(Code.LEAVE_ROOM, lambda t: (t.b,))
    equals = [trio for trio in cast.trios if trio.a.account % 2]  # Odd ids have one rating.
    cast.do(Code.QUICK_MATCH, lambda t: (t.a, "join"), equals)
    cast.time(Code.QUICK_MATCH, lambda t: (t.c, "join"), equals)
    cast.do(Code.LEAVE_ROOM, lambda t: (t.a,), equals)
    cast.do(Code.LEAVE_ROOM, lambda t: (t.c,), equals)


def matches(cast: Cast) -> None:
    """Requests are timed late in a match. Every fourth turn before is a shot, the rest skips."""
    _start(cast, "duo")
    played = {trio: trio.match for trio in cast.trios}
    cast.time(Code.SWITCH_MOBILE, _move(cast), cast.in_turn())  # While all have a reserve.
    for turn in range(cast.turns):
        aim = 400 + 37 * turn % 300, 55 if turn % 8 else 125
        code, part = (Code.SKIP, _move(cast)) if turn % 4 else (Code.SHOT, _move(cast, *aim))
        cast.do(code, part, cast.in_turn())
    watched = cast.in_turn()
    cast.time(Code.SPECTATE, lambda t: (t.c, t.room), watched, variant="mid-match")
    cast.do(Code.LEAVE_ROOM, lambda t: (t.c,), watched)
    cast.time(Code.REPLAY, lambda t: (t.a, t.match), cast.in_turn(), variant="mid-match")
    cast.time(Code.USE_ITEM, _move(cast, "bunge"), cast.in_turn())
    cast.time(Code.SKIP, _move(cast), cast.in_turn())
    cast.time(Code.SHOT, _move(cast, 500, 60), cast.in_turn())
    cast.time(Code.POSITION, _move(cast, 900), cast.in_turn())
    _end(cast)
    cast.time(Code.REPLAY, lambda t: (t.a, played[t]), variant="stored")
    cast.time(Code.HISTORY, lambda t: (t.a,))
    cast.time(Code.STATISTICS, lambda t: (t.a,))
    _drop_in(cast)


def _drop_in(cast: Cast) -> None:
    """Players shoot at their own feet until one of each match is waiting to come back."""
    _start(cast, "multi")
    trio_of = {trio.a.bot: trio for trio in cast.trios}
    dead: dict[Trio, tuple[Actor, str]] = {}

    def will_return(bot: Bot, message: RawMessage, now: float) -> None:
        login, x, _ = Message(*message).fields
        if trio := trio_of.get(bot):
            dead[trio] = trio.a if login == trio.a.login else trio.b, x

    cast.players.listeners[Code.RESPAWN] = will_return
    for _ in range(_MOST_TURNS_TO_DIE):
        cast.do(Code.SHOT, _move(cast, 0, 90), [t for t in cast.in_turn() if t not in dead])
        cast.players.request_all((trio.a.bot, Code.PING) for trio in cast.trios if trio not in dead)
    cast.time(Code.DROP_IN, lambda t: dead[t], [t for t in cast.in_turn() if t in dead])
    del cast.players.listeners[Code.RESPAWN]
    _end(cast)


def _move(cast: Cast, *fields: object) -> Part:
    return lambda trio: (cast.mover(trio), *fields)


def _start(cast: Cast, room_type: str) -> None:
    trio_of = {trio.a.bot: trio for trio in cast.trios}

    def ended(bot: Bot, message: RawMessage, now: float) -> None:
        if bot in trio_of:
            trio_of[bot].match = ""

    cast.players.listeners[Code.RESULTS] = ended
    cast.players.prompts.clear()
    cast.do(Code.CREATE_ROOM, lambda t: (t.a, "bench"))
    for trio in cast.trios:
        trio.room = trio.last_answer
    settings = room_type, "highlands", "A", 2, 1, 1000, "bigbomb"
    cast.do(Code.ROOM_SETTINGS, lambda t: (t.a, *settings))
    cast.do(Code.JOIN_ROOM, lambda t: (t.b, t.room))
    cast.do(Code.LOADOUT, lambda t: (t.a, "+bunge"))
    cast.do(Code.LOADOUT, lambda t: (t.b, "+bunge"))
    cast.do(Code.SEAT, lambda t: (t.b, "B", 1))
    cast.time(Code.MATCH, lambda t: (t.a, "start"))
    for trio in cast.trios:
        trio.match = trio.last_answer


def _end(cast: Cast) -> None:
    cast.do(Code.LEAVE_ROOM, lambda t: (t.b,))
    run_until(lambda: not any(trio.match for trio in cast.trios), cast.players.pump)
    cast.do(Code.LEAVE_ROOM, lambda t: (t.a,))


SUBJECTS = {
    subject.__name__: subject
    for subject in (accounts, chat, friends, guilds, moderation, progress, rooms, matches)
}
