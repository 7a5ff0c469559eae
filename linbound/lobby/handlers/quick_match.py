"""Getting into a match without arranging a room."""

from typing import TYPE_CHECKING, Annotated

from linbound.battle.arsenal import check_mobile
from linbound.battle.computer import STRENGTHS
from linbound.battle.terms import DEFAULT_MOBILE
from linbound.lobby.players import Player
from linbound.lobby.quick_match import USUAL_STRENGTH
from linbound.lobby.requests import IN_LOBBY, request
from linbound.wire.codes import Code
from linbound.wire.fields import one_of

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


@request(Code.QUICK_MATCH, IN_LOBBY)
def quick_match(
    lobby: "Lobby",
    player: Player,
    action: Annotated[str, one_of("join", "leave", "computer")],
    mobile: str = DEFAULT_MOBILE,
    strength: Annotated[str, one_of(*STRENGTHS)] = USUAL_STRENGTH,
) -> None:
    """Join or leave the queue, or play a computer at once."""
    if action == "leave":
        lobby.quick_match.leave(player)
        return
    check_mobile(mobile, lobby.balance)
    lobby.spend_match_start(player)
    player.connection.done()
    if action == "join":
        lobby.quick_match.join(player, mobile)
    else:
        lobby.quick_match.play_computer(player, mobile, strength)
