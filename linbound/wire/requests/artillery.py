"""The requests about the artillery game."""

from typing import Annotated

from linbound.wire import match_events
from linbound.wire.codes import Code
from linbound.wire.fields import number, one_of
from linbound.wire.lobby_events import AllowedItems, Loadout, MapInfo, MapRow, RoomSettings, Seat
from linbound.wire.request import PLAYING, WAITING, Request

Coordinate = Annotated[int, number(-100_000, 100_000)]
ArsenalRow = match_events.MobileInfo | match_events.WeaponInfo | match_events.ItemInfo


class ConfigureRoom(
    Request[RoomSettings], code=Code.ROOM_SETTINGS, states=WAITING, owner_only=True
):
    """Change how the room's matches are played. A `Seat` follows for anyone moved to fit.

    With teams of one, everyone plays for themselves, and a match can start with seats empty.

    The map is one of `ListMaps`, and not all have a side `B`. A room has at most 8 seats, and no
    fewer than it has members. A new room is `solo`, on side `A` of `highlands`, with two teams of
    four and a `bigbomb` sudden death after 40 turns.
    """

    type: Annotated[str, one_of("solo", "duo", "multi", "points")]
    map: str
    side: Annotated[str, one_of("A", "B")]
    teams: Annotated[int, number(2, 8)]
    players_per_team: Annotated[int, number(1, 4)]
    turns_before_sudden_death: Annotated[int, number(1, 1000000)]
    sudden_death: Annotated[str, one_of("bigbomb", "double", "ss")]


class AllowItems(Request[AllowedItems], code=Code.ALLOWED_ITEMS, states=WAITING, owner_only=True):
    """Allow these items and no others.

    A `Loadout` follows for each member who lost an item, and a `Seat` if they are no longer ready.
    """

    items: tuple[str, ...] = ()


class ChooseMobile(Request[Seat], code=Code.MOBILE, states=WAITING):
    """Choose a mobile by name or as `random`. The second, the reserve in `duo`, stays if empty."""

    mobile: str
    second_mobile: str = ""


class ChangeLoadout(Request[Loadout], code=Code.LOADOUT, states=WAITING):
    """Take up (`+item`) and put down (`-item`) items, in order, all or none.

    The loadout is refilled for each match. One that does not fit or is not allowed gets INVALID.
    """

    changes: tuple[str, ...] = ()


class Walk(Request[match_events.Position], code=Code.POSITION, states=PLAYING):
    """In your turn, walk towards x, as far as the ground and the turn's allowance permit."""

    x: Coordinate


class UseItem(Request[match_events.ItemUsed], code=Code.USE_ITEM, states=PLAYING):
    """Use one item in your turn. The mate is whom a `team_teleport` changes places with."""

    item: str
    mate: str = ""


class SwitchMobile(Request[match_events.Switched], code=Code.SWITCH_MOBILE, states=PLAYING):
    """Change to your other mobile, once in a turn of `duo`."""


class ChooseDrop(Request[match_events.Respawn], code=Code.DROP_IN, states=PLAYING):
    """While you wait to come back to life, say where. A column with no ground gets INVALID."""

    x: Coordinate


class Shoot(Request[match_events.Shot], code=Code.SHOT, states=PLAYING, ends_turn=True):
    """Fire, which ends the turn."""

    power: Annotated[int, number(0, 1000)]
    angle: Annotated[int, number(0, 180)]
    weapon: Annotated[str, one_of("1", "2", "55")] = "1"


class Skip(Request[match_events.Skipped], code=Code.SKIP, states=PLAYING, ends_turn=True):
    """End the turn without firing."""


class FetchMap(Request[list[MapRow]], code=Code.MAP):
    """Fetch a map's ground. An unknown map or side gets NOT_FOUND."""

    map: str
    side: Annotated[str, one_of("A", "B")] = "A"


class ListMaps(Request[list[MapInfo]], code=Code.MAPS):
    """List the maps, the default first."""


class ListArsenal(Request[list[ArsenalRow]], code=Code.ARSENAL):
    """List each mobile followed by its three weapons, then the items, in the host's own words."""
