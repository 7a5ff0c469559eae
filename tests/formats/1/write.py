"""Wrote this folder. It runs only on commit c35077a, with Synapse on the PATH.

In a checkout of that commit: `PYTHONPATH=. trial /path/to/write.py`.
"""

import json
import shutil
import time
from dataclasses import asdict, is_dataclass
from pathlib import Path

import ifaddr
from tests.admin.support import HostTestCase

from linbound.net import certificates
from linbound.store import matrix as matrix_store
from tests.matrix.support import Bot, greedy_action
from tests.support.daemons import connect_client, scratch_folder
from tests.support.synapse import Person
from tests.test_matches import play_out

HERE = Path(__file__).resolve().parent
DAY = 86400
# This release tells İpek from ipek, and Weiß from Weiss.
PASSWORDS = {
    "Ann": "correct horse",
    "Bob": "cre\u0300me\u00a0bru\u0302le\u0301e",
    "İpek": "büyük harfli",
    "ipek": "küçük harfli",
    "Işık": "col·lecció ❤",
    "O'Neil": "it\u2019s a secret",
    "Weiß": "mit scharfem s",
    "Weiss": "mit doppeltem s",
    "Spammer": "buy cheap gold",
}
GUESTS = "Wanderer", "İnci"


def plain(answer):
    if isinstance(answer, list):
        return [plain(each) for each in answer]
    return asdict(answer) if is_dataclass(answer) else answer


