from hypothesis import given, settings
from hypothesis import strategies as st
from precis_i18n import get_profile
from twisted.trial.unittest import SynchronousTestCase

from linbound.store.identity.passwords import hash_password, prepare_password, verify_password
from linbound.wire.codes import Refusal, Status

UNFIT = ["", "seven77", "x" * 129, "é" * 65, "x" * 960, "secret\x03word", "secret\u200bword"]


class PasswordTests(SynchronousTestCase):
    def test_fit(self):
        """From 8 to 128 bytes are kept as typed, spaces and case included."""
        for text in "eight888", "x" * 128, " Correct Horse ", "密码密", "🔑🔑":
            self.assertEqual(prepare_password(text), text)

    def test_unfit(self):
        """An unfit password is refused without being quoted."""
        for text in UNFIT:
            refusal = self.assertRaises(Refusal, prepare_password, text)
            self.assertEqual(refusal.status, Status.INVALID)
            self.assertNotIn("secret", refusal.sentence)
            self.assertIsNone(refusal.__cause__)

    def test_hash(self):
        """Hashes are salted Argon2id at OWASP's minimum."""
        first = hash_password("eight888")
        self.assertTrue(first.startswith("$argon2id$v=19$m=19456,t=2,p=1$"))
        self.assertNotEqual(first, hash_password("eight888"))

    def test_other_keyboard(self):
        """A password verifies however its accents and spaces were encoded."""
        stored = hash_password(prepare_password("café au lait"))
        self.assertTrue(verify_password(stored, "cafe\u0301\u00a0au lait"))

    def test_symbols(self):
        """Any punctuation and emoji will do, with or without a presentation selector."""
        for text in (
            "rock·paper",
            "north・south",
            "sun ☀\ufe0f day",
            "👩\u200d🚀 orbit",
            "٣ and ۴ too",
        ):
            stored = hash_password(prepare_password(text))
            self.assertTrue(verify_password(stored, text))
            self.assertTrue(verify_password(stored, text.replace("\ufe0f", "")))

    @settings(derandomize=True, database=None, deadline=None, max_examples=300)
    @given(
        st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs"]), min_size=1, max_size=4)
    )
    def test_stored_hashes(self, text):
        """What RFC 8265 takes comes out as it does there, since hashes of that are stored."""
        try:
            expected = get_profile("OpaqueString").enforce(f"eight888{text}")
        except UnicodeError:
            return
        self.assertEqual(prepare_password(f"eight888{text}"), expected)

    def test_wrong(self):
        """Another password, another case and an unfit password are all just wrong."""
        stored = hash_password("eight888")
        for text in "eight889", "EIGHT888", *UNFIT:
            self.assertFalse(verify_password(stored, text))
