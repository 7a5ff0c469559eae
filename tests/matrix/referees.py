"""A referee with two rooms, in which three people can be made to act."""

import json
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.matrix.events import ACTION, MEMBER, MESSAGE, RoomEvent
from linbound.matrix.referee import Referee

BOT = "@bot:x"
ANN, BOB, CY = PEOPLE = "@ann:x", "@bob:x", "@cy:x"
ROOM, OTHER = "!room", "!other"


def membership(user, kind="join", **more):
    return RoomEvent(type=MEMBER, sender=user, state_key=user, content={"membership": kind, **more})


class RefereeTestCase(SynchronousTestCase):
    def setUp(self):
        self.referee = Referee(BOT, self.games(), lambda user: user != CY, Random(0), {}, {})
        for room in ROOM, OTHER:
            self.referee.entered(room, [membership(user) for user in PEOPLE])
        self.now = 0
        self.wait(0)

    def wait(self, seconds):
        self.now += seconds
        return self.referee.conclude(self.now)

    def hear(self, event, room=ROOM):
        self.referee.hear(room, event)
        return self.wait(0)

    def say(self, sender, text, room=ROOM):
        content = {"msgtype": "m.text", "body": text}
        return self.hear(RoomEvent(type=MESSAGE, sender=sender, content=content), room)

    def act(self, sender, **content):
        return self.hear(RoomEvent(type=ACTION, sender=sender, content=content))

    def visible(self):
        return json.loads(self.referee.tables[ROOM].visible)

    def reply(self, *said):
        [(_, text)] = self.say(*said).replies
        return text.partition(": ")[2]

    @property
    def table(self):
        return self.referee.tables[ROOM]
