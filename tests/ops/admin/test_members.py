import shutil
import time

from linbound.wire.codes import Status
from linbound.wire.community_events import Notice
from tests.ops.admin.support import PASSWORD, HostTestCase
from tests.ops.cluster.support import outcome, together
from tests.support.daemons import connect_client
from tests.support.postgres import postgres

WEB = "web.enabled=yes", "web.public_url=https://club.example"


class MemberTests(HostTestCase):
    overrides = ()

    def start(self, *overrides):
        super().start(*self.overrides, *overrides)

    async def test_a_code_admits_as_many_as_it_is_for(self):
        self.start("community.registration=invitation", *WEB)
        made, spare = await self.admin("invite", "--uses", 3), await self.admin("invite")
        self.assertEqual(made["link"], f"https://club.example/#invitation={made['code']}")
        clients = [await connect_client(self, self.port) for _ in range(5)]
        await clients[0].register("first", PASSWORD, made["code"])
        listed = {each["id"]: (each["used"], each["uses"]) for each in await self.admin("codes")}
        self.assertEqual(listed, {made["id"]: (1, 3), spare["id"]: (0, 1)})
        attempts = (
            each.register(f"p{at}", PASSWORD, made["code"]) for at, each in enumerate(clients)
        )
        self.assertEqual((await together(*map(outcome, attempts))).count(None), 2)
        await self.admin("revoke-code", spare["id"])
        refusal = await outcome(clients[0].register("late", PASSWORD, spare["code"]))
        self.assertEqual(refusal.status, Status.FORBIDDEN)
        self.assertIn("No code", await self.refusal("admin", "revoke-code", spare["code"]))
        self.assertEqual(len(await self.admin("accounts")), 3)

    async def test_accounts_are_paged_and_searched(self):
        self.start()
        names = ["a%b", "a-z", "Ab", "a_b", *(f"P{at:02}" for at in range(21)), "Émile"]
        await self.guests(*names)
        await self.admin("mute", "ab", "rude")
        await self.admin("program", "ab")

        async def logins(*arguments):
            return [each["login"] for each in await self.admin("accounts", *arguments)]

        ordered = sorted(names, key=str.lower)
        self.assertEqual(await logins(), ordered)
        self.assertEqual(await logins("--after", "A-Z", "--limit", 22), ordered[2:24])
        self.assertEqual(await logins("p", "--after", "p18"), ["P19", "P20"])
        for search, found in ("A", ordered[:4]), ("a%", ["a%b"]), ("É", ["Émile"]), ("no", []):
            self.assertEqual(await logins(search), found)
        [row] = await self.admin("accounts", "ab")
        flags = {name for name, value in row.items() if value is True}
        self.assertEqual(flags, {"guest", "program", "muted"})
        self.assertIn("--after=a-z", (await self.shell("admin", "accounts", "--limit=2")).stderr)
        self.assertIn("control", await self.refusal("admin", "accounts", "a\0"))
        self.assertIn("is not UTF-8.", await self.refusal("admin", "accounts", "\udcff"))

    async def test_password_link_rename_export_and_delete(self):
        self.start(*WEB)
        await self.admin("add-user", "ann", stdin=PASSWORD)
        link = (await self.admin("password-link", "ann"))["link"]
        client = await connect_client(self, self.port)
        self.assertEqual(await client.use_password_link(link, "battery staple"), "ann")
        await client.log_in("ann", "battery staple")
        await client.rename("Anna", "battery staple")
        exported = await client.export_own_account("battery staple")
        self.assertEqual((client.login, exported["former_name"][0]["login"]), ("Anna", "ann"))
        await client.delete_own_account("anna", "battery staple")
        self.assertEqual(await self.admin("accounts"), [])

    async def test_announcements(self):
        self.start()
        day = time.strftime("%Y-%m-%d", time.localtime(time.time() + 86400))
        made = await self.admin("announce", "Cup", "tomorrow", "--until", day)
        [ann] = await self.guests("ann")
        self.assertEqual((await ann.next_event(Notice)).text, "Cup tomorrow")
        [listed] = await self.admin("announcements")
        self.assertEqual(time.strftime("%Y-%m-%d", time.localtime(listed["until"] - 60)), day)
        await self.admin("withdraw", made["number"])
        self.assertEqual(await self.admin("announcements"), [])
        for wrong in "2001-01-01", "Friday", "9999-12-31":
            await self.refusal("admin", "announce", "hi", "--until", wrong, status=2)


class PostgresMemberTests(MemberTests):
    def setUp(self):
        super().setUp()
        self.overrides = (f"daemon.database={postgres().new_database()}",)


class FirstUserTests(HostTestCase):
    ADD = "admin", "add-user", "ann", "--role=admin"

    async def test_before_the_first_start(self):
        shutil.rmtree(self.folder)
        self.assertIn("--create-database", await self.refusal(*self.ADD, stdin=PASSWORD))
        await self.refusal(*self.ADD, "--create-database", stdin="short")
        self.assertFalse(self.folder.exists())
        await self.shell(*self.ADD, "--create-database", stdin=PASSWORD)
        self.start()
        self.assertEqual((await self.log_in("ann")).role, "admin")

    async def test_a_lost_database_is_not_replaced(self):
        await self.shell(*self.ADD, "--create-database", stdin=PASSWORD)
        for file in self.folder.glob("*.sqlite*"):
            file.unlink()
        self.assertIn(
            "no database", await self.refusal(*self.ADD, "--create-database", stdin=PASSWORD)
        )
