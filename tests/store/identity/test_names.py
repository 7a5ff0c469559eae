from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.store.identity.names import fold, name_key, prepare_name
from linbound.wire.codes import Refusal, Status

ORDINARY = [
    *("Al", "Jo", "ann", "Bill", "Ball", "Eli", "Ell", "x_X-99", "O'Neil", "[TAG]bob", "42"),
    *("José", "Jose", "Nguyễn", "İpek", "Straße", "Мария", "Νίκος", "Արևիկ", "ຄຳ", "ნინო", "ሰላም"),
    *("प्रिया", "அருண்", "সৌরভ", "สมศักดิ์", "น้ำ", "محمد", "محمد7", "שרה", "민준", "李明"),
    *("さくら", "ユーキ", "佐々木", "علی\u200cرضا", "ශ්\u200dරී", "a" * 16, "明" * 16),
]
LOOK_ALIKE = [
    ("аnn", "ann"),
    ("аnn", "ANN"),
    ("АNN", "ann"),
    ("BiII", "Bill"),
    ("biII", "Bill"),
    ("Bi11", "BILL"),
    ("Torn", "Tom"),
    ("Adrnin", "ADMIN"),
    ("B0B", "BOB"),
    ("b0b", "Bob"),
    ("ВОВ", "bob"),
    ("Ηarry", "harry"),
    ("رضاک", "رضاك"),
    ("カ力", "力カ"),
    ("علی\u200cرضا", "علیرضا"),
]


def collide(first, second):
    first, second = prepare_name(first), prepare_name(second)
    return first.skeleton == second.skeleton or first.key_skeleton == second.key_skeleton


class NameTests(SynchronousTestCase):
    def assert_refused(self, cause, *texts):
        for text in texts:
            refusal = self.assertRaises(Refusal, prepare_name, text)
            self.assertEqual(refusal.status, Status.INVALID)
            self.assertIn(cause, refusal.sentence, ascii(text))

    def test_ordinary(self):
        """Ordinary names in any script are kept as typed."""
        self.assertEqual([prepare_name(text).display for text in ORDINARY], ORDINARY)

    def test_distinct(self):
        """Names that look different can exist side by side."""
        for index, first in enumerate(ORDINARY):
            self.assertEqual([other for other in ORDINARY[:index] if collide(first, other)], [])

    def test_look_alikes(self):
        """Names that look alike collide, in either case."""
        self.assertEqual([pair for pair in LOOK_ALIKE if not collide(*pair)], [])

    def test_same_key(self):
        """Case, width and the encoding of accents make no difference to the key."""
        for text in "JOSÉ", "Jose\u0301", "Ｊｏｓé":
            self.assertEqual((prepare_name(text).key, name_key(text)), ("josé", "josé"))

    def test_ways_to_type(self):
        """Each language's capitals, and a phone's punctuation, give one key."""
        for spellings in [
            ("Irmak", "ırmak", "IRMAK", "irmak"),
            ("İlkay", "ilkay", "İLKAY", "I\u0307lkay", "ILKAY"),
            ("Groß", "GROSS", "GROẞ"),
            ("Αρης", "ΑΡΗΣ", "αρησ"),
            ("D'Arcy", "d’arcy", "D‘Arcy", "D´Arcy", "DʼArcy"),
            ('"Al"--x', "“Al”—x", "„al“––x"),
        ]:
            keys = {prepare_name(text).key for text in spellings}
            self.assertEqual(keys, {fold(name_key(spellings[0]))})

    def test_phone_punctuation(self):
        """A name is kept in the form that every keyboard can type."""
        self.assertEqual(prepare_name("D’Arcy").display, "D'Arcy")

    def test_letter_in_parts(self):
        """A Thai vowel typed whole or in its two parts gives one key."""
        self.assertEqual(name_key("ค\u0e33"), prepare_name("ค\u0e4d\u0e32").key)

    def test_length(self):
        """Characters and bytes are limited, and counted once accents are composed."""
        self.assert_refused("2 to 16", "", "a", "e\u0301", "a" * 17, "𠀀" * 13, "a" * 960)
        self.assertEqual(prepare_name("e\u0301" * 16).display, "é" * 16)

    def test_scopes(self):
        """Scope names are refused in any case, as are their look-alikes."""
        self.assert_refused("look like", "SERVER", "channel", "Channe1", "R00M", "Tearn", "ТЕАМ")

    def test_hash_sign(self):
        """A leading # is refused, at any width."""
        self.assert_refused("#", "#guild", "＃guild")

    def test_spaces(self):
        """Spaces are refused."""
        self.assert_refused("spaces", "a b", " ann", "a\u3000b")

    def test_invisible(self):
        """Invisible and control characters are refused."""
        hidden = "\x00\x03\n\x1b\x7f\xad\u034f\u115f\u200b\u200c\u200d\u202e\u2800\u3164\ufe0f"
        self.assert_refused("visible", *(f"an{character}n" for character in hidden))

    def test_hidden_marks(self):
        """A leading accent is refused, and so is one drawn over itself."""
        self.assert_refused("accent", "\u0301ann", "José\u0301")

    def test_direction(self):
        """A name cannot mix writing directions."""
        self.assert_refused("direction", "annשרה")

    def test_no_key(self):
        """Text that cannot be a name has no key."""
        for text in "", "a", "a" * 17, "a b", "an\x03n", "an\u200bn", "é" * 480:
            self.assertIsNone(name_key(text))

    @settings(derandomize=True, database=None, deadline=None, max_examples=300)
    @given(
        st.text(max_size=6)
        | st.text(st.characters(max_codepoint=127), max_size=18)
        | st.text(st.characters(categories=["Lu", "Ll", "Mn"], max_codepoint=0x52F), max_size=4)
    )
    def test_any_text(self, text):
        """Any text is refused in printable words, or is a name that name_key finds."""
        key = name_key(text)
        try:
            name = prepare_name(text)
        except Refusal as refusal:
            self.assertTrue(refusal.sentence.isprintable())
        else:
            self.assertEqual(name_key(name.display), key)
            self.assertEqual((fold(key), fold(name.key)), (name.key, name.key))
