"""The app in Chromium when a room game's page is absent or broken."""

import json

from twisted.trial.unittest import TestCase

from linbound.web.documents import STATIC
from tests.support.browser import expect, web_url
from tests.web.players import Playing
from tests.web.support import fetch

_LOADED = "() => performance.getEntriesByType('resource').map(({ name }) => name)"


class GamePageTests(Playing, TestCase):
    async def visit_with(self, room_games):
        """Log in as a guest at a page which is told that these games are installed."""
        self.serve()
        site = json.loads((await fetch(self, self.daemon, "/site.json")).body)
        answer = json.dumps(site | {"room_games": room_games})
        person = await self.visit()
        await person.page.route("**/site.json", lambda route: route.fulfill(body=answer))
        await person.page.goto(web_url(self.daemon))
        await person.submit({"Your name": "ann"})
        await person.is_called("ann")
        return person

    async def test_no_games(self):
        """With no game, a guest logs in, chats and opens every screen, and no game is fetched."""
        ann = await self.visit_with([])
        await ann.sees("This server has no game to play in a room.")
        await ann.submit({"Message": "anyone here?"})
        await ann.sees("anyone here?", ".log")
        screens = {"Shop": ".shop", "Leaders": ".leaders", "Guild": ".crest", "Profile": ".career"}
        for link, screen in screens.items():
            await ann.follow(link)
            await expect(ann.page.locator(screen)).to_be_visible()
        loaded = await ann.page.evaluate(_LOADED)
        self.assertEqual([url for url in loaded if "/games/linbound" in url or "/maps" in url], [])
        self.assertEqual(ann.page.errors, [])

    async def test_one_game(self):
        """With one game there is none to choose."""
        ann = await self.visit_with([{"id": "linbound", "title": "LinBound", "files": ["game.js"]}])
        await ann.sees("Play the computer")
        await expect(ann.page.locator(".game-picker")).to_have_count(0)

    async def test_page_does_not_load(self):
        """A game whose files are missing is named in the console, and the lobby still opens."""
        ann = await self.visit_with([{"id": "lost", "title": "Lost", "files": ["game.js"]}])
        await ann.sees("No rooms are open.")
        self.assertIn("/games/lost/game.js", " ".join(ann.page.errors))

    def test_app_names_no_game(self):
        """The app's files use none of the artillery game's addresses or words."""
        for path in [*STATIC.glob("*.css"), *(STATIC / "app").rglob("*.js")]:
            self.assertNotRegex(path.read_text(), r"(?i)/games/linbound|/maps/|mobile|arsenal")
