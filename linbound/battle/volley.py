"""What one shot does to the ground, the players and the targets."""

from itertools import chain

from linbound.battle.balance import Balance, Blast, Weapon
from linbound.battle.ballistics import (
    STEP_MS,
    Airspace,
    Ending,
    Flight,
    acceleration,
    blast_damage,
    centre,
)
from linbound.battle.battlefield import Battlefield
from linbound.battle.bonuses import raised
from linbound.battle.fighter import Fighter
from linbound.battle.projectiles import fan, launch, muzzle_velocity
from linbound.battle.salvo import Salvo
from linbound.battle.targets import burst_by
from linbound.battle.terrain import Point, Terrain
from linbound.battle.weather import WeatherKind
from linbound.wire.event import Event
from linbound.wire.match_events import (
    Bolt,
    Crater,
    Damage,
    Hit,
    Hurt,
    Path,
    Projectile,
    Shot,
    Switched,
    TargetHit,
    Teleported,
)

SHELL_INTERVAL_MS = 400
BOLT_LAG_MS = 250
BEACON = "beacon"
# Two coordinates of six characters each, this many times, fit in a message.
_POINTS_PER_PATH = 64


def bolt_of(weapon: Weapon, balance: Balance) -> Blast:
    """The lightning that a weapon calls down by itself."""
    return balance.bolt.model_copy(update={"damage": weapon.bolt})


def beacon_landing(flight: Flight, terrain: Terrain, balance: Balance) -> Point | None:
    """Where a teleport's beacon puts its mobile: on the ground that it hit, or below a wall."""
    if flight.ending is Ending.LOST:
        return None
    radius = balance.physics.mobile_radius
    (came_from, _), (x, y) = flight.points[-2:]
    if terrain.solid(x, y - radius):
        x += radius if came_from > x else -radius
    floor = terrain.footing(x, y - radius, 2 * radius)
    return None if floor is None else (x, floor)