class Writer(HostTestCase):
    timeout = 600

    async def test_write(self):
        # The certificate would name the machine that this runs on.
        adapter = ifaddr.Adapter("eth0", "eth0", [ifaddr.IP("192.0.2.7", 24, "eth0")])
        self.patch(ifaddr, "get_adapters", lambda: [adapter])
        self.patch(certificates, "gethostname", lambda: "attic")
        self.start()
        tickets = await self.enrol()
        matches = await self.play()
        await self.befriend()
        code = await self.moderate()
        del tickets["Spammer"]
        for client in self.clients.values():
            await client.log_out()
        await self.daemon.stopService()
        matrix = await self.play_in_matrix()

        self.start()
        fingerprint = self.daemon.keyring.pair.fingerprint
        (HERE / "backup.zip").unlink(missing_ok=True)
        await self.back_up(HERE / "backup.zip")
        await self.daemon.stopService()
        shutil.make_archive(HERE / "state", "zip", self.folder)

        now = round(time.time()) + 3600
        self.patch(time, "time", lambda: now)
        self.start()
        contents = {
            "now": now,
            "fingerprint": fingerprint,
            "passwords": {login: PASSWORDS[login] for login in PASSWORDS if login != "Spammer"},
            "banned": {"Spammer": PASSWORDS["Spammer"]},
            "tickets": tickets,
            "invitation_code": code,
            "commands": await self.run_commands(),
            "requests": await self.ask(tickets),
            "replays": await self.fetch_replays(matches),
            "matrix": matrix,
        }
        lines = json.dumps(contents, ensure_ascii=False, indent=1)
        (HERE / "contents.json").write_text(lines + "\n", "utf-8")

    async def enrol(self):
        self.clients = dict(zip(GUESTS, await self.guests(*GUESTS), strict=True))
        for login, password in PASSWORDS.items():
            client = self.clients[login] = await connect_client(self, self.port)
            await client.register(login, password)
            await client.log_in(login, password)
        await self.admin("role", "Ann", "admin")
        await self.admin("role", "O'Neil", "moderator")
        return {login: client.ticket for login, client in self.clients.items()}

    async def play(self):
        """Two quick matches, one in a room with a password, and one against a computer."""
        matches = []

        async def finish(*logins):
            players = [self.clients[login] for login in logins]
            await play_out(*players)
            matches.append((logins[0], players[0].match.id))
            for player in players:
                if player.room:
                    await player.leave_room()

        for pair in ("Ann", "Bob"), ("İpek", "ipek"):
            for login in pair:
                await self.clients[login].join_queue()
            for login in pair:
                await self.clients[login].wait_for_match()
            await finish(*pair)
        owner, guest = self.clients["Işık"], self.clients["Wanderer"]
        room = await owner.create_room("attic", "café")
        await guest.join_room(room.number, "café")
        await guest.take_seat()
        await owner.start_match()
        await finish("Işık", "Wanderer")
        await self.clients["İnci"].play_computer("easy")
        await finish("İnci")

        for client in self.clients.values():
            if (await client.player_info()).gold >= 70:
                await client.buy("paper_hat", "day")
                await client.buy("saucepan", "day")
                await client.wear("saucepan")
        return matches

    async def befriend(self):
        clients = self.clients
        for one, other in ("Ann", "Bob"), ("Ann", "İpek"), ("ipek", "Wanderer"):
            await clients[one].add_friend(other)
            await clients[other].add_friend(one)
        await clients["Işık"].add_friend("Ann")
        await clients["Bob"].block("Spammer")
        for leader, guild in ("İpek", "İzmir"), ("ipek", "izmir"), ("Işık", "Kızıl"):
            await clients[leader].create_guild(guild)
        await clients["İpek"].invite_to_guild("Bob")
        await clients["Bob"].join_guild("İzmir")
        await clients["ipek"].invite_to_guild("Wanderer")

    async def moderate(self):
        ann, bob, spammer = (self.clients[login] for login in ("Ann", "Bob", "Spammer"))
        await spammer.say("cheap gold, ask me")
        await self.clients["Weiss"].say("you are all fools")
        await self.clients["Işık"].report("Spammer", "advertising")
        await ann.close_report(await bob.report("Weiss", "rude"), "muted")
        await ann.mute("Weiss", 7 * DAY, "insults")
        await ann.ban("Spammer", None, "advertising")
        await self.admin("ban", "--address", "203.0.113.0/24", "bots", "--for", "30d")
        await self.admin("mute", "--address", "2001:db8::/32", "floods")
        return (await ann.make_invitation_code()).secret

    async def play_in_matrix(self):
        """Leave a dungeon after three moves, and note where a fourth leads."""
        bot, ann = Bot(self), Person(self, "Ann")
        self.start(*bot.settings)
        room = await ann.open_room(bot)
        await ann.act(room, "start")
        visible = await ann.sees(room, bot)

        async def move():
            await ann.act(room, **greedy_action(visible))
            return await ann.sees(room, bot, lambda new: new["turn"] > visible["turn"])

        for _ in range(3):
            visible = await move()
        await self.daemon.stopService()
        kept, self.folder = self.folder, scratch_folder(self)
        shutil.copytree(kept, self.folder, dirs_exist_ok=True)
        self.start(*bot.settings)
        position = self.daemon.state.database.transact(matrix_store.load, bot.id).position
        action = greedy_action(visible)
        after = await move()
        await self.daemon.stopService()
        self.folder = kept
        return {
            "bot": bot.id,
            "position": position,
            "room": room,
            "player": ann.id,
            "action": action,
            "after": after,
        }

    async def run_commands(self):
        commands = [["bans"], ["reports"], ["reports", "1"], ["reports", "2"], ["audit"]]
        commands += [["export", login] for login in self.clients]
        return [{"arguments": each, "output": await self.admin(*each)} for each in commands]

    async def ask(self, tickets):
        self.clients = {login: await connect_client(self, self.port) for login in tickets}
        for login, client in self.clients.items():
            await client.log_in_by_ticket(login, tickets[login])
        requests = []
        for login, client in self.clients.items():
            calls = [["player_info"], ["list_friends"], ["guild_invitations"]]
            if (await client.career()).games:
                calls += [["career"], ["mobile_records"], ["history"], ["inventory"], ["outfit"]]
            if login == "Ann":
                calls += [["leaderboard", "rating"], ["leaderboard", "points"], ["rank"]]
                calls += [["guild_members", name] for name in ("İzmir", "izmir", "Kızıl")]
                calls += [["player_info", name] for name in ("İPEK", "IPEK", "weiß", "WEISS")]
            for method, *arguments in calls:
                answer = plain(await getattr(client, method)(*arguments))
                requests.append({"login": login, "call": [method, *arguments], "answer": answer})
        return requests

    async def fetch_replays(self, matches):
        replays = []
        for login, match_id in matches:
            replay = await self.clients[login].fetch_replay(match_id)
            shots = [each.event for each in replay.moments if type(each.event).__name__ == "Shot"]
            replays.append(
                {
                    "login": login,
                    "match": match_id,
                    "moments": len(replay.moments),
                    "shots": [f"{shot.sender} {shot.power} {shot.angle}" for shot in shots],
                }
            )
        return replays
