"""The package as it is installed, away from the checkout."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from random import Random

from twisted.internet.defer import Deferred
from twisted.trial.unittest import TestCase

from linbound.client import play_match
from tests.support.daemons import Process, connect_client, require_tool, spawn_daemon, start_match
from tests.support.examples import OFFLINE

PROJECT = Path(__file__).resolve().parent.parent
SOURCES = ["linbound", "twisted", "setup.py", "pyproject.toml", "README.md", "LICENSE"]
NOBODY = 65534


class Installing:
    """For a test case: a copy of the source, and a folder outside the checkout."""

    timeout = 300

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.source = self.folder / "source"
        self.source.mkdir()
        for name in SOURCES:
            copy = shutil.copytree if (PROJECT / name).is_dir() else shutil.copy
            copy(PROJECT / name, self.source / name)
        shutil.copy(PROJECT / ".gitignore", self.source)
        for cache in self.source.rglob("dropin.cache"):
            cache.unlink()

    async def run_command(self, *arguments, cwd=None):
        process = Process(self, arguments, cwd or self.folder)
        self.assertEqual(await process.wait(), 0, process.output)
        return process.output

    async def build_wheel(self):
        await self.run_command(sys.executable, "-m", "pip", "wheel", *OFFLINE, self.source)
        (wheel,) = self.folder.glob("*.whl")
        return wheel

    async def install(self, requirement):
        """Return a new virtual environment with linbound in it, and its folder of packages."""
        environment = self.folder / "environment"
        venv.create(environment)
        python = environment / "bin" / "python"
        (packages,) = environment.glob("lib/*/site-packages")
        await self.run_command(
            sys.executable, "-m", "pip", "install", *OFFLINE, "--target", packages, requirement
        )
        shutil.rmtree(self.source)
        # The libraries come from this environment, without the editable install that is in it.
        (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
        where = await self.run_command(python, "-c", "import linbound; print(linbound.__file__)")
        self.assertIn(str(environment), where)
        return environment, packages


class InstallTests(Installing, TestCase):
    async def make_read_only(self, environment):
        """Return what to put before a command so that it cannot write there, or be root."""
        await self.run_command("chmod", "-R", "a-w", environment)
        self.addCleanup(subprocess.run, ["chmod", "-R", "u+w", environment], check=True)
        if os.geteuid() != 0:
            return []
        os.chown(self.folder, NOBODY, NOBODY)
        # It may still read anything, since Python and the libraries may be in root's home.
        reading = [f"--{each}-caps=+dac_read_search" for each in ("inh", "ambient")]
        user = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        return [require_tool("setpriv"), *user, *reading]

    async def assert_serves_a_match(self, requirement):
        environment, packages = await self.install(requirement)
        python = environment / "bin" / "python"
        await self.run_command(python, packages / "bin" / "linbound", "config", "init", "--systemd")
        self.assertTrue((self.folder / "etc" / "linbound.ini").is_file())
        unit = (self.folder / "etc" / "linbound.service").read_text()
        self.assertIn(f"ExecStart={environment}/bin/twistd ", unit)
        self.assertTrue(os.access(self.folder / "etc" / "certbot-hook", os.X_OK))
        unprivileged = await self.make_read_only(environment)
        twistd = [*unprivileged, python, Path(sys.executable).with_name("twistd"), "-n"]
        daemon = await spawn_daemon(self, self.folder / "state", command=twistd, cwd=self.folder)
        ann, bob = [await connect_client(self, daemon.port, name) for name in ("ann", "bob")]
        await start_match(ann, bob)
        playing = Deferred.fromCoroutine(play_match(bob, Random(1)))
        self.assertEqual(len((await play_match(ann, Random(2))).players), 2)
        await playing
        self.assertNotEqual((self.folder / "state").stat().st_uid, 0)
        self.assertEqual(list(environment.rglob("dropin.cache")), [])
        self.assertNotRegex(daemon.output, "WARN|ERROR|CRITICAL|plugin cache")

    async def test_wheel(self):
        """Installed read-only from a wheel, an unprivileged daemon serves a whole match."""
        await self.assert_serves_a_match(await self.build_wheel())

    async def test_git_url(self):
        """Installed read-only from a git URL, an unprivileged daemon serves a whole match."""
        git = [require_tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]:
            await self.run_command(*git, *arguments, cwd=self.source)
        await self.assert_serves_a_match(f"git+file://{self.source}")
