"""A computer player that uses nothing but the client library."""

from random import Random

from twisted.internet.task import deferLater

from linbound.client.client import Client
from linbound.client.connection import Disconnected
from linbound.wire.codes import Refusal, Status
from linbound.wire.match_events import Results

_BACK_OFF_SECONDS = 0.5


async def play_match(
    client: Client, random: Random | None = None, error: float = 0.2
) -> Results | None:
    """Wait for a match and play it out. `error`, from 0 to 1, blurs the aim.

    In any game but the artillery game it picks its moves at random.
    Returns None if the seat was lost while the client was cut off.
    """
    random = random or Random()
    await client.wait_for_match()
    while await client.wait_for_turn():
        try:
            if client.match and client.match.moves:
                move = random.choice(client.match.moves)
                await client.act(move["verb"], **move["arguments"])
            else:
                await _take_turn(client, random, error)
        except Disconnected:
            if client.ended is not None:
                raise
        except Refusal as refusal:  # The turn ran out on the way, or we were too quick.
            if refusal.status not in (Status.INVALID, Status.BUSY):
                raise
            await deferLater(client.reactor, _BACK_OFF_SECONDS)
    return client.match.results if client.match else None


async def _take_turn(client: Client, random: Random, error: float) -> None:
    # Imported here, so that the library works without the artillery game.
    from linbound.battle.aim import Body, Gunner, Outlook, blur
    from linbound.battle.balance_file import default_balance

    terrain = await client.terrain()
    match, login = client.match, client.login
    if match is None or login is None:
        return
    balance, state, team = default_balance(), match.mobiles[login], match.teams[login]
    foes: list[Body] = []
    friends: list[Body] = []
    for each in match.living:
        if each.login != login:
            side = friends if match.teams[each.login] == team else foes
            side.append(Body((each.x, each.y), each.life))
    # A host may have changed the figures; the gun's limits, at least, are told to us.
    limits = {"min_angle": state.min_angle, "max_angle": state.max_angle}
    mobile = balance.mobiles[state.mobile].model_copy(update=limits)
    outlook = Outlook(terrain, match.wind, foes, friends, balance, match.weather, match.targets)
    me = match.positions[login]
    if not outlook.marks((me.x, me.y)):
        await client.skip()
        return
    gunner = Gunner(outlook, Body((me.x, me.y), me.life), mobile, balance.weapon(state.mobile, 1))
    await client.shoot(*blur(gunner.best_aim(), error, mobile, random))
