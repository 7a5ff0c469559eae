"""A small game for tests to vary."""

from linbound.game import Action, Game, Joined, Left


class Picking(Game):
    """Everyone picks a number at once, and the highest score wins."""

    title = "Picking"
    seats = range(1, 4)
    verbs = {"pick": {"n": list("123")}}

    def start(self, random):
        return {"scores": {}}

    def update(self, state, event, random):
        if isinstance(event, Joined):
            state["scores"][event.player] = None
        elif isinstance(event, Left):
            state["scores"][event.player] = 0
        elif isinstance(event, Action):
            state["scores"][event.player] = self.score(int(event.arguments["n"]), random)
        return state

    def score(self, number, random):
        return number

    def moves(self, state, player):
        waiting = state["scores"][player] is None
        return [Action(player, "pick", {"n": n}) for n in "123" if waiting]

    def visible(self, state):
        return state

    def describe(self, visible):
        return str(visible)

    def is_over(self, state):
        return None not in state["scores"].values()

    def places(self, state):
        scores = state["scores"]
        return {p: 1 + sum(each > scores[p] for each in scores.values()) for p in scores}
