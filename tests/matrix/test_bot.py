"""The bot and its store, on a homeserver that repeats itself."""

import json
import shutil
import time
from functools import partial

from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock

from linbound.config.matrix import MatrixSettings
from linbound.matrix.bot import Bot
from linbound.matrix.events import ACTION, MEMBER, EventPage, SyncResponse
from linbound.matrix.homeserver import Homeserver
from linbound.store import backups, restoring
from linbound.store import matrix as store
from linbound.store.database import FILE_NAME
from linbound.store.errors import StoreError
from tests.matrix.games import Ledger
from tests.store.support import StoreTestCase

BOT, ANN, ROOM = "@bot:x", "@ann:x", "!room"


def event(kind, event_id, state_key=None, **content):
    return {
        "type": kind,
        "sender": ANN,
        "event_id": event_id,
        "state_key": state_key,
        "content": content,
    }


def writes(words):
    return [event(ACTION, word, verb="write", word=word) for word in words]


class Scripted(Homeserver):
    """Answers with the news and the history that it is given."""

    def __init__(self):
        self.rooms, self.history, self.requests, self.stalled = {}, [], [], False

    async def sync(self, since, rooms, seconds):
        return SyncResponse(next_batch=f"{since}+", rooms=self.rooms)

    async def page(self, room_id, query):
        return EventPage(chunk=self.history)

    async def request(self, method, *path, body, query=None):
        self.requests.append((path, body))
        if self.stalled:
            await Deferred()
        return {"room_id": ROOM}


class BotTests(StoreTestCase):
    def setUp(self):
        super().setUp()
        self.homeserver = Scripted()
        self.restart()
        self.step([event(MEMBER, "$join", ANN, membership="join")])

    def restart(self):
        """Replace the bot without a word to the old one, as a crash would."""

        def transact(*call):
            return execute(self.db.transact, *call)

        self.homeserver.requests.clear()
        saved, games = self.db.transact(store.load, BOT), {"dungeon": Ledger()}
        marks = partial(execute, store.write_mark, self.folder)
        until = self.db.transact(store.forgotten_until, self.folder)
        self.bot = Bot(
            Clock(), self.homeserver, transact, MatrixSettings(), games, BOT, saved, marks, until
        )

    def step(self, events=(), history=(), rooms=None):
        timeline = {"events": events, "limited": bool(history), "prev_batch": "earlier"}
        self.homeserver.rooms = rooms or {"join": {ROOM: {"timeline": timeline}}}
        self.homeserver.history = history
        self.successResultOf(self.bot.step())

    def stored_words(self):
        record = json.loads(self.db.transact(store.load, BOT).games[ROOM])
        return "".join(json.loads(record["state"])["words"])

    def test_overlap(self):
        """History that overlaps the last batch and this one is applied once."""
        self.step(writes("ab"))
        self.step(writes("de"), history=writes("bcd"))
        self.assertEqual(self.stored_words(), "abcde")

    def test_unexpected_repeat(self):
        """A repeat in an ordinary batch is neither stored nor shown, and the next bot drops it."""
        self.step(writes("ab"))
        self.homeserver.requests.clear()
        self.homeserver.rooms = {"join": {ROOM: {"timeline": {"events": writes("bc")}}}}
        self.failureResultOf(self.bot.step(), StoreError)
        self.assertEqual(self.homeserver.requests, [])
        self.restart()
        self.step(writes("bc"))
        self.assertEqual(self.stored_words(), "abc")

    def test_overtaken(self):
        """A bot whose games another has moved on stores and shows nothing."""
        overtaken = self.bot
        self.restart()
        self.step(writes("a"))
        self.homeserver.requests.clear()
        self.homeserver.rooms = {"join": {ROOM: {"timeline": {"events": writes("b")}}}}
        self.failureResultOf(overtaken.step(), StoreError)
        self.assertEqual((self.stored_words(), self.homeserver.requests), ("a", []))

    def test_stored_but_not_shown(self):
        """A state that a crash kept from its room is sent by the next bot, and by no later one."""
        self.homeserver.stalled = True
        self.step(writes("a"))
        self.homeserver.stalled = False
        for expected in [{"words": ["a"]}], []:
            self.restart()
            self.step()
            self.step()
            self.assertEqual(
                [body["visible_state"] for _, body in self.homeserver.requests], expected
            )

    def test_invited_but_not_joined(self):
        """An invitation outlives a crash, though no sync repeats it."""
        invitation = {"events": [event(MEMBER, "", BOT, membership="invite"), {"odd": 1}]}
        self.step(rooms={"invite": {"!new": {"invite_state": invitation}}})
        self.restart()
        self.step()
        self.assertEqual(self.homeserver.requests, [(("join", "!new"), {})])

    def play_past_a_backup(self):
        self.step(writes("a"))
        backup = backups.make(self.folder / FILE_NAME, self.folder, "manual", 0)
        self.step(writes("b"))
        self.db.close()
        return backup

    def assert_skips_only_the_past(self):
        self.db = self.open()
        self.restart()
        # The homeserver's clock is ahead.
        old = {"origin_server_ts": round(time.time() + 3600) * 1000, "unsigned": {"age": 60_000}}
        self.step([each | old for each in (*writes("b"), event(ACTION, "$new", verb="new"))])
        self.assertEqual(self.stored_words(), "a")
        [(_, shown)] = self.homeserver.requests
        self.assertEqual(shown["visible_state"], {"words": ["a"]})
        self.restart()
        self.step(writes("c"))
        self.assertEqual(self.stored_words(), "ac")

    def test_restored(self):
        """After a restore, even on another machine, old commands are not obeyed again."""
        backup = self.play_past_a_backup()
        self.folder /= "elsewhere"
        self.folder.mkdir()
        with backup.open("rb") as file:
            restoring.restore(file, self.folder / FILE_NAME, self.folder, time.time())
        self.assert_skips_only_the_past()

    def test_put_back(self):
        """The same holds when another tool puts an older database back."""
        shutil.unpack_archive(self.play_past_a_backup(), self.folder)
        self.assert_skips_only_the_past()

    def test_sent_since_restore(self):
        """What was sent after the restore is obeyed, though it comes with what was not."""
        shutil.unpack_archive(self.play_past_a_backup(), self.folder)
        self.db = self.open()
        self.restart()
        old, new = writes("bc")
        self.step([old, new | {"origin_server_ts": round(time.time() + 1) * 1000}])
        self.assertEqual(self.stored_words(), "ac")

    def test_long_quiet(self):
        """A database from which old events have been purged is not taken for a restored one."""
        self.step(writes("a"))
        self.db.transact(store.purge_expired, time.time() + 2 * store.HANDLED_KEPT_SECONDS)
        self.restart()
        self.step(writes("b"))
        self.assertEqual(self.stored_words(), "ab")

    def test_accounts_apart(self):
        """Another bot account starts from nothing."""
        self.step(writes("a"))
        self.assertEqual(self.db.transact(store.load, "@other:x"), (None, {}, {}, {}))
