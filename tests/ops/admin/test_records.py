"""What stays of reports and the audit log as accounts are renamed and deleted."""

import json
from base64 import b64decode

from linbound.wire.codes import Code
from tests.ops.admin.test_lobby import AdminTestCase
from tests.support.world import PASSWORD


class RecordTests(AdminTestCase):
    def entries(self, login):
        """The audit log in an export, without the entry of the export itself."""
        rows = self.boss.do(Code.ADMINISTER, "export", login).only(Code.ADMINISTER)
        document = json.loads(b64decode("".join(row.fields[0] for row in rows)))
        return [f"{each['action']} {each['target']}" for each in document["audit_log"][:-1]]

    def test_deleted_reporter(self):
        """A report and its chat outlast the reporter, whom they no longer name."""
        self.bob.do(Code.CHAT, "", "insult", to="ann")
        self.ann.do(Code.REPORT, "bob", "rude")
        self.delete("ann")
        [listed] = self.boss.do(Code.REPORTS).only(Code.REPORTS)
        self.assertEqual(listed.fields[3:], ["#deleted", "bob", "1", "rude"])
        _, line = self.boss.do(Code.REPORTS, "", 1).only(Code.REPORTS)
        self.assertEqual(line.fields[-1], "insult")
        self.boss.do(Code.CLOSE_REPORT, 1)

    def test_renamed(self):
        """Entries follow an account to its new name, and not its old name to a new holder."""
        self.bob.do(Code.REPORT, "ann", "rude")
        self.boss.do(Code.CLOSE_REPORT, 1)
        self.boss.do(Code.MUTE, "account", "ann", 0, "spam")
        self.boss.do(Code.UNBAN, "mute", "account", "ann")
        self.ann.do(Code.REGISTER, "anna", PASSWORD)
        self.bob.do(Code.REGISTER, "ann", PASSWORD)
        self.assertEqual(self.entries("anna"), ["close report ann", "mute ann", "unmute ann"])
        self.assertEqual(self.entries("ann"), [])

    def test_login_like_an_address(self):
        """What was done to an address is not in the export of an account of that name."""
        self.world.guest("192.0.2.1")
        self.boss.do(Code.BAN, "address", "192.0.2.1", 0, "bots")
        self.assertEqual(self.entries("192.0.2.1"), [])

    def test_admission(self):
        """The use of a code is in the exports of both its maker and the newcomer."""
        self.boss.do(Code.ADMINISTER, "add-user", "mod", PASSWORD)
        self.boss.do(Code.ROLE, "mod", "moderator")
        code, _ = self.world.player("mod").do(Code.INVITATION_CODE).fields
        self.world.change_settings("community", registration="invitation")
        self.world.connect().do(Code.REGISTER, "cat", PASSWORD, code)
        self.assertEqual(self.entries("cat"), ["admit cat"])
        self.assertEqual(
            self.entries("mod"), ["add user mod", "role mod", "make code ", "admit cat"]
        )
