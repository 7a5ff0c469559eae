"""What a computer player does with its turn."""

from collections.abc import Iterator
from random import Random

from linbound.battle.aim import choose_shot
from linbound.battle.balance_file import default_balance
from linbound.battle.computer.actions import Action, Shoot
from linbound.battle.computer.strengths import SKILLS
from linbound.battle.match import Match


def plan_turn(match: Match, login: str, strength: str, random: Random) -> Iterator[Action | None]:
    """Yield None after each slice of thought, and actions, the last of which ends the turn.

    Perform each action before asking for more. If the turn ends some other way, so does the plan.
    """
    yield None
    me = match.players[login]
    living = [player for player in match.players.values() if player.alive]
    foes = [player.position for player in living if player.team != me.team]
    friends = [player.position for player in living if player.team == me.team]
    error = SKILLS[strength].error
    power, angle = choose_shot(
        match.terrain, me.position, foes, friends, match.wind, default_balance(), random, error
    )
    yield Shoot(power, angle, 1)
