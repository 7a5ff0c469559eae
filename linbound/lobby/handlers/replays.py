"""Fetching the log of a match."""

import re
from typing import TYPE_CHECKING

from linbound.lobby.handlers.matches import base64_pieces, stream
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, request
from linbound.store import replays
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.lobby_events import ReplayRow

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_MATCH_ID = re.compile("[0-9a-f]{1,64}")


@request(Code.REPLAY, LOGGED_IN)
async def send_replay(lobby: "Lobby", player: Player, match_id: str) -> None:
    """Send a stored replay, or the log so far of the match in one's room.

    A match's ID is too long to guess, and whoever has been given it may watch.
    """
    live = player.member.room.match if player.member else None
    packed = None
    if live is not None and live.id == match_id and not live.feed.log.too_long:
        packed = live.feed.log.pack()
    elif _MATCH_ID.fullmatch(match_id):
        packed = await lobby.backend.transact(replays.find, match_id)
    if packed is None:
        raise Refusal(Status.NOT_FOUND, "This server has no replay of that match.")
    rows = (ReplayRow(len(packed), piece).encode() for piece in base64_pieces(packed))
    await stream(player.connection, rows)
