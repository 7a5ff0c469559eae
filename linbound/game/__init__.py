"""All that the author of a game needs."""

from linbound.game.match import (
    Aside,
    Begin,
    Decision,
    Departure,
    Encoded,
    Entrant,
    Input,
    Match,
    Outcome,
    Output,
    Plan,
    Play,
    Result,
    Timer,
)
from linbound.game.rooms import RoomGame, Setup
from linbound.game.rules import Action, Arguments, Event, Game, Joined, Left, Refused, State, TimeUp

__all__ = [
    "Action",
    "Arguments",
    "Aside",
    "Begin",
    "Decision",
    "Departure",
    "Encoded",
    "Entrant",
    "Event",
    "Game",
    "Input",
    "Joined",
    "Left",
    "Match",
    "Outcome",
    "Output",
    "Plan",
    "Play",
    "Refused",
    "Result",
    "RoomGame",
    "Setup",
    "State",
    "TimeUp",
    "Timer",
]
