"""The requests that serve every game but the artillery game."""

from typing import Annotated

from linbound.wire import game_events as events
from linbound.wire.codes import Code
from linbound.wire.fields import number
from linbound.wire.request import PLAYING, WAITING, Request


class ListGames(Request[list[events.GameInfo]], code=Code.GAMES):
    """List the games that rooms can play, the artillery game first."""


class SetOption(
    Request[events.GameSettings], code=Code.GAME_SETTINGS, states=WAITING, owner_only=True
):
    """Choose a value for one of the game's options. One that does not fit gets INVALID.

    A muted player gets BANNED for words of their own.
    """

    name: str
    value: str


class Act(Request[None], code=Code.ACT, states=PLAYING):
    """Use one of the game's verbs. `arguments` is a JSON object of strings.

    In a turn-based match the new view comes before the answer. What the game refuses gets INVALID,
    with the game's sentence. In a real-time match you may send 120 a second, and may give it ID 0
    and a rising number as its response ID: it then gets no answer, and the latest wins.

    `view` is the number of the public `View` that the player saw. With it, a move that arrives in a
    later turn gets INVALID. A muted player gets BANNED for words of their own in an argument.
    """

    verb: str
    arguments: str = "{}"
    view: Annotated[int, number(0, 2**32)] = 0
