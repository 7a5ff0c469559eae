import json
from pathlib import Path

from click.testing import CliRunner
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from linbound.cli.main import main
from tests.support.daemons import connect_client, scratch_folder, start_daemon

PASSWORD = "correct horse"


class HostTestCase(TestCase):
    """A daemon, and the host's shell beside it."""

    timeout = 90

    def setUp(self):
        self.ini = scratch_folder(self) / "linbound.ini"
        self.ini.touch()
        self.folder = scratch_folder(self)

    def start(self, *overrides):
        self.daemon = start_daemon(self, f"daemon.state_dir={self.folder}", *overrides)
        self.port = self.daemon.linbound.listeners.port

    def arguments(self, *arguments):
        return [
            f"--config={self.ini}",
            f"--set=daemon.state_dir={self.folder}",
            *map(str, arguments),
        ]

    async def shell(self, *arguments, status=0, stdin=None):
        """Run `linbound` on a thread, since it blocks while the daemon answers."""
        result = await deferToThread(
            CliRunner().invoke, main, self.arguments(*arguments), stdin, catch_exceptions=False
        )
        self.assertEqual(result.exit_code, status, result.output)
        return result

    async def admin(self, *arguments, **options):
        """Run an admin command, and return what it prints for scripts."""
        return json.loads((await self.shell("admin", *arguments, "--json", **options)).stdout)

    async def refusal(self, *arguments, status=1, **options):
        result = await self.shell(*arguments, status=status, **options)
        self.assertEqual(result.stdout, "")
        return result.stderr

    async def back_up(self, *target):
        return Path((await self.shell("backup", *target)).stdout.strip())

    async def guests(self, *names):
        return [await connect_client(self, self.port, name) for name in names]

    async def log_in(self, login, password=PASSWORD):
        client = await connect_client(self, self.port)
        await client.log_in(login, password)
        return client
