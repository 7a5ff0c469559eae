"""The artillery game, as the `linbound.games` entry point gives it to the server."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from typing import Any

from linbound.battle.arsenal import arsenal, check_mobile
from linbound.battle.balance import Balance
from linbound.battle.balance_file import changes_in
from linbound.battle.host_balance import load_balance
from linbound.battle.hosted import ArtilleryMatch
from linbound.battle.maps import GameMap, load_maps
from linbound.battle.settings import ArtillerySettings
from linbound.battle.setup import ArtillerySetup
from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.terms import DEFAULT_MOBILE
from linbound.battle.terrain import Mask
from linbound.config.errors import ConfigError
from linbound.game import Encoded, Match, RoomGame, Setup
from linbound.wire.codes import Refusal, Status
from linbound.wire.envelope import join_fields
from linbound.wire.event import Event, base64_pieces
from linbound.wire.lobby_events import MapInfo, MapRow, RoomSettings
from linbound.wire.request import REQUESTS, Request
from linbound.wire.requests import artillery

_TITLE_CHARACTERS = 100
_DUEL_OPTIONS = "type", "map", "side", "sudden_death_turn", "sudden_death"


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
    reloadable = "maps_dir", "balance"

    def __init__(self, settings: ArtillerySettings) -> None:
        self.settings = settings
        self._use(load_balance(settings.balance), *load_maps(settings.maps_dir))

    def reread(self, settings: ArtillerySettings) -> Callable[[], list[str]]:
        maps, warnings = load_maps(settings.maps_dir, self.maps)
        try:
            balance = load_balance(settings.balance)
        except ConfigError as error:
            balance, warnings = self.balance, [*warnings, f"the balance stays as it was: {error}"]
        return partial(self._replace, balance, maps, warnings)

    def new_setup(self) -> Setup:
        return self._setup(next(iter(self.maps)), "A", team_size=4)

    def quick_setup(self, random: Random) -> Setup:
        name = random.choice(list(self.maps))
        return self._setup(name, random.choice(list(self.maps[name].sides)), team_size=1)

    def duel_setup(self, options: Mapping[str, str], random: Random) -> Setup:
        """With no map, each match draws one, and a side."""
        if options.keys() - set(_DUEL_OPTIONS):
            raise Refusal(
                Status.INVALID, f"The options of this game are: {', '.join(_DUEL_OPTIONS)}."
            )
        wanted = options.get("side")
        sides = [
            (name, side)
            for name, each in self.maps.items()
            for side in each.sides
            if options.get("map", name) == name and wanted in (None, side)
        ]
        if not sides:
            raise Refusal(Status.INVALID, "This server has no such map and side.")
        usual = self._setup(*random.choice(sides), team_size=1).options
        checked = artillery.ConfigureRoom.read(join_fields((vars(usual) | dict(options)).values()))
        return ArtillerySetup(RoomSettings(*astuple(checked)), self, self.settings)

    def check_choice(self, choice: str) -> None:
        check_mobile(choice or DEFAULT_MOBILE, self.balance)

    def answer(self, request: Request[Any], match: Match | None) -> Iterable[Event | Encoded]:
        """A match keeps the ground and figures that it began with."""
        under_way = match if isinstance(match, ArtilleryMatch) else None
        match request:
            case artillery.FetchMap(name, side):
                if under_way and under_way.place == (name, side):
                    return _rows_of(under_way.battle.field.terrain.mask)
                if name not in self.maps or side not in self.maps[name].sides:
                    raise Refusal(Status.NOT_FOUND, "This server has no such map and side.")
                return _rows_of(self.maps[name].sides[side])
            case artillery.ListMaps():
                return map(_describe, self.maps.values())
        return arsenal(under_way.battle.field.balance if under_way else self.balance)

    def _use(self, balance: Balance, maps: Mapping[str, GameMap], warnings: list[str]) -> None:
        self.balance, self.balance_changes = balance, changes_in(balance)
        self.maps, self.warnings = maps, warnings
        self.effect_caps = balance.bonus_caps.model_dump()
        self.files = {
            f"maps/{name}/{picture}": path
            for name, each in maps.items()
            for picture, path in each.pictures.items()
        }

    def _replace(
        self, balance: Balance, maps: Mapping[str, GameMap], warnings: list[str]
    ) -> list[str]:
        changes = [f"map {name!r} (removed)" for name in self.maps if name not in maps]
        for name, new in maps.items():
            if (old := self.maps.get(name)) is None:
                changes.append(f"map {name!r} (new)")
            elif new is not old and _features(new) != _features(old):
                changes.append(f"map {name!r}")
        if balance != self.balance:
            changes.append("the balance")
        self._use(balance, maps, warnings)
        return changes

    def _setup(self, map: str, side: str, team_size: int) -> ArtillerySetup:
        options = RoomSettings("solo", map, side, 2, team_size, 40, "bigbomb")
        return ArtillerySetup(options, self, self.settings)


def _features(map: GameMap) -> object:
    return _describe(map), map.pictures, [mask.hash for mask in map.sides.values()]


def _describe(map: GameMap) -> MapInfo:
    side, title = map.sides["A"], map.title[:_TITLE_CHARACTERS]
    return MapInfo(map.name, title, len(map.sides), side.width, side.height, map.background_color)


@lru_cache(maxsize=64)
def _rows_of(mask: Mask) -> list[Encoded]:
    pieces = base64_pieces(mask.packed)
    return [Encoded(MapRow(mask.width, mask.height, piece).encode()) for piece in pieces]
