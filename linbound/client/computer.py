"""A computer player that uses nothing but the client library."""

from random import Random

from twisted.internet.task import deferLater

from linbound.battle.aim import choose_shot
from linbound.battle.balance_file import default_balance
from linbound.client.client import Client
from linbound.client.connection import Disconnected
from linbound.wire.codes import Refusal, Status
from linbound.wire.match_events import Results

_BACK_OFF_SECONDS = 0.5


async def play_match(
    client: Client, random: Random | None = None, error: float = 0.2
) -> Results | None:
    """Wait for a match and play it out. `error`, from 0 to 1, blurs the aim.

    Returns None if the match ended while the client was cut off.
    """
    random = random or Random()
    await client.wait_for_match()
    while await client.wait_for_turn():
        try:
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
    terrain = await client.terrain()
    match, login = client.match, client.login
    if match is None or login is None:
        return
    me, team = match.positions[login], match.teams[login]
    others = [each for each in match.living if each is not me]
    foes = [(each.x, each.y) for each in others if match.teams.get(each.login) != team]
    friends = [(each.x, each.y) for each in others if match.teams.get(each.login) == team]
    if foes:
        balance = default_balance()
        await client.shoot(
            *choose_shot(terrain, (me.x, me.y), foes, friends, match.wind, balance, random, error)
        )
    else:
        await client.skip()
