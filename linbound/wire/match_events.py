"""What the server says during a match.

Coordinates are map pixels, x right and y down. Times are milliseconds since the shot was fired.
"""

from typing import NamedTuple

from linbound.wire.codes import Code
from linbound.wire.event import Event


class MatchStarted(Event, code=Code.MATCH, tag="start"):
    """A match begins, or is described anew. The hash names the ground, so that you can cache it."""

    match_id: str
    mask_hash: str


class SuddenDeath(Event, code=Code.MATCH, tag="sudden death"):
    """Sudden death has begun."""

    kind: str


class Position(Event, code=Code.POSITION):
    """Where a player's mobile now stands, and its life."""

    login: str
    x: int
    y: int
    life: int


class Wind(Event, code=Code.WIND):
    """The wind blows towards `angle`, from 0 to 359: 0 is right, 90 up."""

    power: int
    angle: int


class Turn(Event, code=Code.TURN):
    """A player's turn begins. Turns count from 1, and `seconds` is the time left."""

    login: str
    number: int
    seconds: int


class YourTurn(Event, code=Code.YOUR_TURN, tag=""):
    """It is your turn. The shot or skip must answer this message's ID.

    The content is empty, which tells it from a `Reward`.
    """


class Shot(Event, code=Code.SHOT):
    """The sender fires."""

    sender: str
    power: int
    angle: int
    weapon: int


class Skipped(Event, code=Code.SKIP):
    """The sender's turn ends without a shot, by choice or because time ran out."""

    sender: str


class Path(Event, code=Code.PATH):
    """A projectile's positions, as x, y, x, y…, one a step, which may lie outside the map.

    Projectiles count from 0. After 64 points, another message for the same projectile carries on.
    """

    projectile: int
    start_ms: int
    step_ms: int
    coordinates: tuple[int, ...]


class Crater(Event, code=Code.CRATER):
    """Ground within the radius is gone, this long after the shot was fired."""

    x: int
    y: int
    radius: int
    time_ms: int


class Hurt(NamedTuple):
    """The life that one player lost to a shot."""

    login: str
    damage: int


class Damage(Event, code=Code.DAMAGE):
    """The sum of a shot's hits on each player in the match, hit or not."""

    players: tuple[Hurt, ...]


class Died(Event, code=Code.DEATH):
    """A player has died or deserted, or is alive in a team that is out."""

    login: str


class Reward(Event, code=Code.REWARD):
    """Gold and points that the match's result will add."""

    login: str
    name: str
    gold: int
    points: int


class Penalty(Event, code=Code.PENALTY):
    """Gold and points that the match's result will take away, written without a sign."""

    login: str
    name: str
    gold: int
    points: int


class PlayerResult(NamedTuple):
    """One player's outcome. Gold and points are changes to the account."""

    login: str
    team: str
    won: bool
    damage: int
    gold: int
    points: int


class Results(Event, code=Code.RESULTS):
    """The match is over and its result is saved. It is empty if a fault ended the match.

    `damage` is what the player dealt. Gold and points are signed changes. A loss stops where the
    account reaches 0, and unplayed matches and repeated wins pay less than was announced.
    """

    players: tuple[PlayerResult, ...]


class MobileState(Event, code=Code.MOBILE_STATE):
    """All about a player's mobile but its position and life, sent whenever a field changes.

    An elevation `a` between the angles allows `a` and `180 - a`. `super wait` counts the player's
    own turns until the super shot is ready. `reserve` and `item in use` may be empty. Only the
    player's own team gets `items`; opponents, spectators and replays do not.
    """

    login: str
    mobile: str
    max_life: int
    min_angle: int
    max_angle: int
    super_wait: int
    walk_left: int
    shield: int
    reserve: str
    reserve_life: int
    can_switch: bool
    item_in_use: str
    items: tuple[str, ...]


class Due(NamedTuple):
    """A living player's delay, counted from that of the player whose turn it is."""

    login: str
    delay: int


class TurnOrder(Event, code=Code.TURN_ORDER):
    """The living, from the player whose turn it is. Delays count from theirs, even below 0."""

    players: tuple[Due, ...]


class Column(NamedTuple):
    """Weather from the top of the sky to the bottom of the map."""

    kind: str
    left: int
    right: int


