"""Tokens and challenges that prove a path, checked without keeping state."""

from hashlib import blake2s
from hmac import compare_digest

TOKEN_LIFETIME = 30

_TICKS_PER_SECOND = 8
_STAMP_SIZE = 7
_MAC_SIZE = 9


class Tokens:
    """A token is 4 bytes of issue time, 3 of serial number, and a MAC of those and the path."""

    def __init__(self, key: bytes, now: float) -> None:
        self._key = key
        self._epoch = now
        self._serial = 0

    def issue(self, path: bytes, now: float) -> bytes:
        """A token that only this path can open a connection with."""
        self._serial = (self._serial + 1) % 2**24
        stamp = self._ticks(now).to_bytes(4) + self._serial.to_bytes(3)
        return stamp + self._mac(b"token", stamp + path)

    def opens(self, token: bytes, path: bytes, now: float) -> bool:
        """Whether we gave this token to this path, recently."""
        stamp, mac = token[:_STAMP_SIZE], token[_STAMP_SIZE:]
        age = self._ticks(now) - int.from_bytes(stamp[:4])
        return 0 <= age <= TOKEN_LIFETIME * _TICKS_PER_SECOND and compare_digest(
            mac, self._mac(b"token", stamp + path)
        )

    def challenge(self, token: bytes, moves: int, path: bytes) -> bytes:
        """What a path must echo to take over a connection that has moved this many times."""
        return self._mac(b"move", token + moves.to_bytes(8) + path).hex().encode()

    def _ticks(self, now: float) -> int:
        return max(0, int((now - self._epoch) * _TICKS_PER_SECOND))

    def _mac(self, purpose: bytes, data: bytes) -> bytes:
        return blake2s(data, digest_size=_MAC_SIZE, key=self._key, person=purpose).digest()
