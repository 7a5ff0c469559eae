"""The rules of Dungeon Escape. Nothing in it is hidden.

A character's status is `playing`, `away`, `dead`, `escaped` or `left`. Only the first takes turns.
"""

from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar

from linbound.dungeon import picture
from linbound.dungeon.computer import way_to_go
from linbound.dungeon.picture import FLOOR, FULL_HEALTH, GOLD, STEPS, WALLS
from linbound.game import (
    Action,
    Arguments,
    Event,
    Game,
    Joined,
    Left,
    Refused,
    State,
    TimeUp,
)

MAX_PLAYERS = 8
GOLD_PIECES = 7
TURN_SECONDS = 600
# Enough to walk to the exit from anywhere.
CLOSING_ROUNDS = 30

_PLAN = (
    "XXXXXXXXXXXXX",
    "X   X       X",
    "X   X  XXX  X",
    "X        X  X",
    "X XXX X     X",
    "X     X  X  X",
    "X  X     X  X",
    "XXXXXXXXXXXXX",
)
# In the east wall, where a client that knows nothing of exits shows a gap.
_EXIT = {"x": 12, "y": 4}
_ALIVE_INSIDE = ("playing", "away")


class DungeonEscape(Game):
    """Turns go round-robin. When the gold is gone an exit opens; the richest to escape wins."""

    title = "Dungeon Escape"
    verbs: ClassVar[Mapping[str, Arguments]] = {
        "move": {"direction": tuple(STEPS)},
        "pickup": {},
        "attack": {},
    }
    page = "page"

    def start(self, random: Random) -> State:
        state: State = {
            "map": list(_PLAN),
            "characters": [],
            "current_player": None,
            "turn": 0,
            "exit": None,
            "rounds_left": None,
            "over": False,
            "winners": [],
        }
        for position in random.sample(_vacancies(state), GOLD_PIECES):
            _lay(state, position, GOLD)
        return state

    def update(self, state: State, event: Event, random: Random) -> State:
        match event:
            case Joined(player, name):
                _enter(state, player, name, random)
            case Action(player):
                _act(state, _character(state, player), event)
            case Left(player):
                _withdraw(state, _character(state, player), "left")
            case TimeUp():
                _withdraw(state, _character(state, state["current_player"]), "away")
        return state

    def visible(self, state: State) -> State:
        return state | {"characters": _having(state, *_ALIVE_INSIDE, "dead", "escaped")}

    def describe(self, visible: State) -> str:
        return picture.describe(visible)

    def is_over(self, state: State) -> bool:
        return bool(state["over"])

    def time_limit(self, state: State) -> float | None:
        keeps_others_waiting = len(_having(state, "playing", "escaped")) > 1
        return TURN_SECONDS if keeps_others_waiting else None

    def moves(self, state: State, player: str) -> list[Action]:
        character = _character(state, player)
        # Any action brings back one who is away.
        if player != state["current_player"] and character["status"] != "away":
            return []
        moves = [Action(player, "move", {"direction": direction}) for direction in STEPS]
        if _tile(state, character["position"]) == GOLD:
            moves.append(Action(player, "pickup"))
        if _occupant(state, _ahead(character)):
            moves.append(Action(player, "attack"))
        return moves

    def places(self, state: State) -> dict[str, int]:
        """Those who escaped come first, by their gold. All others share the last place."""
        hauls = {
            each["id"]: each["gold"] if each["status"] == "escaped" else -1
            for each in state["characters"]
        }
        return {
            player: 1 + sum(other > haul for other in hauls.values())
            for player, haul in hauls.items()
        }

    def computer(self, visible: State, private: Any, moves: list[Action], random: Random) -> Action:
        player = moves[0].player
        if (pickup := Action(player, "pickup")) in moves:
            return pickup
        step = Action(player, "move", {"direction": way_to_go(visible, player) or ""})
        return step if step in moves else random.choice(moves)


