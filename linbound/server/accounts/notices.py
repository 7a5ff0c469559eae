"""Tells a player what has been done to them, why, and for how long."""

from collections.abc import Mapping
from math import ceil

from linbound.server.sessions.logins import Player
from linbound.store.accounts import Sanction
from linbound.store.standing import longest
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Measure, Notice

UNMUTED = Notice("unmuted", "You may chat again.", 0)

_STATES = {Measure.BAN: "banned", Measure.MUTE: "muted"}


def sanction_notice(measure: Measure | None, sanction: Sanction, now: float) -> Notice:
    """The notice of a ban or a mute, or with no measure of a kick, whose reason is a sentence."""
    if measure is None:
        return Notice("kicked", sanction.reason, 0)
    seconds = ceil(sanction.expires_at - now) if sanction.expires_at else 0
    return Notice(_STATES[measure], _sentence(measure, sanction), seconds)


def binding(sanctions: Mapping[str, Sanction], now: float) -> Sanction | None:
    """The sanction that ends last, unless even that has ended."""
    last = longest(sanctions.values())
    return last if last and last.end > now else None


def refuse_under(measure: Measure, sanctions: Mapping[str, Sanction], now: float) -> None:
    """Refuse a request if any of these sanctions still applies."""
    if sanctions and (sanction := binding(sanctions, now)):
        raise Refusal(Status.BANNED, _sentence(measure, sanction))


def require_voice(player: Player, now: float) -> None:
    """Refuse a player who is muted."""
    refuse_under(Measure.MUTE, player.mutes, now)


def _sentence(measure: Measure, sanction: Sanction) -> str:
    return f"You are {_STATES[measure]} {sanction.term}: {sanction.reason}"
