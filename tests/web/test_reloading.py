"""A page that is open while the host reloads the maps and the catalogue."""

from functools import partial

from twisted.trial.unittest import TestCase

from linbound.config import load
from tests.server.test_reloading import draw_map
from tests.support.browser import open_page, until, web_url
from tests.support.daemons import isolated_settings, scratch_folder, start_daemon
from tests.web.players import WINDOW, Person

_ON_OFFER = """async () => {
  const { catalogue } = await import("/app/state/wardrobe.js");
  const { lists } = await import("/games/linbound/lists.js");
  return catalogue.value.at(-1).item === "cap" && lists.maps.at(-1).name === "isle";
}"""


class ReloadTests(TestCase):
    async def test_lists_follow(self):
        """With no reload of the page, it offers the new map and item, and gets the picture."""
        daemon, folder = start_daemon(self, "web.enabled=yes"), scratch_folder(self)
        ann = Person(await open_page(self, web_url(daemon), **WINDOW))
        await ann.submit({"Your name": "ann"})
        await ann.create_room("duel")
        draw_map(folder / "isle.png")
        (folder / "shop").write_text("[cap]\nname = Cap\nslot = head\nday = 5\n")
        (ini := folder / "linbound.ini").write_text("[battle]\nmaps_dir=.\n[shop]\ncatalogue=shop")
        settings = isolated_settings(daemon.state.folder, "web.enabled=yes")
        await daemon.reloader.reload(partial(load, ini, settings))
        await until(ann.page, _ON_OFFER)
        self.assertTrue(await ann.page.evaluate("async () => (await fetch('/maps/isle/A')).ok"))
