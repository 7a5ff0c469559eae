"""Passwords: preparation and Argon2id. Hashing is slow, so keep it off the reactor."""

from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from linbound.wire.codes import Refusal, Status
from linbound.wire.text import is_printable, plain_spaces

MIN_BYTES = 8
MAX_BYTES = 128

# Preparation shrinks text by less than this factor; anything longer is refused unread.
_MAX_SHRINKAGE = 4
_WRONG_LENGTH = f"A password must be {MIN_BYTES} to {MAX_BYTES} bytes long."
# Keyboards differ on whether an emoji is followed by one of these.
_WITHOUT_SELECTORS = str.maketrans("", "", "\ufe0e\ufe0f")
# OWASP's minimum for Argon2id.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def normalize_password(text: str) -> str:
    """Return a form that is the same from every keyboard.

    Stored hashes depend on it: what RFC 8265's OpaqueString takes must come out as it does there.
    """
    return normalize("NFC", plain_spaces(text).translate(_WITHOUT_SELECTORS))


def prepare_password(text: str) -> str:
    """Return the form of a password that is hashed, or raise Refusal."""
    if not 0 < len(text) <= MAX_BYTES * _MAX_SHRINKAGE:
        raise Refusal(Status.INVALID, _WRONG_LENGTH)
    prepared = normalize_password(text)
    if not all(map(is_printable, prepared)):
        raise Refusal(
            Status.INVALID, "A password cannot hold control, invisible or unknown characters."
        )
    if not MIN_BYTES <= len(prepared.encode()) <= MAX_BYTES:
        raise Refusal(Status.INVALID, _WRONG_LENGTH)
    return prepared


def hash_password(prepared: str) -> str:
    """Hash what prepare_password returned, with a fresh salt."""
    return _HASHER.hash(prepared)


def verify_password(password_hash: str, text: str) -> bool:
    """Tell whether text, as typed, is the password. An unfit one is simply wrong."""
    try:
        return _HASHER.verify(password_hash, prepare_password(text))
    except (Refusal, VerifyMismatchError):
        return False
