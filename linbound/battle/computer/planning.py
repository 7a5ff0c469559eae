"""What a computer player does with its turn."""

from collections.abc import Generator, Iterator
from math import dist
from random import Random
from typing import Any, NamedTuple, TypeVar

from linbound.battle.aim import Aim, Body, Gunner, Outlook, angles_towards, blur, power_to_reach
from linbound.battle.balance import SUPER_SHOT, WEAPONS, Weapon
from linbound.battle.ballistics import Flight, centre
from linbound.battle.computer.strengths import ABILITIES, Ability
from linbound.battle.items import HEALING, ItemKind
from linbound.battle.match import Battle
from linbound.battle.projectiles import muzzle_velocity
from linbound.battle.spawns import standing_places
from linbound.battle.terrain import Point, rows
from linbound.battle.volley import beacon_landing
from linbound.battle.walking import walk
from linbound.wire.request import Request
from linbound.wire.requests.artillery import Shoot, Skip, SwitchMobile, UseItem, Walk

# Work is counted in steps of a flight and in columns of ground. A slice ends with the shot or
# walk that takes it past this many, which makes it about a millisecond.
_STEPS_PER_SLICE = 150
# What a turn is worth beyond its weapon's delay; without it the super shot would never pay.
_TEMPO = 600
# Shares of a weapon's full damage.
_POOR_SHOT = 0.25
_SURE_SHOT = 0.6
_LOW_LIFE = 0.55
# Ground thinner than this under a mobile can go with one shot.
_THIN_GROUND = 70
_TELEPORT_DISTANCE = 450
_BOOSTS = (ItemKind.DUAL_PLUS, ItemKind.DUAL, ItemKind.THUNDER, ItemKind.BUNGE)

_T = TypeVar("_T")
_Thought = Generator[int | Request[Any], None, _T]


def plan_turn(
    match: Battle, login: str, strength: str, random: Random
) -> Iterator[Request[Any] | None]:
    """Yield None after each slice of thought, and actions, the last of which ends the turn.

    Perform each action before asking for more. If the turn ends some other way, so does the plan.
    """
    turn, work = match.turn_number, 0
    thoughts = _Planner(match, login, ABILITIES[strength], random).play()
    while match.current == login and match.turn_number == turn:
        thought = next(thoughts)
        if not isinstance(thought, int):
            work = 0
            yield thought
        elif (work := work + thought) >= _STEPS_PER_SLICE:
            work = 0
            yield None


class _Choice(NamedTuple):
    aim: Aim
    number: int
    weapon: Weapon

    @property
    def share(self) -> float:
        return self.aim.worth / max(self.weapon.full_damage, 1)


