"""Games that only the benchmarks play, and how a daemon finds them and those of examples/."""

import atexit
import os
from functools import cache
from pathlib import Path
from random import Random
from shutil import rmtree
from tempfile import mkdtemp

from benchmarks.examples import examples_folder
from linbound.game import Action, Game, Joined, Refused, Tick
from linbound.game.rules import Event, State
from linbound.plugins import GAMES

_ROOT = Path(__file__).parent.parent
_FIELD, _SPEED = 1000, 7
_STEPS = [(_SPEED, _SPEED), (-_SPEED, _SPEED), (-_SPEED, -_SPEED), (_SPEED, -_SPEED)]


class Arena(Game):
    """Eight run about for ever. As in real games, the state says which input it last took."""

    title = "Arena"
    seats = range(2, 9)
    verbs = {"steer": {"heading": list("0123"), "input": None}}
    tick_seconds = 1 / 20

    def start(self, random: Random) -> State:
        return {"tick": 0, "runners": {}}

    def update(self, state: State, event: Event, random: Random) -> State:
        match event:
            case Action(player, "steer", {"heading": heading, "input": number}):
                state["runners"][player].update(heading=int(heading), input=int(number))
            case Tick():
                state["tick"] += 1
                for runner in state["runners"].values():
                    dx, dy = _STEPS[runner["heading"]]
                    runner["x"] = (runner["x"] + dx) % _FIELD
                    runner["y"] = (runner["y"] + dy) % _FIELD
            case Joined(player, _):
                state["runners"][player] = {"x": 0, "y": 0, "heading": 0, "input": 0}
        return state

    def visible(self, state: State) -> State:
        return state

    def describe(self, visible: State) -> str:
        return ""

    def is_over(self, state: State) -> bool:
        return False


class Mosaic(Game):
    """Nearly as large as a game may be: 1,000 moves to pick from, and a 58,000-byte view."""

    title = "Mosaic"
    seats = range(2, 13)
    verbs = {"paint": {"tile": None}}
    options = {"colour": ["red", "blue"]}

    def start(self, random: Random) -> State:
        return {"players": [], "turn": 0, "tiles": ["." * 55] * 1000}

    def update(self, state: State, event: Event, random: Random) -> State:
        match event:
            case Action(player, "paint", {"tile": tile}):
                if player != self._mover(state):
                    raise Refused("Wait for your turn.")
                state["tiles"][int(tile)] = player.ljust(55)
                state["turn"] += 1
            case Joined(player, _):
                state["players"].append(player)
        return state

    def moves(self, state: State, player: str) -> list[Action]:
        tiles = range(len(state["tiles"]) if player == self._mover(state) else 0)
        return [Action(player, "paint", {"tile": str(tile)}) for tile in tiles]

    def visible(self, state: State) -> State:
        return state

    def describe(self, visible: State) -> str:
        return ""

    def is_over(self, state: State) -> bool:
        return False

    def _mover(self, state: State) -> str:
        return str(state["players"][state["turn"] % len(state["players"])])


@cache
def games_environment() -> dict[str, str]:
    """The variables with which a daemon finds these games and those of examples/."""
    folder = Path(mkdtemp(prefix="linbound-games-"))
    atexit.register(rmtree, folder)
    entries = {game.title.lower(): f"{__name__}:{game.__name__}" for game in (Arena, Mosaic)}
    package = folder / "benchmark_games-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: benchmark-games\nVersion: 1\n")
    lines = [f"[{GAMES}]", *(f"{name} = {entry}" for name, entry in entries.items())]
    (package / "entry_points.txt").write_text("\n".join(lines))
    paths = [folder, _ROOT, examples_folder()]
    return {"PYTHONPATH": os.pathsep.join(map(str, paths))}
