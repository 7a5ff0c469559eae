"""Hand-made ground, and matches set up on it."""

from random import Random

from PIL import Image, ImageDraw

from linbound.battle.aim import choose_shot
from linbound.battle.balance_file import default_balance
from linbound.battle.match import Battle
from linbound.battle.terms import Combatant, MatchRules
from linbound.battle.terrain import Mask
from linbound.wire.codes import Refusal, Status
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


def arrange(places, mask=FLAT, sudden_death=(40, "double"), *, rules=None, **choices):
    """A match in calm air, in which the first login's turn has been open since time 0.

    `places` gives each login's x. A login's first letter is its team. `rules` are further
    MatchRules, and `choices` the fields of the first login's Combatant, or a login's if so named.
    """
    own = {login: choices.pop(login, {}) for login in places}
    own[next(iter(places))] |= choices
    entrants = [Combatant(login, login[0].upper(), **own[login]) for login in places]
    match = Battle(mask, entrants, MatchRules(20, *sudden_death, **rules or {}), BALANCE, Random(1))
    for order, (login, x) in enumerate(places.items()):
        match.players[login].position = (x, match.terrain.floor(x, 0))
        match.players[login].delay = order
    match.field.wind = CALM
    match.begin_turn(0)
    return match


def shoot_at(match, login, weapon=1):
    """Let the current player hit another squarely."""
    return shoot_towards(match, match.players[login].position, weapon)


def shoot_towards(match, position, weapon=1):
    """Let the current player fire as if a mobile stood at a position."""
    me, wind = match.players[match.current], match.field.wind
    power, angle = choose_shot(
        match.terrain,
        me.position,
        [position],
        [],
        wind,
        BALANCE,
        Random(0),
        0,
        weapon,
        me.vehicle.name,
    )
    return match.shoot(me.login, power, angle, weapon, 0)


def skip_to(match, login):
    """Begin turns, and skip them, until it is this player's. Return the events."""
    events = match.begin_turn(0)
    while match.current != login:
        events += match.skip(match.current, 0) + match.begin_turn(0)
    return events


def assert_refused(case, match, action, *arguments):
    """The action gets status 7 and changes nothing. Return the sentence."""
    before = match.snapshot(0), repr(match.players)
    refusal = case.assertRaises(Refusal, action, *arguments)
    case.assertEqual(refusal.status, Status.INVALID)
    case.assertEqual((match.snapshot(0), repr(match.players)), before)
    return refusal.sentence
