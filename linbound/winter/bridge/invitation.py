"""The secret that two bridges share, and everything derived from it."""

import re
from base64 import b32decode, b32encode
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import blake2s
from secrets import token_bytes
from typing import Self

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from OpenSSL import SSL

from linbound.net.addresses import format_endpoint
from linbound.net.certificates import FIXED_NAME, self_sign
from linbound.net.contexts import dtls_context
from linbound.net.dtls.cookies import expect_cookies
from linbound.winter.bridge.codec import MEETING_SIZE

_SECRET_SIZE = 17
_CHECK_SIZE = 3
_SCALAR_SIZE = 31  # Any number this long is below the order of P-256.
_TEXT = re.compile(r"winter-([a-z2-7]{32})@\[?([^\s@\[\]]+)\]?:([0-9]{1,5})", re.IGNORECASE)


@dataclass(frozen=True)
class Invitation:
    """Where the rendezvous is, and a secret that it never learns. Only `reveal` shows that."""

    host: str
    port: int
    secret: bytes = field(default_factory=lambda: token_bytes(_SECRET_SIZE), repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Find an invitation in pasted text, or raise ValueError, which quotes none of it."""
        found = _TEXT.search(text)
        if found is None:
            raise ValueError("an invitation looks like winter-CODE@HOST:PORT; paste all of it")
        code = b32decode(found[1], casefold=True)
        invitation = cls(found[2], int(found[3]), code[:_SECRET_SIZE])
        if invitation._code() != code:
            raise ValueError("the invitation is mistyped or cut short; paste it again")
        return invitation

    def reveal(self) -> str:
        """The text to give to a friend."""
        return f"winter-{b32encode(self._code()).decode().lower()}@{self.rendezvous}"

    @property
    def rendezvous(self) -> str:
        return format_endpoint(self.host, self.port)

    @property
    def meeting(self) -> bytes:
        """The name under which both ends register."""
        return self._derive(b"meeting", MEETING_SIZE)

    def host_context(self) -> SSL.Context:
        """For a DTLS server that accepts only this invitation's guests."""
        context = self._context(self._key(b"host"), self._key(b"guest"))
        expect_cookies(context)
        return context

    def guest_context(self) -> SSL.Context:
        """For a DTLS client that accepts only this invitation's host."""
        return self._context(self._key(b"guest"), self._key(b"host"))

    @staticmethod
    def _context(own: ec.EllipticCurvePrivateKey, other: ec.EllipticCurvePrivateKey) -> SSL.Context:
        context = dtls_context()
        context.use_certificate(self_sign(own, [x509.DNSName(FIXED_NAME)], datetime.now(UTC)))
        context.use_privatekey(own)
        # The key alone decides, so neither machine's clock matters.
        context.set_verify(
            SSL.VERIFY_PEER | SSL.VERIFY_FAIL_IF_NO_PEER_CERT,
            lambda _, shown, *status: shown.to_cryptography().public_key() == other.public_key(),
        )
        return context

    def _key(self, role: bytes) -> ec.EllipticCurvePrivateKey:
        scalar = int.from_bytes(self._derive(role, _SCALAR_SIZE)) + 1
        return ec.derive_private_key(scalar, ec.SECP256R1())

    def _code(self) -> bytes:
        check = self._derive(
            b"check " + self.rendezvous.lower().encode(errors="replace"), _CHECK_SIZE
        )
        return self.secret + check

    def _derive(self, purpose: bytes, size: int) -> bytes:
        return blake2s(purpose, digest_size=size, key=self.secret).digest()
