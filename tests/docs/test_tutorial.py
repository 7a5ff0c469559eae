"""docs/tutorial.md, step by step, from an empty folder with the wheel installed."""

import re
import shlex
import sys
from pathlib import Path

from twisted.trial.unittest import TestCase

from tests.docs.pages import DOCS
from tests.support.browser import expect, open_page
from tests.support.daemons import Process, free_tcp_port, isolated_settings
from tests.test_install import Installing
from tests.web.players import Person


def blocks(language):
    text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def apply_diff(path, diff):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != other)
        for other in "+-"
    )
    assert path.read_text().count(old) == 1, old
    path.write_text(path.read_text().replace(old, new))


class TutorialTests(Installing, TestCase):
    async def prepare(self):
        environment, packages = await self.install(await self.build_wheel())
        python = environment / "bin" / "python"
        self.programs = {
            "python": [python],
            "pip": [python, "-m", "pip"],
            "linbound": [python, packages / "bin" / "linbound"],
            "twistd": [python, Path(sys.executable).with_name("twistd"), "--pidfile="],
        }
        self.cwd = self.folder / "empty"
        self.cwd.mkdir()

    async def follow(self, block, *more):
        """Type a block's lines. The last gets more arguments, and is returned still running."""
        *first, last = map(shlex.split, block.splitlines())
        self.printed = ""
        for words in first:
            if words[0] == "cd":
                self.cwd /= words[1]
            else:
                self.printed += await self.succeeds(self.start(*words))
        return self.start(*last, *more)

    def start(self, program, *arguments):
        # pip reads this "no" as "do not isolate", and so needs no index.
        offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "no", "PIP_NO_CACHE_DIR": "1"}
        return Process(self, [*self.programs[program], *arguments], self.cwd, offline)

    async def succeeds(self, process):
        self.assertEqual(await process.wait(), 0, process.output)
        return process.output

    def settings(self, *more):
        settings = isolated_settings(self.folder / "state", "web.enabled=yes", *more)
        return [f"--set={each}" for each in settings]

    async def test_every_step(self):
        await self.prepare()
        play, check, host, invite = blocks("sh")
        dev = await self.follow(play, "--port=0")
        await self.develop((await dev.expect(r"Open (http://localhost:\d+/dev/)"))[1])
        self.assertEqual(await dev.stop(), 0)

        self.assertIn("OK", await self.succeeds(await self.follow(check)))
        self.assertIn("played out: 100 of 100", self.printed)

        daemon = await self.follow(host, *self.settings())
        self.assertIn("Stones: 2 to 4 players", self.printed)
        await daemon.expect("To play, open")
        await daemon.stop()

        port = free_tcp_port()
        invite = invite.replace("play.example.org:6581", f"play.test:{port}")
        daemon = await self.follow(invite, *self.settings(f"web.tls_port={port}"))
        await daemon.expect("To play, open")
        await self.play_as_a_friend(f"https://play.test:{port}/#game=stones")
        self.assertNotRegex(daemon.output, "ERROR|CRITICAL")

    async def develop(self, url):
        rules, view = self.cwd / "stones" / "__init__.py", self.cwd / "stones" / "page" / "view.js"
        page = await open_page(self, url)
        ann, bob = (page.frame_locator(f"[title={name}]") for name in ("Ann", "Bob"))
        problem = page.locator("#problem")
        await ann.get_by_role("button", name="Take 2").click()
        await expect(bob.get_by_role("button", name="Take 1")).to_be_visible()
        self.assertEqual(page.errors, [])

        left = await bob.locator(".count").inner_text()
        view.write_text(view.read_text().replace('" left"', '" left over"'))
        await expect(bob.locator(".count")).to_have_text(f"{left} over")

        sound = rules.read_text()
        rules.write_text(sound.replace("def visible(self, state):", "def visible(self, state)"))
        await expect(problem).to_contain_text("SyntaxError")
        await expect(problem).to_contain_text("def visible(self, state)")

        rules.write_text(sound.replace("-= count", "-= cuont"))
        for diff in blocks("diff"):
            apply_diff(rules, diff)
        await expect(ann.get_by_role("timer")).to_be_visible()
        await expect(problem).to_be_hidden()
        await ann.get_by_role("button", name="Take 1").click()
        await expect(problem).to_contain_text('state["pile"] -= cuont')
        await page.close()
        rules.write_text(rules.read_text().replace("cuont", "count"))

    async def play_as_a_friend(self, url):
        friend = Person(await open_page(self, url))
        await friend.submit({"Your name": "Zoe"})
        await friend.page.locator(".shell").wait_for()
        await friend.page.get_by_role("button", name="Play the computer").click()
        await friend.press("Take 1")
        await friend.press("Take 2")
        self.assertEqual(friend.page.errors, [])
