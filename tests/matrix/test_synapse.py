"""A real daemon, a real Synapse, and matrix-nio as the players."""

import re
import signal

import nio
from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from linbound.matrix.service import MatrixService
from tests.matrix.support import Bot, character, greedy_action, watch_log
from tests.support.daemons import connect_client, start_daemon
from tests.support.synapse import PASSWORD, Person, eventually, synapse
from tests.support.waiting import until

GAME, ACTION, MESSAGE = "m.room.game", "m.room.game.action", "m.room.message"


def has_players(count):
    return lambda visible: len(visible["characters"]) == count


def at_turn(number):
    return lambda visible: visible["turn"] == number


def ends_with(word):
    return lambda visible: visible["words"][-1:] == [word]


class SynapseTests(TestCase):
    timeout = 180

    def setUp(self):
        self.bot = Bot(self)
        self.ann, self.bob, self.cy = (Person(self, name) for name in ("Ann", "Bob", "Cy"))

    async def test_whole_games(self):
        """Three finish the dungeon, by public, private and typed actions, beside a second game."""
        ann, bob, cy, bot = self.ann, self.bob, self.cy, self.bot
        await cy.do("set_displayname", "<b>@room</b>\x1b[2J")
        await bot.spawn()
        room, second = await ann.open_room(bot, bob, cy), await ann.open_room(bot, bob, cy)
        private = await bob.open_room(bot)
        ways = {
            ann.id: lambda action: ann.act(room, **action),
            bob.id: lambda action: bob.act(private, **action, game_room_id=room),
            cy.id: lambda action: cy.say(room, "!" + " ".join(action.values())),
        }
        await ann.say(second, "!start lowest")
        await ann.say(second, "!pick 1")
        await bob.say(private, f"!pick 2 {second}")
        for count, way in enumerate(ways.values(), 1):
            await way({"verb": "start"})
            visible = await ann.sees(room, bot, has_players(count))
        while not visible["over"]:
            await ways[visible["current_player"]](greedy_action(visible))
            visible = await ann.sees(room, bot, at_turn(visible["turn"] + 1))

        self.assertEqual([each["status"] for each in visible["characters"]], ["escaped"] * 3)
        gold = {each["id"]: each["gold"] for each in visible["characters"]}
        self.assertEqual(sum(gold.values()), 7)
        self.assertEqual({gold[winner] for winner in visible["winners"]}, {max(gold.values())})
        [newest] = await ann.history(room, bot, GAME, limit=1)
        self.assertEqual(newest["content"]["players"], list(ways))
        self.assertEqual(await ann.history(room, bob, ACTION), [])
        board = await cy.hears(room, bot, " gold!")
        self.assertIn("&lt;b&gt;@\u2060room&lt;/b&gt;[2J", board["formatted_body"])
        self.assertEqual(board["m.mentions"], {})

        self.assertEqual(await cy.sees(second, bot), {"ready": ["Ann", "Bob"]})
        await cy.act(second, "pick", number="1")
        await cy.hears(second, bot, "Bob wins.")

    async def test_killed(self):
        """After kill -9 and 150 events, every action has been applied once, in order."""
        ann, bob, bot = self.ann, self.bob, self.bot
        daemon = await bot.spawn()
        room, private = await ann.open_room(bot, bob), await bob.open_room(bot)
        await ann.act(room, "start", game="ledger")
        words = []

        async def write(count):
            for _ in range(count):
                words.append(str(len(words)))
                if len(words) % 5 < 2:
                    await bob.act(private, "write", word=words[-1], game_room_id=room)
                else:
                    await ann.say(room, f"!write {words[-1]}")

        await write(10)
        await ann.sees(room, bot, lambda visible: visible["words"])
        await write(2)
        await daemon.stop(signal.SIGKILL)
        await write(150)
        redacted = await ann.act(room, "write", word="redacted")
        await ann.do("room_redact", room, redacted)
        late = (await ann.do("room_create")).room_id
        await ann.act(late, "start", game="dungeon")
        await ann.do("room_invite", late, bot.id)
        await ann.act(late, "start", game="ledger")
        for word in words[:55]:
            await ann.act(late, "write", word=word)

        daemon = await bot.spawn()
        await daemon.stop(signal.SIGKILL)  # Between storing the batch and showing it, or nearly.
        await bot.spawn()
        await write(1)
        self.assertEqual(await ann.sees(room, bot, ends_with(words[-1])), {"words": words})
        self.assertEqual(await ann.sees(late, bot, ends_with("54")), {"words": words[:55]})

    async def test_rate_limit(self):
        """Under the default limit, states are skipped but each room's newest arrives."""
        ann, bot = self.ann, Bot(self, limited=True)
        daemon = await bot.spawn()
        busy, quiet = await ann.open_room(bot), await ann.open_room(bot)
        await ann.act(busy, "start", game="ledger")
        words = [str(number) for number in range(30)]
        for word in words:
            await ann.act(busy, "write", word=word)
            if word in words[:6]:  # Or a bot short of CPU might skip enough to stay within it.
                await ann.sees(busy, bot, ends_with(word))
        await ann.act(quiet, "start", game="ledger")
        self.assertEqual(await ann.sees(busy, bot, ends_with("29")), {"words": words})
        self.assertEqual(await ann.sees(quiet, bot), {"words": []})
        self.assertLess(len(await ann.history(busy, bot, GAME)), 20)
        self.assertEqual(daemon.output.count("matrix is rate-limited"), 1)

    async def test_what_changes_nothing(self):
        """Actions out of turn, malformed or from outside are void, as is one that a game fails."""
        ann, bob, outsider, bot = self.ann, self.bob, self.cy, self.bot
        daemon = await bot.spawn()
        room, elsewhere = await ann.open_room(bot, bob), await outsider.open_room(bot)
        await ann.act(room, "start")
        await bob.act(room, "start")
        before = await ann.sees(room, bot, has_players(2))
        await bob.say(room, "!move up")
        await ann.act(room, "move", direction=["up"])
        await ann.act(room, {"verb": 1})
        await ann.act(room, "pickup", game_room_id=7)
        await outsider.act(elsewhere, "start", game_room_id=room)
        await outsider.say(elsewhere, f"!pickup {room}")
        await bob.do("room_send", room, GAME, {"players": [], "visible_state": {}})
        for text in "!start ledger", "!write raise", "!write float", "!write hurry":
            await outsider.say(elsewhere, text)
        await bob.hears(room, bot, "Bob: It is Ann's turn.")
        await outsider.hears(elsewhere, bot, "not a room that we are both in")
        await daemon.expect(
            r'(?s)The game ledger failed in \S+ ZeroDivisionError.*ledger.py", line \d+'
        )
        ledger = await outsider.sees(elsewhere, bot, ends_with("late"))
        self.assertEqual(ledger, {"words": ["0.5", "hurry", "late"]})
        self.assertEqual(await ann.sees(room, bot), before)

        await ann.do("room_leave", room)
        after = await bob.sees(room, bot, has_players(1))
        self.assertEqual(after["characters"], [character(before, bob.id)])
        self.assertEqual(after["current_player"], bob.id)
        self.assertIn("The game broken cannot be loaded", daemon.output)

    async def test_rooms(self):
        """The bot makes guarded rooms, writes state where it may, and minds who invites it."""
        ann, stranger, bot = self.ann, self.bob, self.bot
        daemon = await bot.spawn(f"matrix.allow={ann.id}")
        declined = (await stranger.do("room_create", invite=[bot.id])).room_id
        encryption = nio.EnableEncryptionBuilder().as_dict()
        encrypted = await ann.open_room(bot, initial_state=[encryption])
        await ann.hears(encrypted, bot, "This room is encrypted")

        lobby = await ann.open_room(bot, stranger)
        await stranger.say(lobby, "!new")
        await stranger.hears(lobby, bot, "not allowed")
        await ann.say(lobby, "!new ledger")
        made = re.search(r"!\S+", (await ann.hears(lobby, bot, "You are invited"))["body"])[0]
        await ann.do("join", made)
        await ann.act(made, "write", word="first")
        await ann.sees(made, bot, ends_with("first"))
        state = await ann.do("room_get_state_event", made, GAME)
        self.assertEqual(
            state.content, {"players": [ann.id], "visible_state": {"words": ["first"]}}
        )
        for method in "room_send", "room_put_state":
            self.assertEqual((await ann.attempt(method, made, GAME, {})).status_code, "M_FORBIDDEN")

        await ann.act(lobby, "start", game="ledger")
        await ann.sees(lobby, bot)
        levels = (await ann.do("room_get_state_event", lobby, "m.room.power_levels")).content
        levels["users"][bot.id] = 50
        await ann.do("room_put_state", lobby, "m.room.power_levels", levels)

        async def is_state_now():
            events = await ann.history(lobby, bot, GAME)
            return [event.get("state_key") for event in events] == ["", None]

        await eventually(is_state_now)
        await ann.act(lobby, "write", word="old")
        await ann.sees(lobby, bot, ends_with("old"))

        await ann.do("room_kick", lobby, bot.id)
        await ann.do("room_invite", lobby, bot.id)
        await ann.act(lobby, "start", game="ledger")
        await ann.act(lobby, "write", word="new")
        self.assertEqual(await ann.sees(lobby, bot, ends_with("new")), {"words": ["new"]})

        await ann.do("room_leave", made)

        async def is_only_where_wanted():
            return set((await bot.do("joined_rooms")).rooms) == {encrypted, lobby}

        await eventually(is_only_where_wanted)
        await daemon.expect(f"matrix leaves {declined}: {stranger.id} is not allowed")
        self.assertEqual(len(await ann.history(encrypted, bot, MESSAGE)), 1)

    async def test_edits_and_replies(self):
        """An edit plays no turn, and a reply plays the one that it adds to its quotation."""
        ann, bot = self.ann, self.bot
        await bot.spawn()
        room = await ann.open_room(bot)
        await ann.say(room, "!start ledger")
        first = await ann.say(room, "!write one")
        edit = {
            "m.new_content": {"msgtype": "m.text", "body": "!write edited"},
            "m.relates_to": {"rel_type": "m.replace", "event_id": first},
        }
        for fallback in "!write edited", "* !write edited":
            await ann.say(room, fallback, **edit)
        reply = {"m.relates_to": {"m.in_reply_to": {"event_id": first}}}
        await ann.say(room, f"> <{ann.id}> !write one\n\nnice move", **reply)
        await ann.say(room, f"> <{bot.id}> {'long ' * 300}\n> board\n\n!write two", **reply)
        await ann.say(room, "!write three", **reply)
        visible = await ann.sees(room, bot, ends_with("three"))
        self.assertEqual(visible, {"words": ["one", "two", "three"]})

    async def test_upgrades(self):
        """A game follows its room: at once to an open one, and to a closed one when invited."""
        ann, bob, bot = self.ann, self.bob, self.bot
        daemon = await bot.spawn()
        first = await ann.open_room(bot, bob, preset=nio.RoomPreset.public_chat)
        private = await bob.open_room(bot)
        await ann.say(first, "!start ledger")
        await bob.say(first, "!write one")
        await ann.sees(first, bot, ends_with("one"))

        second = await ann.upgrade(first)
        await ann.hears(second, bot, "The game carries on here")
        await bob.do("join", second)
        await bob.say(private, f"!write two {first}")
        await ann.sees(second, bot, ends_with("two"))

        await ann.do("room_put_state", second, "m.room.join_rules", {"join_rule": "invite"})
        third = await ann.upgrade(second)
        await daemon.expect(f"gave up on joining {third}")
        for each in ann, bob:
            await each.do("room_leave", second)
        await daemon.stop()
        await bot.spawn()
        await ann.do("room_invite", third, bot.id)
        await ann.say(third, "!write three")
        await ann.sees(third, bot, ends_with("three"))
        [newest] = await ann.history(third, bot, GAME, limit=1)
        expected = {
            "players": [ann.id, bob.id],
            "visible_state": {"words": ["one", "two", "three"]},
        }
        self.assertEqual(newest["content"], expected)

    async def test_revoked_token(self):
        """A revoked token is logged plainly, harms nothing else, and is replaced while running."""
        ann, bot = self.ann, self.bot
        daemon = await bot.spawn()
        room = await ann.open_room(bot)
        await bot.do("logout")
        await ann.act(room, "start")
        await daemon.expect("the access token was refused, so run `linbound matrix login`")
        await connect_client(self, daemon.port, guest="visitor")
        bot.nio.user = bot.id
        token = (await bot.do("login", PASSWORD)).access_token
        bot.token_file.write_bytes(f"\ufeff{token}\r\n".encode())
        await ann.sees(room, bot, has_players(1))
        await daemon.stop()
        self.assertNotIn("Traceback", daemon.output.partition("matrix plays")[2])
        requests = synapse().log.read_text()
        self.assertIn("/sync?since=", requests)
        for secret in bot.token, token, "access_token=":
            self.assertNotIn(secret, daemon.output + requests)

    async def test_stopped_and_started(self):
        """The service carries on where it stopped, and does not repeat itself."""
        ann, bot = self.ann, self.bot
        service = start_daemon(self, *bot.settings).getServiceNamed("matrix")
        room = await ann.open_room(bot)
        await ann.act(room, "start")
        await ann.sees(room, bot)
        for turn in 1, 2:
            await service.stopService()
            await ann.act(room, "attack")
            service.startService()
            await ann.sees(room, bot, at_turn(turn))
        self.assertEqual(len(await ann.history(room, bot, GAME)), 3)

    async def test_handed_over(self):
        """Two services that take turns on one database each carry on from the other's work."""
        ann, bot = self.ann, self.bot
        daemon = start_daemon(self, *bot.settings)
        active = daemon.getServiceNamed("matrix")
        idle = MatrixService(reactor, active._configuration, daemon.state)
        self.addCleanup(idle.stopService)
        room = await ann.open_room(bot)
        await ann.act(room, "start")
        for turn in range(1, 5):
            await ann.act(room, "attack")
            stopping = active.stopService()
            idle.startService()  # A lock may change hands before the stop is complete.
            await ann.sees(room, bot, at_turn(turn))
            await stopping
            active, idle = idle, active
        await ann.act(room, "move", direction="left")
        visible = await ann.sees(room, bot, lambda v: character(v, ann.id)["direction"] == "left")
        self.assertEqual(visible["turn"], 5)

    async def test_database_failure(self):
        """An action whose result could not be stored is not shown, and later counts once."""
        ann, bot = self.ann, self.bot
        state = start_daemon(self, *bot.settings).state
        room = await ann.open_room(bot)
        await ann.act(room, "start")
        await ann.sees(room, bot)
        warnings = watch_log(self)

        def execute(sql):
            return state.worker.run(state.database.transact, lambda db: db.exec_driver_sql(sql))

        await execute(
            "CREATE TRIGGER no_space BEFORE UPDATE OF record ON matrix_games"
            " BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
        )
        await ann.act(room, "attack")
        await until(lambda: any("the database failed: disk is full" in line for line in warnings))
        self.assertEqual((await ann.sees(room, bot))["turn"], 0)
        await execute("DROP TRIGGER no_space")
        await ann.act(room, "move", direction="left")
        visible = await ann.sees(room, bot, lambda v: character(v, ann.id)["direction"] == "left")
        self.assertEqual(visible["turn"], 2)
