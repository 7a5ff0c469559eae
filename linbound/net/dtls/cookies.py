"""Proves that a client can receive at its address, before anything is stored for it."""

from collections.abc import Callable
from hashlib import blake2s
from hmac import compare_digest
from secrets import token_bytes
from typing import NamedTuple

from OpenSSL import SSL

from linbound.net.dtls.association import new_connection
from linbound.net.peer import Peer

SLOT_SECONDS = 30


class _Cookies(NamedTuple):
    """This time slot's cookie for a hello, and the last slot's."""

    current: bytes
    previous: bytes


def expect_cookies(context: SSL.Context) -> None:
    """Prepare a server's context for use by a CookieVerifier."""
    context.set_options(SSL.OP_COOKIE_EXCHANGE or 0)  # Its type allows for very old OpenSSLs.
    context.set_cookie_generate_callback(lambda connection: _cookies_of(connection).current)
    context.set_cookie_verify_callback(
        lambda connection, cookie: any(
            compare_digest(cookie, valid) for valid in _cookies_of(connection)
        )
    )


def _cookies_of(connection: SSL.Connection) -> _Cookies:
    cookies: _Cookies = connection.get_app_data()
    return cookies


class CookieVerifier:
    """One spare connection answers every hello, until a hello with a good cookie takes it."""

    def __init__(self, current_context: Callable[[], SSL.Context]) -> None:
        self._current_context = current_context
        self._key = token_bytes(32)
        self._spare: SSL.Connection | None = None

    def verify(self, path: Peer, hello: bytes, random: bytes, now: float) -> SSL.Connection | None:
        """Return a connection that has read the hello, or ask for a cookie, or raise SSL.Error."""
        context = self._current_context()
        connection, self._spare = self._spare, None
        if connection is None or connection.get_context() is not context:
            connection = new_connection(context)
        slot, client = (
            int(now // SLOT_SECONDS),
            random + path.port.to_bytes(2) + path.address.packed,
        )
        connection.set_app_data(_Cookies(self._mac(slot, client), self._mac(slot - 1, client)))
        connection.bio_write(hello)
        try:
            connection.DTLSv1_listen()
        except SSL.WantReadError:
            try:
                path.send(connection.bio_read(len(hello)))
            except SSL.WantReadError:
                raise SSL.Error("not a ClientHello") from None
            self._spare = connection
            return None
        return connection

    def _mac(self, slot: int, client: bytes) -> bytes:
        return blake2s(
            slot.to_bytes(8, signed=True) + client, digest_size=16, key=self._key
        ).digest()
