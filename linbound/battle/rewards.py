"""Who earns and who forfeits gold and points. Whatever is announced is also booked."""

from collections.abc import Collection

from linbound.battle.balance import Balance, Prize
from linbound.battle.bonuses import raised
from linbound.battle.fighter import Fighter
from linbound.battle.volley import Volley
from linbound.battle.weather import WeatherKind
from linbound.wire.match_events import Penalty, Reward

_VERTICAL = 90
_HIGH_ANGLE = 60


def reward(player: Fighter, name: str, prize: Prize, times: int = 1) -> Reward:
    """Add a prize to a player's earnings."""
    gold = raised(prize.gold * times, player.bonuses.popularity) * player.pay_percent // 100
    points = prize.points * times * player.pay_percent // 100
    player.gold += gold
    player.points += points
    return Reward(player.login, name, gold, points)


def penalize(player: Fighter, name: str, balance: Balance) -> Penalty:
    """Take the named penalty from a player's earnings."""
    prize = balance.penalties[name]
    player.gold -= prize.gold
    player.points -= prize.points
    return Penalty(player.login, name, prize.gold, prize.points)


def reward_outcome(
    players: Collection[Fighter], winner: str | None, really_played: int, balance: Balance
) -> list[Reward]:
    """Pay everyone but the deserters for victory or defeat, by how many really played."""
    names = {each: "victory" if each.team == winner else "defeat" for each in players}
    return [
        reward(player, name, balance.rewards[name], max(really_played // 2, 1))
        for player, name in names.items()
        if not player.deserted
    ]


def reward_shot(volley: Volley, balance: Balance) -> list[Reward]:
    """Credit the shooter with what a shot did to opponents."""
    shooter = volley.shooter
    damage = kills = 0
    for player, lost in volley.damage.items():
        if player.team != shooter.team:
            player.damage_from_opponents += lost
            damage += lost
    for player in volley.killed:
        if player.team != shooter.team:
            player.killed_by_opponent = True
            kills += 1
    before = shooter.damage
    shooter.damage += damage
    shooter.kills += kills
    shooter.hits += bool(damage or kills or sum(volley.scored) > 0)
    # Where the dead come back, one match against a willing victim could pay without end.
    if shooter.shots > balance.pay.paid_shots:
        return []

    tiers = [tier for tier in balance.shot_rewards.items() if damage >= tier[1].damage]
    earned = sorted(tiers, key=lambda tier: tier[1].damage)[-1:]
    earned += [
        (name, prize)
        for name, prize in balance.match_rewards.items()
        if before < prize.damage <= shooter.damage
    ]
    earned += [
        (name, balance.rewards[name])
        for name in _feats(volley, kills)
        if damage >= balance.rewards[name].damage
    ]
    return [reward(shooter, name, prize) for name, prize in earned]


def penalize_shot(volley: Volley, balance: Balance) -> list[Penalty]:
    """Charge the shooter for what a shot did to their own team."""
    shooter = volley.shooter
    damage = sum(lost for player, lost in volley.damage.items() if player.team == shooter.team)
    names = ["team damage"] if damage >= balance.penalties["team damage"].damage else []
    names += [
        "suicide" if player is shooter else "team kill"
        for player in volley.killed
        if player.team == shooter.team
    ]
    return [penalize(shooter, name, balance) for name in names]


def _feats(volley: Volley, kills: int) -> list[str]:
    feats = []
    lean = _VERTICAL - volley.shot.angle  # positive to the right
    if abs(lean) < _VERTICAL - _HIGH_ANGLE:
        feats.append("high angle")
    if WeatherKind.HURRICANE in volley.weather:
        feats.append("hurricane")
    if any((crater.x - volley.origin[0]) * lean < 0 for crater in volley.craters):
        feats.append("boomerang")
    pairs, single = divmod(kills, 2)
    return feats + ["double kill"] * pairs + ["kill"] * single
