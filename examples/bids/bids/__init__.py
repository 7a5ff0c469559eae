"""Everyone holds secret cards, and bids one for each prize. The highest card takes it."""

from linbound.game import Action, Game, Joined, Left, Refused, Started, TimeUp

DECK = range(1, 61)


class SealedBids(Game):
    title = "Sealed Bids"
    seats = range(2, 7)
    verbs = {"bid": {"card": None}}
    options = {"rounds": ["7", "3", "10"]}

    def start(self, random):
        return {"names": {}, "scores": {}, "hands": {}, "bids": {}, "prizes": [], "shown": []}

    def update(self, state, event, random):
        hands, bids = state["hands"], state["bids"]
        match event:
            case Joined(player, name):
                state["names"][player] = name
                state["scores"][player] = 0
            case Started(options):
                deal(state, int(options["rounds"]), random)
            case Action(player) if player in bids:
                raise Refused("You have bid already. Wait for the others.")
            case Action(player) if event not in self.moves(state, player):
                raise Refused(f"Bid one of your cards: {', '.join(map(str, hands[player]))}.")
            case Action(player, "bid", {"card": card}):
                bids[player] = int(card)
            case TimeUp():
                for player, hand in hands.items():
                    bids.setdefault(player, min(hand))
            case Left(player):
                del hands[player]
                bids.pop(player, None)
        if bids and len(bids) == len(hands):
            award_prize(state)
        return state

    def moves(self, state, player):
        hand = [] if player in state["bids"] else state["hands"][player]
        return [Action(player, "bid", {"card": str(card)}) for card in hand]

    def visible(self, state):
        return {
            "prize": None if self.is_over(state) else state["prizes"][0],
            "rounds_left": len(state["prizes"]),
            "scores": [[state["names"][p], state["scores"][p]] for p in state["hands"]],
            "shown": state["shown"],
        }

    def private(self, state, player):
        return {"hand": state["hands"][player], "bid": state["bids"].get(player)}

    def describe(self, visible):
        lines = [f"{score:3}  {name}" for name, score in visible["scores"]]
        if visible["shown"]:
            lines += ["", "Last bids: " + ", ".join(f"{n} {card}" for n, card in visible["shown"])]
        if visible["prize"]:
            lines += ["", f"Prize: {visible['prize']}"]
            lines += [f"Rounds left: {visible['rounds_left']}"]
        return "\n".join(lines)

    def is_over(self, state):
        return not state["prizes"] or len(state["hands"]) < 2

    def time_limit(self, state):
        return 60

    def places(self, state):
        scores = {p: score if p in state["hands"] else -1 for p, score in state["scores"].items()}
        return {
            p: 1 + sum(other > score for other in scores.values()) for p, score in scores.items()
        }

    def computer(self, visible, private, moves, random):
        """Spend high cards on high prizes. The moves are in the order of the hand."""
        return moves[(visible["prize"] - 1) * len(moves) // 10]


def deal(state, rounds, random):
    cards = random.sample(DECK, len(DECK))
    for player in state["names"]:
        state["hands"][player] = sorted(cards.pop() for _ in range(rounds))
    state["prizes"] = random.sample(range(1, 11), rounds)


def award_prize(state):
    bids = state["bids"]
    state["scores"][max(bids, key=bids.get)] += state["prizes"].pop(0)
    state["shown"] = [[state["names"][player], card] for player, card in bids.items()]
    for player, card in bids.items():
        state["hands"][player].remove(card)
    bids.clear()
