"""The authors' games that people play beside the artillery game. Each ends soon by itself."""

from linbound.game import Action, TimeUp
from linbound.game.setup import RulesGame
from tests.support.games import Nim, Race


class HastyNim(Nim):
    def update(self, state, event, random):
        if event == TimeUp():
            event = Action(state["players"][state["turn"]], "take", {"count": "1"})
        return super().update(state, event, random)

    def time_limit(self, state):
        return 5


class ShortRace(Race):
    def is_over(self, state):
        return state["ticks"] >= 200

    def places(self, state):
        furthest = max(state["at"].values())
        return {player: 1 + (at < furthest) for player, at in state["at"].items()}


GAMES = {"nim": RulesGame("nim", HastyNim(), 0.1), "race": RulesGame("race", ShortRace(), 0.1)}
REAL_TIME = {"race"}
MOVES = {
    "nim": [("take", '{"count":"1"}'), ("take", '{"count":"2"}')],
    "race": [("run", '{"speed":"1"}'), ("run", '{"speed":"2"}')],
}
