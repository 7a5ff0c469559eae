"""A homeserver's answers, and what players send to the bot."""

import json
from contextlib import suppress
from random import Random

from pydantic import ValidationError

from fuzz.target import NEXT, target, text_of
from linbound.dungeon import DungeonEscape
from linbound.matrix.events import ACTION, MEMBER, MESSAGE, POWER_LEVELS, RoomEvent, SyncResponse
from linbound.matrix.referee import Referee

_ROOM, _PEOPLE = "!room", ("@ann:x", "@bob:x")


def _referee_hears(events):
    referee = Referee("@bot:x", {"dungeon": DungeonEscape()}, lambda _: True, Random(0), {}, {})
    joined = {"membership": "join"}
    state = [RoomEvent(type=MEMBER, sender=who, state_key=who, content=joined) for who in _PEOPLE]
    referee.entered(_ROOM, state)
    for step, event in enumerate(events):
        referee.hear(_ROOM, event)
        assert not referee.conclude(step * 10).faults


def _sync(kind, content, **more):
    event = {"type": kind, "sender": _PEOPLE[0], "content": content, **more}
    rooms = {"join": {_ROOM: {"timeline": {"events": [event]}}}}
    return json.dumps({"next_batch": "1", "rooms": rooms})


@target(
    [_sync(ACTION, {"verb": "start", "game": "dungeon"}), _sync(ACTION, {"verb": "pickup"})],
    _sync(ACTION, {"verb": "move", "direction": "up", "game_room_id": _ROOM}),
    _sync(MEMBER, {"membership": "leave", "displayname": "Ann"}, state_key=_PEOPLE[0]),
    _sync(POWER_LEVELS, {"users": {"@bot:x": 100}, "state_default": 50}, state_key=""),
)
def matrix_events(data):
    events = []
    for answer in data.split(NEXT):
        with suppress(ValidationError):
            for news in SyncResponse.model_validate_json(answer).rooms.join.values():
                events += news.timeline.events
    _referee_hears(events)


@target("!start dungeon\n!join\n!move UP\n!pickup !room\n!board\n!help\n!new\n!quit")
def matrix_commands(data):
    """Two people type in turn."""
    _referee_hears(
        RoomEvent(type=MESSAGE, sender=_PEOPLE[n % 2], content={"msgtype": "m.text", "body": line})
        for n, line in enumerate(text_of(data).split("\n"))
    )
