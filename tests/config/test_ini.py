"""Files as people type and save them."""

from hypothesis import given, settings, strategies

from linbound.config.ini import quote, read_ini
from tests.config.support import ConfigTestCase

CLEAN = "[daemon]\nname = 100% Café\n[linbound]\nport = off\nmax_players = 8\n"


class SyntaxTests(ConfigTestCase):
    def test_spellings(self):
        """Habits of editors and typists do not change what a file means."""
        expected = self.read(CLEAN)
        self.assertEqual(expected.daemon.name, "100% Café")
        for text in (
            "\ufeff" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "  # why\n"),
            CLEAN.replace("\n", "\t;why\n"),
            CLEAN.replace(" = ", ": "),
            CLEAN.replace("max_", "    max_"),
            CLEAN.replace("[linbound]\nport = off", "[ LinBound ]\nPORT=Off"),
            CLEAN.replace("100% Café", '"100% Café" # "why"').replace("8", "'8'"),
        ):
            self.assertEqual(self.read(text), expected, text)

    def test_hash_in_value(self):
        """A # is text within a word, before a digit, and in quotes."""
        for text, name in {
            "C# fans": "C# fans",
            "Hut #1 # ours": "Hut #1",
            '"a #b"': "a #b",
        }.items():
            self.assertEqual(self.read(f"[daemon]\nname = {text}").daemon.name, name)

    def test_mistakes(self):
        """A mistake of syntax is named with its line, which is never quoted."""
        for text, expected in {
            "database = secret": "line 1: expected a [section] first",
            "[daemon]\n\nsecret": "line 3: expected [section], or key = value on one line",
            "[daemon]\nname = a\nName = b": "line 3: [daemon] name is set twice",
            "[daemon]\n[daemon]": "line 2: [daemon] appears twice; merge the two",
        }.items():
            path = self.write(text)
            self.assertEqual(self.refusal(path), f"{path}: {expected}")

    def test_other_encodings(self):
        """A file in another encoding is refused with the remedy."""
        for encoding in ("utf-16", "cp1252"):
            self.assertIn("save it as UTF-8", self.refusal(self.write(CLEAN, encoding=encoding)))

    @settings(derandomize=True, database=None, deadline=None)
    @given(
        strategies.text(alphabet="a1 #;\"'%=", max_size=8),
        strategies.sampled_from(["", "  # 'a\""]),
    )
    def test_quoting(self, value, comment):
        """Any value reads back as it was written, with or without a comment after it."""
        path = self.write(f"[a]\nb = {quote(value)}{comment}")
        self.assertEqual(read_ini(path), {"a": {"b": value}})
