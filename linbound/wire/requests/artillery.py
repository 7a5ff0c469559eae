"""The requests about the artillery game."""

from typing import Annotated

from linbound.wire.codes import Code
from linbound.wire.fields import number, one_of
from linbound.wire.request import PLAYING, WAITING, Request

Column = Annotated[int, number(-100_000, 100_000)]


class ConfigureRoom(Request, code=Code.ROOM_SETTINGS, states=WAITING, owner_only=True):
    """Change how the room's matches are played."""

    type: Annotated[str, one_of("solo", "duo", "multi", "points")]
    map: str
    side: Annotated[str, one_of("A", "B")]
    teams: Annotated[int, number(2, 4)]
    players_per_team: Annotated[int, number(1, 4)]
    turns_before_sudden_death: Annotated[int, number(1, 1000000)]
    sudden_death: Annotated[str, one_of("bigbomb", "double", "ss")]


class AllowItems(Request, code=Code.ALLOWED_ITEMS, states=WAITING, owner_only=True):
    """Allow these items and no others."""

    items: tuple[str, ...] = ()


class ChooseMobile(Request, code=Code.MOBILE, states=WAITING):
    """Choose a mobile, and perhaps the reserve for `duo`."""

    mobile: str
    second_mobile: str = ""


class ChangeLoadout(Request, code=Code.LOADOUT, states=WAITING):
    """Take up and put down items, all or none."""

    changes: tuple[str, ...] = ()


class Walk(Request, code=Code.POSITION, states=PLAYING):
    """Walk towards x, as far as the ground and the turn's allowance permit."""

    x: Column


class UseItem(Request, code=Code.USE_ITEM, states=PLAYING):
    """Use an item in one's turn, which goes on."""

    item: str
    mate: str = ""


class SwitchMobile(Request, code=Code.SWITCH_MOBILE, states=PLAYING):
    """Change to one's other mobile."""


class ChooseDrop(Request, code=Code.DROP_IN, states=PLAYING):
    """Say where one will come back to life."""

    x: Column


class Shoot(Request, code=Code.SHOT, states=PLAYING):
    """Fire, which ends the turn."""

    power: Annotated[int, number(0, 1000)]
    angle: Annotated[int, number(0, 180)]
    weapon: Annotated[str, one_of("1", "2", "55")] = "1"


class Skip(Request, code=Code.SKIP, states=PLAYING):
    """End the turn without firing."""


class FetchMap(Request, code=Code.MAP):
    """Send a map's ground mask, no faster than the client takes it."""

    map: str
    side: Annotated[str, one_of("A", "B")] = "A"


class ListMaps(Request, code=Code.MAPS):
    """List the maps, the default first."""


class ListArsenal(Request, code=Code.ARSENAL):
    """List the mobiles, their weapons and the items."""
