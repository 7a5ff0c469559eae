"""The steps of the request script that are taken in rooms and matches."""

from benchmarks.cast import FEW, LINE, Actor, Cast, Part, Trio
from benchmarks.crowd import run_until
from benchmarks.swarm import Bot
from linbound.wire.codes import Code
from linbound.wire.envelope import Message, RawMessage
from linbound.wire.requests import tournaments as cups
from linbound.wire.tournament_events import Format

_MOST_TURNS_TO_DIE = 30


def rooms(cast: Cast) -> None:
    cast.time(Code.MAPS, lambda t: (t.a,))
    cast.time(Code.MAP, lambda t: (t.a, "highlands"))
    cast.time(Code.ARSENAL, lambda t: (t.a,))
    cast.time(Code.CREATE_ROOM, lambda t: (t.a, "bench"))
    for trio in cast.trios:
        trio.room = trio.answer[0]
    cast.time(Code.ROOMS, lambda t: (t.b,))
    cast.time(Code.ROOM_UPDATE, lambda t: (t.b, 0))
    cast.do(Code.ROOM_UPDATE, lambda t: (t.b,))
    cast.time(Code.INVITE, lambda t: (t.a, t.b.login))
    cast.time(Code.JOIN_ROOM, lambda t: (t.b, t.room))
    cast.do(Code.SPECTATE, lambda t: (t.c, t.room))
    cast.time(Code.STOP_SPECTATING, lambda t: (t.c,))
    cast.time(Code.RATED, lambda t: (t.a, 0))
    cast.time(Code.ROOM_CHAT, lambda t: (t.a, LINE))
    cast.time(Code.TEAM_CHAT, lambda t: (t.a, LINE))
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
    cast.time(Code.TURN, lambda t: (t.a,), cast.in_turn())
    cast.time(Code.USE_ITEM, _move(cast, "bunge"), cast.in_turn())
    cast.time(Code.SKIP, _move(cast), cast.in_turn())
    cast.time(Code.SHOT, _move(cast, 500, 60), cast.in_turn())
    cast.time(Code.POSITION, _move(cast, 900), cast.in_turn())
    _end(cast)
    cast.time(Code.REPLAY, lambda t: (t.a, played[t]), variant="stored")
    cast.time(Code.MATCH_ACCOUNTS, lambda t: (t.a, played[t]))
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
        trio.room = trio.answer[0]
    settings = room_type, "highlands", "A", 2, 1, 1000, "bigbomb"
    cast.do(Code.ROOM_SETTINGS, lambda t: (t.a, *settings))
    cast.do(Code.JOIN_ROOM, lambda t: (t.b, t.room))
    cast.do(Code.LOADOUT, lambda t: (t.a, "+bunge"))
    cast.do(Code.LOADOUT, lambda t: (t.b, "+bunge"))
    cast.do(Code.SEAT, lambda t: (t.b, "B", 1))
    cast.time(Code.MATCH, lambda t: (t.a, "start"))
    for trio in cast.trios:
        trio.match = trio.answer[1]


def _end(cast: Cast) -> None:
    cast.do(Code.LEAVE_ROOM, lambda t: (t.b,))
    run_until(lambda: not any(trio.match for trio in cast.trios), cast.players.pump)
    cast.do(Code.LEAVE_ROOM, lambda t: (t.a,))


def games(cast: Cast) -> None:
    """An author's game with a small view, and one with the largest."""
    cast.time(Code.GAMES, lambda t: (t.a,))
    _open(cast, "four", cast.trios)
    cast.time(Code.MATCH, lambda t: (t.a, "start"), variant="four")
    _act(cast, "four", cast.trios, "drop", '{"column":"4"}')
    few = cast.trios[:FEW]
    _open(cast, "mosaic", few)
    cast.time(Code.GAME_SETTINGS, lambda t: (t.a, "colour", "blue"), few)
    cast.do(Code.SEAT, lambda t: (t.b, "B", 1), few)
    cast.time(Code.MATCH, lambda t: (t.a, "start"), few, variant="mosaic")
    _act(cast, "mosaic", few, "paint", '{"tile":"4"}')


def tournaments(cast: Cast) -> None:
    """A round robin, in which everyone is called at once."""
    host = cast.trios[:1]
    cast.time(
        cups.CreateTournament.code, lambda t: (t.a, t.guild, "four", Format.ROUND_ROBIN), host
    )
    cup = host[0].answer[0]
    cast.time(cups.EnterTournament.code, lambda t: (t.a, cup))
    cast.time(cups.Withdraw.code, lambda t: (t.a, cup))
    cast.time(cups.CheckIn.code, lambda t: (t.b, cup))
    cast.do(cups.CheckIn.code, lambda t: (t.c, cup), cast.trios[:FEW])
    cast.time(cups.ListTournaments.code, lambda t: (t.a,))
    cast.time(cups.StartTournament.code, lambda t: (t.a, cup), host)
    cast.time(cups.ShowTournament.code, lambda t: (t.a, cup))
    cast.time(cups.JoinPairing.code, lambda t: (t.b,), host)
    cast.time(cups.SetResult.code, lambda t: (t.a, cup, 1, "draw"), host)
    cast.time(cups.CancelTournament.code, lambda t: (t.a, cup), host)


def _open(cast: Cast, game: str, trios: list[Trio]) -> None:
    cast.do(Code.CREATE_ROOM, lambda t: (t.a, "bench", "", game), trios)
    for trio in trios:
        trio.room = trio.answer[0]
    cast.do(Code.JOIN_ROOM, lambda t: (t.b, t.room, "", game), trios)
    cast.do(Code.SEAT, lambda t: (t.b, "B", 1), trios)


def _act(cast: Cast, game: str, trios: list[Trio], *move: str) -> None:
    """Have each room's first move made and watched, and then leave."""
    cast.players.settle()
    has_moves: set[Bot] = set()

    def see(bot: Bot, message: RawMessage, now: float) -> None:
        if message[5].startswith(b"private") and b'"verb"' in message[5]:
            has_moves.add(bot)

    cast.players.listeners[Code.VIEW] = see
    cast.time(Code.TURN, lambda t: (t.a,), trios, variant=game)
    cast.players.settle()
    del cast.players.listeners[Code.VIEW]
    cast.time(
        Code.ACT, lambda t: (t.a if t.a.bot in has_moves else t.b, *move), trios, variant=game
    )
    cast.time(Code.SPECTATE, lambda t: (t.c, t.room, "", game), trios, variant=game)
    for leaver in (lambda t: (t.c,)), (lambda t: (t.b,)), (lambda t: (t.a,)):
        cast.do(Code.LEAVE_ROOM, leaver, trios)