class Weather(Event, code=Code.WEATHER):
    """Every `hurricane`, `thunder`, `mirror` or `force` column now, with both edges inside it."""

    columns: tuple[Column, ...]


class Switched(Event, code=Code.SWITCH_MOBILE):
    """A player's reserve takes the field, by choice or by need. A `Position` has its life."""

    login: str
    mobile: str


class Target(NamedTuple):
    """A disc to shoot at in a `points` match, given by its centre."""

    number: int
    x: int
    y: int
    radius: int
    value: int


class Targets(Event, code=Code.TARGET):
    """Every target that there now is. Each is a disc, given by its centre."""

    targets: tuple[Target, ...]


class TeamScore(NamedTuple):
    """A team's lives or points."""

    team: str
    amount: int


class Score(Event, code=Code.SCORE):
    """In `multi` a team is out at the goal of 0 `lives`; in `points` it wins at the goal."""

    unit: str
    goal: int
    teams: tuple[TeamScore, ...]


class ItemUsed(Event, code=Code.USE_ITEM):
    """A player uses an item."""

    login: str
    item: str


class Drop(Event, code=Code.DROP):
    """An item falls to rest at (x, y): from the sky, or further if its number is known."""

    item: str
    x: int
    y: int
    number: int


class Pickup(Event, code=Code.PICKUP):
    """A dropped item is gone: to this player, or off the map if the login is empty."""

    login: str
    item: str
    number: int


class Respawn(Event, code=Code.RESPAWN):
    """A dead player drops in at x as the last of this many turns begins, or with 0 not at all."""

    login: str
    x: int
    turns: int


class DroppedIn(Event, code=Code.DROP_IN):
    """A dead player lives again, and comes down from the sky to (x, y)."""

    login: str
    x: int
    y: int


class Projectile(Event, code=Code.EFFECT, tag="projectile"):
    """What flies along the paths that follow: a weapon's projectile, or a `beacon`.

    It ends in a `burst`, a `split` into those that start there, a beacon's `land`, or is `lost`.
    """

    projectile: int
    kind: str
    ending: str
    end_ms: int


class Bolt(Event, code=Code.EFFECT, tag="bolt"):
    """Lightning strikes straight down from the sky to (x, y)."""

    x: int
    y: int
    time_ms: int


class Hit(Event, code=Code.EFFECT, tag="hit"):
    """One blast takes life from a mobile, wears its shield down, or adds to its delay."""

    login: str
    damage: int
    absorbed: int
    delay: int
    time_ms: int


class TargetHit(Event, code=Code.EFFECT, tag="target"):
    """A target bursts, and its value goes to this player's team."""

    number: int
    login: str
    value: int
    time_ms: int


class Teleported(Event, code=Code.EFFECT, tag="teleport"):
    """A mobile vanishes and appears at (x, y). The time is 0 outside a shot."""

    login: str
    x: int
    y: int
    time_ms: int


class Healed(Event, code=Code.EFFECT, tag="heal"):
    """A mobile gains life."""

    login: str
    life: int


class Drained(Event, code=Code.EFFECT, tag="drain"):
    """Sudden death takes this much life from everyone alive."""

    life: int


class Walked(Event, code=Code.EFFECT, tag="walk"):
    """The way that a mobile took to the `Position` just sent, as x, y, x, y…"""

    login: str
    step_ms: int
    coordinates: tuple[int, ...]


class MobileInfo(Event, code=Code.ARSENAL, tag="mobile"):
    """A mobile, whose body has this radius. `wind percent` is how much wind moves its shots."""

    mobile: str
    description: str
    life: int
    walk: int
    climb: int
    min_angle: int
    max_angle: int
    wind_percent: int
    radius: int


class WeaponInfo(Event, code=Code.ARSENAL, tag="weapon"):
    """A weapon, by its number in `Shoot`. `damage` is what a shot does if all of it hits."""

    mobile: str
    weapon: int
    name: str
    description: str
    projectile: str
    projectiles: int
    damage: int
    blast_radius: int
    crater_radius: int
    delay: int


class ItemInfo(Event, code=Code.ARSENAL, tag="item"):
    """An item that a player can carry, in `slots` of the `capacity` that each player has.

    `amount` is the life restored, or the percentage added to craters, or 0.
    """

    item: str
    name: str
    description: str
    slots: int
    capacity: int
    delay: int
    amount: int
