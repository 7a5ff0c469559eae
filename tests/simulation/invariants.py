"""What must hold of a server, whatever its clients, its network and its store do."""

import gc
import json
from collections import Counter
from types import FunctionType, ModuleType

from sqlalchemy import select
from twisted.logger import eventAsText

from linbound.server.matches.hosting import SNAPSHOT_SECONDS, HostedMatch
from linbound.server.rooms.room import Room
from linbound.server.saving.documents import describe_room, encode_room
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import BarePlayer, Player
from linbound.store import schema
from linbound.store.schema.progress import ledger
from tests.simulation.games import REAL_TIME

_SETS = "invited", "kicked", "given_up"
TRANSIENT = Connection, Player, BarePlayer, Room, HostedMatch


class Violation(AssertionError):
    def __init__(self, invariant, detail):
        super().__init__(f"{invariant}: {detail}")
        self.invariant = invariant


def require(condition, invariant, detail):
    if not condition:
        raise Violation(invariant, detail)


def rows(world, columns):
    return world.database.transact(lambda store: list(map(tuple, store.execute(select(*columns)))))


def check_seats(server):
    """Rooms, seats and those online agree."""
    for room in server.rooms:
        sizes, where = room.team_sizes().values(), f"room {room.number}"
        require(
            room.owner in room.people or room.reserved or (room.match and not room.people),
            "seats",
            f"{where} has no owner",
        )
        require(max(sizes) <= room.setup.team_size, "seats", f"{where} has too large a team")
        require(sum(sizes) == len(room.members), "seats", f"{where} has a member in no team")
        for member in room.people + room.spectators:
            player, who = member.player, f"{member.login} in {where}"
            require(server.rooms.seat_of(member.account_id) is member, "seats", f"{who} is astray")
            if player is None:
                kept = room.match is not None or member.awaited
                require(kept, "seats", f"{who} keeps a seat with no match")
            else:
                online = server.logins.get(member.account_id) is player
                require(online and member.login == player.login, "seats", f"{who} is a ghost")


def check_logins(server):
    """No account is logged in twice."""
    for connection in server.manager.connections.values():
        if account_id := connection.account_id:
            known = server.logins.player_on(connection)
            require(known, "logins", f"account {account_id} is logged in twice, or is unknown")


def check_saved(server, stored, inherited=frozenset()):
    """The saved rooms are the live ones, but that the `inherited` may be yet to be restored."""
    live = {room.number: room for room in server.rooms}
    for number in stored.keys() - live.keys() - inherited:
        awaits_result = json.loads(stored[number].state)["match"] and len(server.matches)
        require(awaits_result, "saved", f"room {number} has closed, and is still saved")
    for number, room in live.items():
        require(number in stored, "saved", f"room {number} is not saved")
        hosted, (state, log) = server.matches.in_room(room), stored[number]
        now, then = json.loads(encode_room(describe_room(room, hosted))), json.loads(state)
        if now["match"] and then["match"]:
            age = now["match"].pop("elapsed") - then["match"].pop("elapsed")
            require(sum(then["match"]["log_sizes"]) == len(log), "saved", f"the log of {number}")
            if room.game in REAL_TIME and not hosted.result:
                require(age <= SNAPSHOT_SECONDS + 0.1, "saved", f"room {number} is {age} s old")
                then["match"] |= {name: now["match"][name] for name in ("state", "log_sizes")}
        if now != then and (stale := list(_differences(now, then))):
            raise Violation("saved", f"room {number} of {room.game} is, and is saved as: {stale}")


def _differences(now, then, path=""):
    if isinstance(now, dict) and isinstance(then, dict):
        for name in now | then:
            yield from _differences(now.get(name), then.get(name), f"{path}/{name}")
    elif now != then and not (path.endswith(_SETS) and sorted(now) == sorted(then)):
        yield path, now, then


def check_copies(world):
    """Those logged in are known as the store has them. Call it while that has no work waiting."""
    for login in world.server.logins:
        account, stored = login.account, world.account(login.account.login)
        same = stored and (stored.id, stored.is_guest) == (account.id, account.is_guest)
        require(same and not stored.ban, "logins", f"{account} is stored as {stored}")


def check_gold(world):
    """Call it while the store has no work waiting."""
    gold, earned = dict(rows(world, schema.accounts.c["id", "gold"])), Counter()
    for table in schema.match_players, ledger:
        for account_id, change in rows(world, table.c["account_id", "gold"]):
            earned[account_id] += change
    for account_id, amount in gold.items():
        detail = f"account {account_id} has {amount}, and rows for {earned[account_id]}"
        require(0 <= amount == earned[account_id], "gold", detail)
    for account in (player.account for player in world.server.logins):
        detail = f"{account.login} has {account.gold} online, and {gold.get(account.id)} stored"
        require(account.gold == gold.get(account.id), "gold", detail)


def check_log(failures):
    """Nothing has raised. `failures` are the log's events that tell of it."""
    for event in failures:
        raise Violation("exceptions", eventAsText(event))


def check_empty(world):
    """Call it long after the last client has gone."""
    timers = world.clock.getDelayedCalls()
    require(not timers, "leftovers", f"timers: {timers}")
    held = Counter(type(o).__name__ for o in _reachable(world.server) if isinstance(o, TRANSIENT))
    require(not held, "leftovers", f"the lobby still holds {dict(held)}")


def _reachable(server):
    found, frontier = {id(server): server}, [server]
    while frontier:
        holder = frontier.pop()
        is_function = isinstance(holder, FunctionType)
        for each in holder.__closure__ or () if is_function else gc.get_referents(holder):
            foreign = str(type(each).__module__).startswith(("tests.", "sqlalchemy."))
            if not (id(each) in found or foreign or isinstance(each, type | ModuleType)):
                found[id(each)] = each
                frontier.append(each)
    return found.values()