def _enter(state: State, player: str, name: str, random: Random) -> None:
    if all(each["id"] != player for each in state["characters"]):
        if len(state["characters"]) >= MAX_PLAYERS:
            raise Refused(f"The dungeon holds only {MAX_PLAYERS} players.")
        newcomer = {"id": player, "direction": "down", "health": FULL_HEALTH, "gold": 0}
        state["characters"].append(newcomer | {"status": "left"})
    character = _character(state, player)
    if character["status"] == "left":
        # Quitting and joining again must not be a free way across the dungeon.
        if "position" not in character or _occupant(state, character["position"]):
            character["position"] = random.choice(_vacancies(state))
        character.update(name=name, status="playing")
    state["current_player"] = state["current_player"] or player


def _act(state: State, character: State, action: Action) -> None:
    if character["status"] == "away":
        character["status"] = "playing"
        return
    if character["status"] != "playing":
        raise Refused("You are out of this game.")
    if character["id"] != state["current_player"]:
        raise Refused(picture.whose_turn(state))
    if action.verb == "move":
        _move(state, character, action.arguments["direction"])
    elif action.verb == "pickup":
        _pick_up(state, character)
    else:
        _attack(state, character)
    state["turn"] += 1
    _pass_turn(state, character)


def _move(state: State, character: State, direction: str) -> None:
    character["direction"] = direction
    ahead = _ahead(character)
    if _tile(state, ahead) not in WALLS and _occupant(state, ahead) is None:
        character["position"] = ahead
        if ahead == state["exit"]:
            character["status"] = "escaped"
            state["rounds_left"] = state["rounds_left"] or CLOSING_ROUNDS


def _pick_up(state: State, character: State) -> None:
    if _tile(state, character["position"]) == GOLD:
        character["gold"] += 1
        _lay(state, character["position"], FLOOR)
        if GOLD not in "".join(state["map"]):
            state["exit"] = dict(_EXIT)
            _lay(state, _EXIT, FLOOR)


def _attack(state: State, attacker: State) -> None:
    if victim := _occupant(state, _ahead(attacker)):
        victim["health"] -= 1
        if not victim["health"]:
            attacker["gold"] += victim["gold"]
            victim.update(status="dead", gold=0)


def _withdraw(state: State, character: State, status: str) -> None:
    if character["status"] in _ALIVE_INSIDE:
        character["status"] = status
        if character["id"] == state["current_player"]:
            _pass_turn(state, character)


def _pass_turn(state: State, last: State) -> None:
    if not _having(state, "playing", "escaped"):
        # With nobody left to keep waiting, the game may as well wait for those who are away.
        for character in _having(state, "away"):
            character["status"] = "playing"
    seats = state["characters"]
    later = [each for each in seats[seats.index(last) + 1 :] if each["status"] == "playing"]
    if not later and state["rounds_left"]:
        state["rounds_left"] -= 1
    waiting = later or _having(state, "playing")
    if waiting and state["rounds_left"] != 0:
        state["current_player"] = waiting[0]["id"]
        return
    escaped = _having(state, "escaped")
    most = max((each["gold"] for each in escaped), default=0)
    winners = [each["id"] for each in escaped if each["gold"] == most]
    state.update(over=True, current_player=None, winners=winners)


def _character(state: State, player: str) -> State:
    return next(each for each in state["characters"] if each["id"] == player)


def _having(state: State, *statuses: str) -> list[State]:
    return [each for each in state["characters"] if each["status"] in statuses]


def _occupant(state: State, position: State) -> State | None:
    here = (each for each in _having(state, *_ALIVE_INSIDE) if each["position"] == position)
    return next(here, None)


def _vacancies(state: State) -> list[State]:
    taken = [state["exit"], *(each["position"] for each in _having(state, *_ALIVE_INSIDE))]
    floor = (
        {"x": x, "y": y}
        for y, row in enumerate(state["map"])
        for x, tile in enumerate(row)
        if tile == FLOOR
    )
    return [position for position in floor if position not in taken]


def _ahead(character: State) -> State:
    across, down = STEPS[character["direction"]]
    return {"x": character["position"]["x"] + across, "y": character["position"]["y"] + down}


def _tile(state: State, position: State) -> str:
    return str(state["map"][position["y"]][position["x"]])


def _lay(state: State, position: State, tile: str) -> None:
    row, x = state["map"][position["y"]], position["x"]
    state["map"][position["y"]] = row[:x] + tile + row[x + 1 :]
