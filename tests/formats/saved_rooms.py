"""`python -m tests.formats.saved_rooms FOLDER` keeps a sample of how rooms are saved today.

It holds the journal of a server that was killed, and what returning players were shown before that.
"""

import json
import shutil
import sys
from pathlib import Path

from linbound.game.setup import RulesGame
from linbound.store.errors import StoreError
from linbound.store.journal import FOLDER
from linbound.wire.codes import Code
from tests.support.games import Race, TimedNim, act
from tests.support.scope import Scope
from tests.support.world import World

# In the order of their accounts' ids.
NAMES = "gunner", "target", "watcher", "taker", "leaver", "runner", "walker", "winner", "loser"


def populated_world(test):
    games = {"nim": RulesGame("nim", TimedNim()), "race": RulesGame("race", Race())}
    world = World(test, "battle.pace=0", games=games)
    return world, dict(zip(NAMES, world.guests(*NAMES), strict=True))


def shown_on_return(world, clients):
    """Log everyone in again, and return what each is told from the room's own row on."""
    shown = {}
    for name, client in clients.items():
        clients[name] = world.return_of(client)
        heard = clients[name].take()
        # By number, as on the wire, since a sample must outlast a change of name.
        lines = [f"{each.code} {'|'.join(each.fields)}".rstrip() for each in heard]
        shown[name] = lines[heard.codes.index(Code.ROOMS) :]
    return shown


def _begin(owner, guest, game, *option):
    [number] = owner.do(Code.CREATE_ROOM, game, "", game).fields
    if option:
        owner.do(Code.GAME_SETTINGS, *option)
    guest.do(Code.JOIN_ROOM, number, "", game)
    guest.do(Code.SEAT, "B", 1)
    owner.do(Code.MATCH, "start")


def _fire(*gunners):
    gunner = max(gunners, key=lambda each: each.heard.only(Code.TURN)[-1].fields[0] == each.login)
    gunner.do(Code.SHOT, 400, 70, 1, response=gunner.prompt)
    gunner.world.settle()


def _write(test, folder):
    world, clients = populated_world(test)
    gunner, target, watcher, taker, leaver, runner, walker, winner, loser = clients.values()
    [number] = gunner.do(Code.CREATE_ROOM, "Den", "sesame").fields
    target.do(Code.JOIN_ROOM, number, "sesame")
    watcher.do(Code.SPECTATE, number, "sesame")
    gunner.do(Code.ROOM_SETTINGS, "duo", "highlands", "A", 2, 1, 40, "bigbomb")
    gunner.do(Code.LOADOUT, "+dual")
    target.do(Code.SEAT, "B", 1)
    gunner.do(Code.MATCH, "start")
    _begin(taker, leaver, "nim")
    _begin(runner, walker, "race")
    _begin(winner, loser, "nim", "pile", "1")
    for _ in range(3):
        _fire(gunner, target)
    world.advance(1.5)
    world.restart()  # So that there is a file of each kind.
    shown_on_return(world, clients)
    act(clients["runner"], "run", speed=2)
    world.advance(1.5)
    _fire(clients["gunner"], clients["target"])
    act(clients["taker"], "take", count=2)
    paying = {name: clients.pop(name) for name in ("winner", "loser")}
    shown = shown_on_return(world, clients)
    world.store.error = StoreError("down")
    act(paying["winner"], "take", count=1)
    shutil.copytree(world.folder / FOLDER, folder / FOLDER)
    (folder / "shown.json").write_text(json.dumps(shown, indent=1) + "\n")


if __name__ == "__main__":
    with Scope() as scope:
        _write(scope, Path(sys.argv[1]))
