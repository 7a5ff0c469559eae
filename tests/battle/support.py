"""Hand-made ground, and matches set up on it."""

from random import Random

from PIL import Image, ImageDraw

from linbound.battle.aim import choose_shot
from linbound.battle.balance_file import default_balance
from linbound.battle.match import Match, MatchRules
from linbound.battle.terrain import Mask
from linbound.wire.match_events import Wind

BALANCE = default_balance()
CALM = Wind(0, 0)
LEVEL = 500
PLAIN = (0, LEVEL, 1199, 799)


def mask_of(*boxes, size=(1200, 800)):
    """A mask whose ground is these (left, top, right, bottom) boxes, edges included."""
    picture = Image.new("1", size)
    for box in boxes:
        ImageDraw.Draw(picture).rectangle(box, fill=1)
    return Mask(*size, picture.tobytes())


FLAT = mask_of(PLAIN)
BRIDGE = mask_of((0, LEVEL, 1199, LEVEL + 14))


def only(kind, events):
    """The events of one kind."""
    return [event for event in events if isinstance(event, kind)]


def arrange(places, mask=FLAT, sudden_death=(40, "double")):
    """A match in calm air, in which the first login's turn has been open since time 0.

    `places` gives each login's x. A login's first letter is its team.
    """
    teams = {login: login[0].upper() for login in places}
    match = Match(mask, teams, MatchRules(20, *sudden_death), BALANCE, Random(1))
    for order, (login, x) in enumerate(places.items()):
        match.players[login].position = (x, match.terrain.floor(x, 0))
        match.players[login].delay = order
    match.wind = CALM
    match.begin_turn(0)
    return match


def shoot_at(match, login, weapon=1):
    """Let the current player hit another squarely."""
    shooter, target = match.players[match.current], match.players[login]
    power, angle = choose_shot(
        match.terrain, shooter.position, [target.position], [], match.wind, BALANCE, Random(0)
    )
    return match.shoot(shooter.login, power, angle, weapon, 0)


def skip_to(match, login):
    """Begin turns, and skip them, until it is this player's."""
    match.begin_turn(0)
    while match.current != login:
        match.skip(match.current, 0)
        match.begin_turn(0)
