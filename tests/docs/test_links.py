"""The links between the project's pages lead somewhere."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from twisted.trial.unittest import SynchronousTestCase

from tests.docs.pages import DOCS

PAGES = sorted([*DOCS.parent.glob("*.md"), *DOCS.rglob("*.md")])


def _parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _links(tokens):
    for token in tokens:
        if target := token.attrGet("href") or token.attrGet("src"):
            yield urlsplit(target)
        yield from _links(token.children or [])


def _anchors(tokens):
    """The names that GitHub gives to a page's headings."""
    return {
        re.sub(r"[^\w -]", "", text.content.lower()).replace(" ", "-")
        for opening, text in pairwise(tokens)
        if opening.type == "heading_open"
    }


class LinkTests(SynchronousTestCase):
    def setUp(self):
        self.pages = {page: _parse(page) for page in PAGES}
        self.links = [
            (page, link, (page.parent / unquote(link.path)).resolve() if link.path else page)
            for page, tokens in self.pages.items()
            for link in _links(tokens)
            if not link.scheme
        ]

    def test_targets(self):
        """Each relative link or image names a file that exists, and any heading is in it."""
        anchors = {page: _anchors(tokens) for page, tokens in self.pages.items()}
        broken = [
            f"{page.name}: {link.geturl()}"
            for page, link, target in self.links
            if not target.exists() or unquote(link.fragment) not in {"", *anchors.get(target, ())}
        ]
        self.assertEqual(broken, [])

    def test_contents(self):
        """The README links to every other page."""
        readme = DOCS.parent / "README.md"
        listed = {target for page, _, target in self.links if page == readme}
        self.assertEqual(set(PAGES) - listed, {readme})
