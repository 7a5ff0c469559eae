"""A club of scripted players, who play a game in which the first to move names the result."""

from linbound.client.tournaments import Tournament
from linbound.game import Action, Game, Joined, Left
from linbound.game.setup import RulesGame
from linbound.store import authority
from linbound.wire.community_events import Notice, Role
from linbound.wire.event import decode_event
from linbound.wire.lobby_events import Seat
from linbound.wire.requests import tournaments as requests
from linbound.wire.requests.rooms import TakeSeat
from linbound.wire.tournament_events import TournamentEntrant, TournamentInfo, TournamentPairing
from tests.server.support import ServerTestCase
from tests.support.games import act
from tests.support.world import World

NO_SHOW = 60
REST = 12


class Claim(Game):
    """Either player can win, or draw, with one move."""

    title = "Claim"
    seats = range(2, 3)
    verbs = {"win": {}, "draw": {}}
    options = {"prize": ["cup", "plate"]}

    def start(self, random):
        return {"players": [], "winners": None}

    def update(self, state, event, random):
        match event:
            case Joined(player):
                state["players"].append(player)
            case Left(player):
                state["winners"] = [each for each in state["players"] if each != player]
            case Action(player, verb):
                state["winners"] = [player] if verb == "win" else state["players"]
        return state

    def visible(self, state):
        return state

    def describe(self, visible):
        return ""

    def is_over(self, state):
        return state["winners"] is not None

    def places(self, state):
        return {each: 1 if each in state["winners"] else 2 for each in state["players"]}


def ask(client, request):
    return client.request(request.code, request.content())


def do(client, request):
    return client.do(request.code, request.content())


def heard(client, kind):
    return [each for each in map(decode_event, client.heard) if type(each) is kind]


def notices(client):
    return [each.text for each in heard(client, Notice) if each.kind == "tournament"]


class ClubTestCase(ServerTestCase):
    """Players enter in the order of their names, which is that of their seeds among equals."""

    def setUp(self):
        self.world = World(self, games={"game": RulesGame("game", Claim())})
        self.world.register("ref")
        self.world.database.transact(authority.grant, authority.HOST, "ref", Role.ADMIN, 0)
        self.referee, self.players, self.news = self.world.player("ref"), {}, []
        self.world.server.tournaments.on_news.connect(self.news.append)

    def create(self, format="knockout", game="game", options=""):
        made = do(self.referee, requests.CreateTournament("Cup", game, format, NO_SHOW, options))
        self.number = int(made.fields[0])

    def enter(self, names):
        for name in names:
            self.players[name] = self.players.get(name) or self.world.guest(name)
            do(self.players[name], requests.CheckIn(self.number))

    def begin(self, names, *terms, **options):
        self.create(*terms, **options)
        self.enter(names.split())
        do(self.referee, requests.StartTournament(self.number))

    def show(self):
        rows = [*map(decode_event, do(self.referee, requests.ShowTournament(self.number)))]
        [info] = [each for each in rows if type(each) is TournamentInfo]
        entrants = {each.seed: each for each in rows if type(each) is TournamentEntrant}
        pairings = {each.number: each for each in rows if type(each) is TournamentPairing}
        return Tournament(info, entrants, pairings)

    def pairing(self, *names):
        """The latest that has these players."""
        _, entrants, pairings = self.show()
        seeds = {seed for seed, each in entrants.items() if each.login in names}
        return [each for each in pairings.values() if seeds <= {each.first, each.second}][-1]

    def outcome(self, *names):
        pairing = self.pairing(*names)
        winner = self.show().entrants.get(pairing.winner)
        return winner and winner.login, pairing.decided_by

    def room_of(self, name):
        member = self.world.server.rooms.seat_of(self.world.account(name).id)
        return member and member.room

    def ready(self, *names):
        for name in names:
            client = self.players[name]
            team = [each.team for each in heard(client, Seat) if each.login == name][-1]
            do(client, TakeSeat(team, 1))

    def play(self, winner, loser, verb="win"):
        self.ready(winner, loser)
        act(self.players[winner], verb)
        self.world.advance(REST)

    def rule(self, names, result, winner="", undo=0):
        number = self.pairing(*names.split()).number
        return ask(self.referee, requests.SetResult(self.number, number, result, winner, undo))

    def kill(self, down_for=0, but=()):
        self.world.restart(down_for)
        self.world.server.tournaments.on_news.connect(self.news.append)
        self.referee = self.world.return_of(self.referee)
        for name in [each for each in self.players if each not in but]:
            self.players[name] = self.world.return_of(self.players[name])
        self.world.advance(1)
