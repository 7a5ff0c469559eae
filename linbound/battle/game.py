"""The artillery game, as the `linbound.games` entry point gives it to the server."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

from linbound.battle.arsenal import arsenal, check_mobile
from linbound.battle.host_balance import load_balance
from linbound.battle.maps import GameMap, load_maps
from linbound.battle.settings import ArtillerySettings
from linbound.battle.setup import ArtillerySetup
from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.terms import DEFAULT_MOBILE
from linbound.battle.terrain import Mask
from linbound.game import Encoded, RoomGame, Setup
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event, base64_pieces
from linbound.wire.lobby_events import MapInfo, MapRow, RoomSettings
from linbound.wire.request import REQUESTS, Request
from linbound.wire.requests import artillery

_TITLE_CHARACTERS = 100


class Artillery(RoomGame):
    """Making one reads the maps and the balance, or raises ConfigError."""

    title = "LinBound"
    terminal = "linbound.battle.terminal.room:PAGES"
    seats = range(2, MAX_PLAYERS + 1)
    settings_model = ArtillerySettings
    requests = frozenset(
        each for each in REQUESTS.values() if each.__module__ == artillery.__name__
    )
    page = Path(__file__).with_name("page")
    catalogue = Path(__file__).with_name("catalogue.ini")

    def __init__(self, settings: ArtillerySettings) -> None:
        self.settings = settings
        self.balance = load_balance(settings.balance)
        self.maps, self.warnings = load_maps(settings.maps_dir)
        self.effect_caps = self.balance.bonus_caps.model_dump()
        self.files = {
            f"maps/{name}/{picture}": path
            for name, each in self.maps.items()
            for picture, path in each.pictures.items()
        }

    def new_setup(self) -> Setup:
        return self._setup(next(iter(self.maps)), "A", team_size=4)

    def quick_setup(self, random: Random) -> Setup:
        name = random.choice(list(self.maps))
        return self._setup(name, random.choice(list(self.maps[name].sides)), team_size=1)

    def check_choice(self, choice: str) -> None:
        check_mobile(choice or DEFAULT_MOBILE, self.balance)

    def answer(self, request: Request[Any]) -> Iterable[Event | Encoded]:
        match request:
            case artillery.FetchMap(name, side):
                if name not in self.maps or side not in self.maps[name].sides:
                    raise Refusal(Status.NOT_FOUND, "This server has no such map and side.")
                return _rows_of(self.maps[name].sides[side])
            case artillery.ListMaps():
                return map(_describe, self.maps.values())
        return arsenal(self.balance)

    def _setup(self, map: str, side: str, team_size: int) -> Setup:
        options = RoomSettings("solo", map, side, 2, team_size, 40, "bigbomb")
        return ArtillerySetup(options, self.maps, self.balance, self.settings)


def _describe(map: GameMap) -> MapInfo:
    side, title = map.sides["A"], map.title[:_TITLE_CHARACTERS]
    return MapInfo(map.name, title, len(map.sides), side.width, side.height, map.background_color)


@lru_cache(maxsize=64)
def _rows_of(mask: Mask) -> list[Encoded]:
    pieces = base64_pieces(mask.packed)
    return [Encoded(MapRow(mask.width, mask.height, piece).encode()) for piece in pieces]
