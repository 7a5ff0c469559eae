"""An artillery room's options, and the mobiles and items that its members choose."""

from base64 import b64decode
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from random import Random
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from linbound.battle.arsenal import allowed_items, check_loadout, check_mobile
from linbound.battle.assets import Assets
from linbound.battle.balance import Balance
from linbound.battle.balance_file import Changes, balance_with
from linbound.battle.bonuses import Bonuses
from linbound.battle.computer import choose_loadout
from linbound.battle.hosted import ArtilleryMatch, SavedArtillery
from linbound.battle.match import Battle
from linbound.battle.saved import restore_battle
from linbound.battle.settings import ArtillerySettings
from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.terms import DEFAULT_MOBILE, RANDOM_MOBILE, Combatant, MatchRules
from linbound.battle.terrain import Mask
from linbound.game import Aside, Entrant, Match, Output, Setup
from linbound.wire.codes import USUAL_STRENGTH, Refusal, Status
from linbound.wire.event import Event
from linbound.wire.lobby_events import AllowedItems, Loadout, RoomSettings, Seat
from linbound.wire.match_events import MatchStarted
from linbound.wire.request import Request
from linbound.wire.requests.artillery import AllowItems, ChangeLoadout, ChooseMobile, ConfigureRoom

_SAVED = TypeAdapter(SavedArtillery)


class Kit(NamedTuple):
    """The second mobile is used only in `duo`."""

    mobiles: tuple[str, str]
    items: tuple[str, ...] = ()


