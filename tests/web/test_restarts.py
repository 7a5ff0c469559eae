"""Two browsers in a match, while their daemon is stopped or killed and started again."""

import signal

from twisted.trial.unittest import TestCase

from tests.support.browser import expect, open_page, until
from tests.support.daemons import free_tcp_port, scratch_folder, spawn_daemon
from tests.support.tcp_proxy import TcpProxy
from tests.web.players import ANY_SPEED, WINDOW, Person

_PICTURE = """() => ({
  turn: document.querySelector("[data-battle]").dataset.turnNumber,
  wind: document.querySelector("[data-wind]").ariaLabel,
  players: [...document.querySelectorAll("[data-player]")]
    .map(({ dataset }) => [dataset.player, dataset.life, dataset.x]),
})"""
_CLOCK = "() => Number(document.querySelector('[role=timer]').textContent)"


class RestartTests(TestCase):
    timeout = 240

    async def start(self):
        settings = *ANY_SPEED, f"web.port={self.web_port}"
        self.daemon = await spawn_daemon(self, self.state, *settings)
        await self.daemon.expect("web listens on HTTP ")

    async def arrive(self, name):
        proxy = TcpProxy(self, self.web_port)
        person = Person(await open_page(self, proxy.url, **WINDOW))
        person.proxy = proxy
        await person.submit({"Your name": name})
        return person

    async def test_match_goes_on(self):
        """With no press, both pages come back to the same field, whose clock waits for both."""
        self.state, self.web_port = scratch_folder(self), free_tcp_port()
        await self.start()
        ann, bob = await self.arrive("ann"), await self.arrive("bob")
        await ann.create_room("duel")
        await bob.press("Join duel")
        await bob.press("I'm ready")
        await ann.page.locator(".teams .tag.good").wait_for()
        await ann.press("Start")

        for number, ending in (1, signal.SIGTERM), (2, signal.SIGKILL):
            await ann.battle(turn_number=number)
            is_anns = await ann.page.locator("[data-my-turn=true]").count()
            player = ann if is_anns else bob
            await player.battle(my_turn="true", turn_number=number)
            await player.fire()
            await ann.battle(turn_number=number + 1)
            before = await ann.page.evaluate(_PICTURE)

            await self.daemon.stop(ending)
            for each in ann, bob:
                await each.sees("The server is restarting", ".trouble")
            bob.proxy.cut()
            await self.start()
            await ann.sees("The clock waits", ".trouble")
            bob.proxy.mend()
            for each in ann, bob:
                await expect(each.page.locator(".trouble")).to_be_empty()
                await each.battle(turn_number=number + 1)
                self.assertEqual(await each.page.evaluate(_PICTURE), before)
            clocks = [await each.page.evaluate(_CLOCK) for each in (ann, bob)]
            self.assertApproximates(*clocks, 2)
            await until(ann.page, f"(was) => ({_CLOCK})() < was", clocks[0])

        await bob.press("Leave")
        await bob.press("Desert")
        await ann.sees("Victory!", ".results")
