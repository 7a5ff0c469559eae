"""Which logins are allowed, and when two count as the same."""

import re
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import category, normalize

from precis_i18n import get_profile

from linbound.store.identity.skeletons import skeleton
from linbound.wire.codes import Refusal, Scope, Status

MIN_CHARACTERS = 2
MAX_CHARACTERS = 16
MAX_BYTES = 48

# No character is composed of more than four, so longer text is refused unread.
_MAX_TYPED = MAX_CHARACTERS * 4
_WRONG_LENGTH = (
    f"A name must have {MIN_CHARACTERS} to {MAX_CHARACTERS} characters "
    f"and at most {MAX_BYTES} bytes."
)
_CASE_PRESERVED = get_profile("UsernameCasePreserved")
_CASE_MAPPED = get_profile("UsernameCaseMapped")
# Thai, Lao and Armenian keyboards have these everyday letters, which RFC 8265 takes only in parts.
_IN_PARTS = {ord(letter): normalize("NFKC", letter) for letter in "\u0e33\u0eb3\u0edc\u0edd\u0587"}
# The lower case of "İ" keeps its dot as an accent.
_DOTTED_I = re.compile("i\u0307+")
# What phones and word processors put in place of ASCII punctuation.
_TYPOGRAPHIC = str.maketrans(
    dict.fromkeys("‘’‚´", "'") | dict.fromkeys("“”„", '"') | {"–": "-", "—": "--", "…": "..."}
)


@dataclass(frozen=True, slots=True)
class Name:
    """A fit login. No two accounts share a key, a skeleton or a key's skeleton.

    One skeleton cannot serve: "I" looks like "l" and is the capital of "i", so it would have to
    merge "Mia" with "Mla" and "Eli" with "Ell".
    """

    display: str
    """As registered."""
    key: str
    """For comparing without case, in any language: see `fold`."""
    skeleton: str
    """How it looks as written: "BiII" shares this with "Bill"."""
    key_skeleton: str
    """How it looks in lower case: "Adrnin" shares this with "ADMIN"."""


def prepare_name(text: str) -> Name:
    """Return the name that text would be registered as, or raise Refusal."""
    if not MIN_CHARACTERS <= len(text) <= _MAX_TYPED:
        raise Refusal(Status.INVALID, _WRONG_LENGTH)
    try:
        name = _name(text)
    except UnicodeEncodeError as error:
        raise Refusal(Status.INVALID, _explain(error)) from None
    if not _fits(name.display):
        raise Refusal(Status.INVALID, _WRONG_LENGTH)
    if name.display.startswith("#"):
        raise Refusal(Status.INVALID, "A name cannot start with #.")
    if _hides_a_mark(name.display):
        raise Refusal(Status.INVALID, "A name cannot start with an accent or have one doubled.")
    for scope in _SCOPES:
        if name.skeleton == scope.skeleton or name.key_skeleton == scope.key_skeleton:
            raise Refusal(Status.INVALID, f"A name cannot look like {scope.display}.")
    return name


def name_key(text: str) -> str | None:
    """Return the key to look a login up by, or None if it can be nobody's.

    It stands for the account with this very key, or failing that for the one with its `fold`.
    """
    if not MIN_CHARACTERS <= len(text) <= _MAX_TYPED:
        return None
    if text.isascii():
        fit = len(text) <= MAX_CHARACTERS and text.isprintable() and " " not in text
        return text.lower() if fit else None
    try:
        return _key(text)
    except UnicodeEncodeError:
        return None


def search_key(text: str) -> str:
    """Return how the keys of the names that begin with some text begin."""
    return fold(name_key(text) or normalize("NFKC", _plain(text)).lower())


def fold(key: str) -> str:
    """Return the one key of all the ways to type a name, which new accounts are given.

    Lower case is not enough: "I" is the capital of "i" with or without its dot, and "SS" of "ß".
    An account has an unfolded key only if it was registered beside a namesake, when that could be.
    """
    if key.isascii():
        return key.lower()
    folded = key.casefold().replace("ı", "i").replace("\u02bc", "'")
    return normalize("NFC", _DOTTED_I.sub("i", folded))


def _key(text: str) -> str:
    return _CASE_MAPPED.enforce(_plain(text))


def _plain(text: str) -> str:
    return text.translate(_TYPOGRAPHIC).translate(_IN_PARTS)


def _name(text: str) -> Name:
    key = _key(text)
    display = prepared = _CASE_PRESERVED.enforce(_plain(text))
    for letter, parts in _IN_PARTS.items():
        if chr(letter) in text:
            display = display.replace(parts, chr(letter))
    return Name(display, fold(key), skeleton(skeleton(prepared).lower()), skeleton(key))


def _fits(display: str) -> bool:
    return MIN_CHARACTERS <= len(display) <= MAX_CHARACTERS and len(display.encode()) <= MAX_BYTES


def _hides_a_mark(display: str) -> bool:
    """A leading mark lands on the text before the name; a doubled one is drawn over itself."""
    return category(display[0]).startswith("M") or any(
        first == second and category(first) == "Mn"
        for first, second in pairwise(normalize("NFD", display))
    )


def _explain(error: UnicodeEncodeError) -> str:
    if error.reason.endswith("/bidi_rule"):
        return "A right-to-left name must start with a letter and keep to one direction."
    if category(error.object[error.start]) == "Zs":
        return "A name cannot hold spaces."
    return "A name can hold only visible letters, digits and ASCII punctuation."


_SCOPES = tuple(_name(scope.value) for scope in Scope)
