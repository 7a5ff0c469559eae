from linbound.game import Action, Game, Joined, Left, Refused


class FourInARow(Game):
    title = "Four in a Row"
    seats = range(2, 3)
    verbs = {"drop": {"column": list("1234567")}}
    page = "page"

    def start(self, random):
        return {"players": [], "columns": [""] * 7, "turn": 0, "winner": None}

    def update(self, state, event, random):
        if isinstance(event, Joined):
            state["players"].append(event.player)
        elif isinstance(event, Left):
            state["winner"] = 1 - state["players"].index(event.player)
        elif isinstance(event, Action):
            if event not in self.moves(state, event.player):
                raise Refused("Wait for your turn, and pick a column that has room.")
            disc = "XO"[state["turn"]]
            state["columns"][int(event.arguments["column"]) - 1] += disc
            # With a gap after each column, every line is a slice: up, across or slanting.
            cells = "".join(column.ljust(7) for column in state["columns"])
            won = any(disc * 4 in cells[at::step] for step in (1, 6, 7, 8) for at in range(step))
            state.update(winner=state["turn"] if won else None, turn=1 - state["turn"])
        return state

    def moves(self, state, player):
        free = [n for n, column in zip("1234567", state["columns"], strict=True) if len(column) < 6]
        mine = player == state["players"][state["turn"]]
        return [Action(player, "drop", {"column": n}) for n in free] if mine else []

    def visible(self, state):
        return state

    def describe(self, visible):
        rows = zip(*(column.ljust(6, ".")[::-1] for column in visible["columns"]), strict=True)
        return "\n".join(" ".join(row) for row in [*rows, "1234567"])

    def is_over(self, state):
        return state["winner"] is not None or all(len(column) == 6 for column in state["columns"])

    def places(self, state):
        return {p: 1 if state["winner"] in (n, None) else 2 for n, p in enumerate(state["players"])}