class _Planner:
    """One turn's thinking. Each step yields the work that it has done, or an action."""

    def __init__(self, match: Battle, login: str, ability: Ability, random: Random) -> None:
        self._field = match.field
        self._balance = match.field.balance
        self._me = match.players[login]
        self._ability = ability
        self._random = random

    def play(self) -> _Thought[None]:
        me = self._me
        if me.reserve and me.life < _LOW_LIFE * me.reserve.life and self._thinks_of_it():
            yield SwitchMobile()
        yield from self._fetch_or_take_cover()
        yield from self._heal()
        choice = yield from self._choose_shot()
        if choice.share < _POOR_SHOT and (yield from self._find_a_better_place(choice)):
            choice = yield from self._choose_shot()
        if choice.aim.worth <= 0 and self._outlook().marks(me.position):
            if self._can_use(ItemKind.TELEPORT) and (beacon := (yield from self._aim_beacon())):
                yield UseItem(ItemKind.TELEPORT)
                yield self._shoot(beacon, 1, steadiness=3)
                return
            if self._can_use(ItemKind.TEAM_TELEPORT) and self._outlook().friends:
                yield UseItem(ItemKind.TEAM_TELEPORT)
                choice = yield from self._choose_shot()
        if choice.aim.worth < 0 or not self._outlook().marks(me.position):
            yield Skip()
            return
        if boost := self._choose_boost(choice):
            yield UseItem(boost)
        yield self._shoot(choice.aim, choice.number)

    def _thinks_of_it(self) -> bool:
        return self._random.random() < self._ability.wit

    def _can_use(self, item: str) -> bool:
        return not self._me.item_in_use and item in self._me.items and self._thinks_of_it()

    def _shoot(self, aim: Aim, number: int, steadiness: int = 1) -> Shoot:
        error = self._ability.error / steadiness
        return Shoot(*blur(aim, error, self._me.vehicle.figures, self._random), str(number))

    def _outlook(self) -> Outlook:
        field, me = self._field, self._me
        others = [each for each in field.living() if each is not me]
        return Outlook(
            field.terrain,
            field.wind,
            [Body(each.position, each.life) for each in others if each.team != me.team],
            [Body(each.position, each.life) for each in others if each.team == me.team],
            self._balance,
            field.columns,
            field.gallery.up,
        )

    def _aim(self, position: Point, number: int, marks_tried: int) -> _Thought[_Choice]:
        me = self._me
        weapon = self._balance.weapon(me.vehicle.name, number)
        gunner = Gunner(self._outlook(), Body(position, me.life), me.vehicle.figures, weapon)
        return _Choice((yield from gunner.search(marks_tried)), number, weapon)

    def _choose_shot(self) -> _Thought[_Choice]:
        me = self._me
        choices = []
        for number in WEAPONS:
            if number == 1 or (not (number == SUPER_SHOT and me.cooldown) and self._thinks_of_it()):
                choices.append(
                    (yield from self._aim(me.position, number, self._ability.marks_tried))
                )
        return max(choices, key=lambda each: each.aim.worth / (each.weapon.delay + _TEMPO))

    def _choose_boost(self, choice: _Choice) -> str | None:
        if choice.share < _SURE_SHOT or self._field.gallery.up:
            return None
        boosts = _BOOSTS[2:] if choice.number == SUPER_SHOT else _BOOSTS
        return next((item for item in boosts if self._can_use(item)), None)

    def _heal(self) -> _Thought[None]:
        vehicle = self._me.vehicle
        if vehicle.life < _LOW_LIFE * vehicle.max_life:
            for item in HEALING:
                if self._can_use(item):
                    yield UseItem(item)

    def _trails(self) -> _Thought[list[list[Point]]]:
        """The longest walk each way that does not end off the map."""
        me, terrain = self._me, self._field.terrain
        trails = []
        for goal in 0, terrain.width - 1:
            trail, _ = walk(
                terrain, me.position, goal, me.walk_left, me.vehicle.figures, self._balance
            )
            trails.append([point for point in trail if point[1] < terrain.height])
            yield len(trail)
        return trails

    def _thickness(self, point: Point) -> int:
        x, y = point
        terrain = self._field.terrain
        return min(terrain.ground(x, rows(y, terrain.height)).bit_count(), _THIN_GROUND)

    def _fetch_or_take_cover(self) -> _Thought[None]:
        me, drops = self._me, self._field.loot
        reach = me.walk_left + self._balance.carrying.reach
        tempted = any(abs(drop.x - me.position[0]) <= reach for drop in drops.lying.values())
        exposed = self._thickness(me.position) < _THIN_GROUND
        if not (tempted or exposed) or not self._thinks_of_it():
            return
        trails = yield from self._trails()
        stops = [point for trail in trails for point in (*trail[::12], trail[-1])]
        stops.sort(key=lambda point: dist(point, me.position))
        best = max(stops, key=lambda at: (len(drops.within_reach([at])), self._thickness(at)))
        yield 3 * len(stops)
        if best != me.position:
            yield Walk(best[0])

    def _find_a_better_place(self, choice: _Choice) -> _Thought[bool]:
        """Walk to where there is a better shot, or failing that, nearer to something to shoot."""
        me = self._me
        marks = self._outlook().marks(me.position)
        if not marks or not self._thinks_of_it():
            return False
        best, best_merit = me.position, (choice.aim.worth, -dist(me.position, marks[0][0]))
        for trail in (yield from self._trails()):
            for stop in dict.fromkeys((trail[len(trail) // 2], trail[-1])):
                if stop != me.position and self._thickness(stop) >= self._thickness(me.position):
                    there = yield from self._aim(stop, 1, 1)
                    if (merit := (there.aim.worth, -dist(stop, marks[0][0]))) > best_merit:
                        best, best_merit = stop, merit
        if best == me.position:
            return False
        yield Walk(best[0])
        return True

    def _aim_beacon(self) -> _Thought[Aim | None]:
        """A throw to firm ground at a handy distance from the first mark."""
        me, outlook, terrain = self._me, self._outlook(), self._field.terrain
        mark, muzzle = outlook.marks(me.position)[0][0], centre(me.position, self._balance)
        airspace = outlook.airspace(me.vehicle.figures)
        places = sorted(
            standing_places(terrain.mask), key=lambda at: abs(dist(at, mark) - _TELEPORT_DISTANCE)
        )
        for place in places[:4]:
            for angle in angles_towards(place[0] - muzzle[0], me.vehicle.figures):
                if power := power_to_reach(airspace, muzzle, place, angle):
                    flight = Flight([muzzle])
                    airspace.glide(flight, muzzle_velocity(airspace, power, angle))
                    landing = beacon_landing(flight, terrain, self._balance)
                    yield airspace.take_work()
                    if landing and dist(landing, place) < dist(landing, me.position) / 4:
                        return Aim(0, 0, power, angle)
        return None
