"""Games that tests install. This file is copied, so it imports nothing from the tests."""

from types import MappingProxyType

from linbound.game import Action, Game, TimeUp

NUMBERS = {"float": 0.5, "huge": 2**53}
FAULTS = {"nan": float("nan"), "long": "x" * 70_000, "set": {1}, "half": "\ud800"}


class Ledger(Game):
    """Writes down every word, in order. Some words make it go wrong."""

    title = "Ledger"
    verbs = MappingProxyType({"write": {"word": None}})

    def start(self, random):
        return {"words": []}

    def update(self, state, event, random):
        if isinstance(event, Action):
            word = event.arguments["word"]
            state["words"].append((NUMBERS | FAULTS).get(word, word))
            if word == "raise":
                raise ZeroDivisionError
        elif event == TimeUp():
            state["words"].append("late")
        return state

    def visible(self, state):
        return state

    def describe(self, visible):
        return " ".join(map(str, visible["words"]))

    def is_over(self, state):
        return "end" in state["words"]

    def time_limit(self, state):
        return 0.2 if state["words"][-1:] == ["hurry"] else None