class Volley:
    """One shot. After `fire`, its attributes tell what it did to those who were alive."""

    def __init__(self, shot: Shot, salvo: Salvo, field: Battlefield) -> None:
        self.shot = shot
        self.shooter = shooter = field.players[shot.sender]
        self.origin = shooter.position
        self.damage = dict.fromkeys(field.living(), 0)
        self.killed: list[Fighter] = []
        self.craters: list[Crater] = []
        self.scored: list[int] = []
        # The kinds of weather met by the projectiles that hurt an opponent.
        self.weather: set[str] = set()
        self.duration_ms = 0
        self._salvo = salvo
        self._field = field
        self._balance = balance = field.balance
        self._flights: list[Event] = []
        self._effects: list[Event] = []
        self._projectiles = 0
        self._owed_bolts = int(salvo.thunder)
        self._storm_spent = False
        self._muzzle = centre(shooter.position, balance)
        others = [each for each in self.damage if each is not shooter]
        bodies = [centre(each.position, balance) for each in others]
        bodies += [(target.x, target.y) for target in field.gallery.up]
        pull = acceleration(field.wind, shooter.vehicle.figures.wind_percent, balance.physics)
        self._airspace = Airspace(field.terrain, bodies, pull, field.columns, balance)

    def fire(self) -> list[Event]:
        """Fire each shell in turn, digging and hurting; then let the mobiles fall."""
        if self._salvo.beacon:
            self._throw_beacon()
        else:
            self._fire_rounds()
        hurts = [Hurt(name, self.damage.get(each, 0)) for name, each in self._field.players.items()]
        told = [self.shot, *self._flights, *self.craters, *self._effects, Damage(tuple(hurts))]
        return told + self._settle()

    def _throw_beacon(self) -> None:
        flight = Flight([self._muzzle])
        velocity = muzzle_velocity(self._airspace, self.shot.power, self.shot.angle)
        self._airspace.glide(flight, velocity)
        place = beacon_landing(flight, self._field.terrain, self._balance)
        flight.ending = Ending.LAND if place else Ending.LOST
        time_ms = self._describe(flight, BEACON, 0)
        if place:
            self.shooter.position = place
            self._effects.append(Teleported(self.shooter.login, *place, time_ms))

    def _fire_rounds(self) -> None:
        start_ms = 0
        for weapon in self._salvo.rounds:
            for offset in fan(weapon.shells, weapon.spread):
                velocity = muzzle_velocity(
                    self._airspace, self.shot.power, self.shot.angle + offset
                )
                quarry = self._quarry() if weapon.homing else []
                for flight in launch(self._airspace, weapon, self._muzzle, velocity, quarry):
                    time_ms = self._describe(flight, weapon.projectile, start_ms)
                    if flight.ending is Ending.BURST:
                        self._land(flight, weapon, time_ms)
                start_ms += SHELL_INTERVAL_MS

    def _quarry(self) -> list[Point]:
        foes = [each for each in self.damage if each.team != self.shooter.team and each.alive]
        prizes = [(target.x, target.y) for target in self._field.gallery.up if target.value > 0]
        return [centre(foe.position, self._balance) for foe in foes] + prizes

    def _describe(self, flight: Flight, kind: str, fired_ms: int) -> int:
        """Tell of a flight, and return when it ends."""
        number, points = self._projectiles, flight.points
        self._projectiles += 1
        end_ms = fired_ms + flight.last_step * STEP_MS
        self.duration_ms = max(self.duration_ms, end_ms)
        self._flights.append(Projectile(number, kind, flight.ending.value, end_ms))
        for first in range(0, len(points), _POINTS_PER_PATH):
            start_ms = fired_ms + (flight.first_step + first) * STEP_MS
            coordinates = tuple(chain.from_iterable(points[first : first + _POINTS_PER_PATH]))
            self._flights.append(Path(number, start_ms, STEP_MS, coordinates))
        return end_ms

    def _land(self, flight: Flight, weapon: Weapon, time_ms: int) -> None:
        impact = flight.points[-1]
        if WeatherKind.THUNDER in flight.weather and not self._storm_spent:
            self._storm_spent = True
            self._owed_bolts += 1
        bolts = [bolt_of(weapon, self._balance)] if weapon.bolt else []
        bolts += [self._balance.bolt] * self._owed_bolts
        self._owed_bolts = 0
        # Found before the crater is dug, or lightning would pass beside the mobile that was hit.
        struck = self._airspace.strike(impact[0]) if bolts else None
        self._burst(impact, weapon, flight, time_ms, weapon.chill)
        if struck is None:
            return
        for bolt in bolts:
            time_ms += BOLT_LAG_MS
            self._effects.append(Bolt(*struck, time_ms))
            self._burst(struck, bolt, flight, time_ms)
        self.duration_ms = max(self.duration_ms, time_ms)

    def _burst(
        self, impact: Point, blast: Blast, flight: Flight, time_ms: int, chill: int = 0
    ) -> None:
        balance, shooter = self._balance, self.shooter
        crater = Crater(*impact, blast.crater_radius * self._salvo.crater_percent // 100, time_ms)
        self._field.dig(crater)
        self.craters.append(crater)
        force = balance.weather.force_percent if WeatherKind.FORCE in flight.weather else 0
        for player in self.damage:
            blow = blast_damage(impact, player.position, blast, balance)
            if not blow or not player.alive:
                continue
            blow = raised(raised(blow, force + shooter.bonuses.attack), -player.bonuses.defense)
            absorbed = player.absorb(blow)
            lost = player.hurt(blow - absorbed)
            player.delay += chill
            self.damage[player] += lost
            self._effects.append(Hit(player.login, lost, absorbed, chill, time_ms))
            if player.team != shooter.team:
                self.weather |= flight.weather
        for target in burst_by(impact, self._field.gallery.up, balance):
            self._field.gallery.up.remove(target)
            self._airspace.bodies.remove((target.x, target.y))
            self.scored.append(target.value)
            self._effects.append(TargetHit(target.number, shooter.login, target.value, time_ms))

    def _settle(self) -> list[Event]:
        terrain = self._field.terrain
        events: list[Event] = []
        for player, lost in self.damage.items():
            x, y = player.position
            before = self.origin if player is self.shooter else (x, y)
            player.move((x, terrain.floor(x, y)), terrain.height)
            if not player.alive and player.switch():
                events.append(Switched(player.login, player.vehicle.name))
            if lost or player.position != before:
                events.append(player.describe())
            if not player.alive:
                self.killed.append(player)
        return events