class ArtillerySetup(Setup):
    """`allowed` is None while every item is."""

    def __init__(self, options: RoomSettings, assets: Assets, settings: ArtillerySettings) -> None:
        self.allowed: tuple[str, ...] | None = None
        self._assets = assets
        self._settings = settings
        self._choose(options)

    def describe(self) -> list[Event]:
        return (
            [self.options] if self.allowed is None else [self.options, AllowedItems(self.allowed)]
        )

    def new_kit(self, entrant: Entrant, choice: str, random: Random) -> Kit:
        mobile = choice or (RANDOM_MOBILE if entrant.strength else DEFAULT_MOBILE)
        if entrant.ready and not entrant.strength:  # A computer packs as each match starts.
            return Kit(
                (mobile, mobile), choose_loadout(USUAL_STRENGTH, self._assets.balance, None, random)
            )
        return Kit((mobile, mobile))

    def describe_seat(self, entrant: Entrant) -> Seat:
        first, second = entrant.kit.mobiles
        return Seat(entrant.login, entrant.team, entrant.ready, first, second, entrant.strength)

    def describe_kit(self, entrant: Entrant) -> list[Event]:
        return [Loadout(entrant.login, entrant.kit.items)] if entrant.kit.items else []

    def change(
        self, request: Request[Any], entrant: Entrant, members: Sequence[Entrant]
    ) -> list[Output]:
        match request:
            case ConfigureRoom():
                attending = sum(not each.is_gone for each in members)
                self._configure(RoomSettings(*astuple(request)), attending)
                return [self.options]
            case AllowItems(items):
                return self._allow(items, members)
            case ChooseMobile(mobile, second):
                mobiles = mobile, second or entrant.kit.mobiles[1]
                for each in mobiles:
                    check_mobile(each, self._assets.balance)
                entrant.kit = entrant.kit._replace(mobiles=mobiles)
                return [self.describe_seat(entrant)]
        assert isinstance(request, ChangeLoadout)
        items = _changed(entrant.kit.items, request.changes)
        check_loadout(items, self._assets.balance, self.allowed)
        return [_carry(entrant, items, members)]

    def check_teams(self, sizes: Collection[int]) -> None:
        is_free_for_all = self.team_size == 1 and sum(sizes) > 1
        if len(set(sizes)) > 1 and not is_free_for_all:
            raise Refusal(Status.INVALID, "Every team needs the same number of players.")

    def start(self, match_id: str, entrants: Sequence[Entrant], random: Random) -> Match:
        mask, rules = self._mask(), self._rules(entrants)
        combatants = [self._combatant(each, random) for each in entrants]
        battle = Battle(
            mask, combatants, rules, self._assets.balance, Random(random.getrandbits(64))
        )
        seed = random.getrandbits(64) if rules.against_computer else 0
        started = MatchStarted(match_id, mask.hash)
        origins = (self.options.map, self.options.side), self._assets, self._assets.balance_changes
        return ArtilleryMatch(battle, started, entrants, self._settings, seed, *origins)

    def refresh(self, members: Sequence[Entrant]) -> list[Output]:
        news: list[Output] = []
        if (options := self._on_a_known_map(self.options)) != self.options:
            self._choose(options)
            news.append(options)
        for member in members:
            if (items := _fitting(member.kit.items, self._assets.balance)) != member.kit.items:
                news.append(_carry(member, items, members))
        return news

    def save(self) -> object:
        return {"options": vars(self.options), "allowed": self.allowed}

    def restore(self, saved: Any) -> None:
        self._choose(self._on_a_known_map(RoomSettings(**saved["options"])))
        if saved["allowed"] is not None:
            self.allowed = tuple(allowed_items(self._assets.balance, saved["allowed"]))

    def restore_kit(self, entrant: Entrant, saved: Any, random: Random) -> Kit:
        known = {RANDOM_MOBILE, *self._assets.balance.mobiles}
        first, second = (each if each in known else DEFAULT_MOBILE for each in saved[0])
        try:
            check_loadout(saved[1], self._assets.balance, self.allowed)
        except Refusal:
            return Kit((first, second))
        return Kit((first, second), tuple(saved[1]))

    def restore_match(
        self, saved: Any, entrants: Sequence[Entrant], now: float, random: Random
    ) -> Match:
        state, options = _SAVED.validate_python(saved), self.options
        if (ground := state.ground) is None:
            mask = self._mask()
        else:
            mask = Mask.from_packed(ground.width, ground.height, b64decode(ground.packed))
            options = replace(options, map=ground.map, side=ground.side)
        if state.started.mask_hash != mask.hash:
            raise LookupError("its map has been changed or removed")
        rules, own = self._rules(entrants), Random(random.getrandbits(64))
        balance, changes = self._balance_of(state.balance_changes)
        battle = restore_battle(state.battle, mask, rules, balance, own)
        seed, origins = own.getrandbits(64), ((options.map, options.side), self._assets, changes)
        match = ArtilleryMatch(battle, state.started, entrants, self._settings, seed, *origins)
        match.go_on_from(state, now)
        self._choose(options)
        return match

    def _balance_of(self, changes: Changes | None) -> tuple[Balance, Changes]:
        """The figures that a saved match began with, or today's if this version refuses those."""
        if changes is not None and changes != self._assets.balance_changes:
            with suppress(ValidationError):
                return balance_with(changes), changes
        return self._assets.balance, self._assets.balance_changes

    def _on_a_known_map(self, options: RoomSettings) -> RoomSettings:
        if (map := self._assets.maps.get(options.map)) is None:
            return replace(options, map=next(iter(self._assets.maps)), side="A")
        return options if options.side in map.sides else replace(options, side="A")

    def _mask(self) -> Mask:
        return self._assets.maps[self.options.map].sides[self.options.side]

    def _rules(self, entrants: Sequence[Entrant]) -> MatchRules:
        return MatchRules(
            self._settings.turn_seconds,
            self.options.sudden_death_turn,
            self.options.sudden_death,
            self.options.type,
            self.allowed,
            against_computer=any(each.strength for each in entrants),
        )

    def _choose(self, options: RoomSettings) -> None:
        self.options, self.mode, self.map = options, options.type, options.map
        self.teams, self.team_size = options.teams, options.team_size

    def _configure(self, options: RoomSettings, members: int) -> None:
        if options.map not in self._assets.maps:
            raise Refusal(Status.INVALID, "This server has no such map.")
        if options.side not in self._assets.maps[options.map].sides:
            raise Refusal(Status.INVALID, f"That map has no side {options.side}.")
        if options.teams * options.team_size > MAX_PLAYERS:
            raise Refusal(Status.INVALID, f"A room has at most {MAX_PLAYERS} seats.")
        if options.teams * options.team_size < members:
            raise Refusal(Status.INVALID, "The room has more members than that would seat.")
        self._choose(options)

    def _allow(self, items: Sequence[str], members: Sequence[Entrant]) -> list[Output]:
        """Take every other item out of the loadouts. Whoever loses one must get ready again."""
        for item in items:
            check_loadout([item], self._assets.balance)
        self.allowed = tuple(allowed_items(self._assets.balance, items))
        news: list[Output] = [AllowedItems(self.allowed)]
        for member in members:
            kept = tuple(item for item in member.kit.items if item in self.allowed)
            if kept != member.kit.items:
                news.append(_carry(member, kept, members))
                if member.ready:
                    member.ready = False
                    news.append(self.describe_seat(member))
        return news

    def _combatant(self, entrant: Entrant, random: Random) -> Combatant:
        mobiles, items = entrant.kit
        if entrant.strength:
            items = choose_loadout(entrant.strength, self._assets.balance, self.allowed, random)
        # Other games' items have other effects.
        known = self._assets.balance.bonus_caps.model_dump()
        bonuses = Bonuses(**{name: entrant.effects.get(name, 0) for name in known})
        return Combatant(entrant.login, entrant.team, mobiles, items, bonuses)


def _carry(entrant: Entrant, items: tuple[str, ...], members: Sequence[Entrant]) -> Aside:
    entrant.kit = entrant.kit._replace(items=items)
    team = [each.login for each in members if each.team == entrant.team]
    return Aside(Loadout(entrant.login, items), team)


def _fitting(items: tuple[str, ...], balance: Balance) -> tuple[str, ...]:
    while sum(balance.items[item].slots for item in items) > balance.carrying.slots:
        items = items[:-1]
    return items


def _changed(carried: Sequence[str], changes: Sequence[str]) -> tuple[str, ...]:
    items = list(carried)
    for change in changes:
        sign, item = change[0], change[1:]
        if sign == "+":
            items.append(item)
        elif sign != "-":
            raise Refusal(Status.INVALID, "Each change must be +item or -item.")
        elif item in items:
            items.remove(item)
        else:
            raise Refusal(Status.INVALID, "You cannot put down an item that you do not carry.")
    return tuple(items)
