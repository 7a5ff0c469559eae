"""Small games, and the way for a scripted client to play them."""

import json

from linbound.game import Action, Game, Joined, Left, Refused, Started, Tick, TimeUp
from linbound.game.setup import RulesGame
from linbound.wire.codes import Code
from linbound.wire.event import decode_event
from linbound.wire.game_events import ViewJoiner
from tests.support.world import World


class Nim(Game):
    """Whoever takes the last stone wins. It takes no notice of departures."""

    title = "Nim"
    seats = range(2, 4)
    verbs = {"take": {"count": ["1", "2"]}}
    options = {"pile": ["7", "1", "90"]}

    def start(self, random):
        return {"players": [], "pile": 7, "turn": 0, "roll": 0}

    def update(self, state, event, random):
        match event:
            case Joined(player):
                state["players"].append(player)
            case Started(options):
                state["pile"] = int(options["pile"])
            case Action(player, _, {"count": count}):
                if event not in self.moves(state, player):
                    raise Refused("Not now.")
                state["pile"] -= int(count)
                state["roll"] = random.getrandbits(30)
                state["turn"] = (state["turn"] + bool(state["pile"])) % len(state["players"])
        return state

    def moves(self, state, player):
        mine = player == state["players"][state["turn"]]
        return [Action(player, "take", {"count": n}) for n in "12"[: state["pile"]] if mine]

    def visible(self, state):
        return state

    def describe(self, visible):
        return "o" * visible["pile"]

    def is_over(self, state):
        return not state["pile"]

    def places(self, state):
        return {each: 1 + (at != state["turn"]) for at, each in enumerate(state["players"])}


class TimedNim(Nim):
    def update(self, state, event, random):
        if event == TimeUp():
            state["turn"] = (state["turn"] + 1) % len(state["players"])
        return super().update(state, event, random)

    def time_limit(self, state):
        return 30


class Diary(Game):
    """An open game in which everyone has a secret, and writes more."""

    title = "Diary"
    verbs = {"write": {"text": None}, "end": {}}

    def start(self, random):
        return {"pages": {}, "over": False}

    def update(self, state, event, random):
        match event:
            case Joined(_, "stranger"):
                raise Refused("No strangers.")
            case Joined(player):
                state["pages"][player] = [f"secret-{random.getrandbits(60)}"]
            case Left(player):
                del state["pages"][player]
            case Action(player, "write", {"text": text}):
                state["pages"][player].append(text)
            case Action():
                state["over"] = True
        return state

    def private(self, state, player):
        return state["pages"][player]

    def visible(self, state):
        return {player: len(pages) for player, pages in state["pages"].items()}

    def describe(self, visible):
        return str(visible)

    def is_over(self, state):
        return state["over"]


class Story(Game):
    """Players take turns to add words of their own, or a stock ending."""

    title = "Story"
    seats = range(2, 3)
    verbs = {"tell": {"words": None}}
    options = {"title": None}

    def start(self, random):
        return {"players": [], "told": []}

    def update(self, state, event, random):
        match event:
            case Joined(player):
                state["players"].append(player)
            case Action(player, _, {"words": words}):
                if not self.moves(state, player):
                    raise Refused("Not now.")
                state["told"].append(words)
        return state

    def moves(self, state, player):
        if player != state["players"][len(state["told"]) % 2]:
            return []
        return [Action(player, "tell"), Action(player, "tell", {"words": "The end."})]

    def visible(self, state):
        return state

    def describe(self, visible):
        return " ".join(visible["told"])

    def is_over(self, state):
        return "The end." in state["told"]


class Race(Game):
    """Runners go at the speed that they last set, until one has gone far enough."""

    title = "Race"
    seats = range(2, 3)
    verbs = {"run": {"speed": ["0", "1", "2"]}}
    tick_seconds = 0.05

    def start(self, random):
        return {"ticks": 0, "speeds": {}, "at": {}}

    def update(self, state, event, random):
        match event:
            case Joined(player):
                state["speeds"][player] = state["at"][player] = 0
            case Action(player, _, {"speed": speed}):
                state["speeds"][player] = int(speed)
            case Tick():
                state["ticks"] += 1
                for player, speed in state["speeds"].items():
                    state["at"][player] += speed
        return state

    def moves(self, state, player):
        return [Action(player, "run", {"speed": "1"})]

    def visible(self, state):
        return state

    def describe(self, visible):
        return ""

    def is_over(self, state):
        return max(state["at"].values()) >= 1000

    def places(self, state):
        return {player: 1 if at >= 1000 else 2 for player, at in state["at"].items()}


def world_with(test, game, *overrides, **options):
    """A world in which a game is installed as `game`."""
    return World(test, *overrides, games={"game": RulesGame("game", game)}, **options)


def seat(owner, *others, **options):
    """Make a room of `game` in which all are ready, and return its number."""
    [number] = owner.do(Code.CREATE_ROOM, "room", "", "game").fields
    for name, value in options.items():
        owner.do(Code.GAME_SETTINGS, name, value)
    for client, team in zip(others, "BCDEFGHIJKL", strict=False):
        client.do(Code.JOIN_ROOM, number, "", "game")
        client.do(Code.SEAT, team, 1)
    return number


def begin(owner, *others, **options):
    number = seat(owner, *others, **options)
    owner.do(Code.MATCH, "start")
    return number


def act(client, verb, **arguments):
    return client.request(Code.ACT, verb, json.dumps(arguments))


def views(client):
    """The latest whole view of each part."""
    joiner, parts = ViewJoiner(), {}
    for each in client.heard.only(Code.MATCH, Code.VIEW):
        if each.code == Code.MATCH:
            joiner = ViewJoiner()
        elif document := joiner.add(piece := decode_event(each)):
            parts[piece.part] = document
    return parts


def results(client):
    """The last results that a client heard, by login, or None."""
    heard = client.heard.only(Code.RESULTS)
    return {row.login: row for row in decode_event(heard[-1]).players} if heard else None
