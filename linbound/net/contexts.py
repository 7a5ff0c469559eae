"""The policy of both ends of both encrypted carriers.

A server's streams use the standard `ssl` module, whose writes cost less than pyOpenSSL's. DTLS,
and a client's judging of certificates, need pyOpenSSL.
"""

import ssl
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from cryptography.hazmat.primitives import serialization
from OpenSSL import SSL

from linbound.net.certificates import KeyPair

LARGEST_RECORD = 16384

_MODE_NO_AUTO_CHAIN = 8  # We give the whole chain, so no handshake need search for one.
_DTLS_1_2 = 0xFEFD  # pyOpenSSL has no constant for it.
# With CBC suites, one forged record would end a DTLS association.
_CIPHERS = "ECDHE+AESGCM:ECDHE+CHACHA20"
# Both libraries take OpenSSL's own numbers for these.
_OLDEST_TLS = ssl.TLSVersion.TLSv1_2
_OPTIONS = ssl.OP_NO_RENEGOTIATION | ssl.OP_NO_COMPRESSION | ssl.OP_NO_TICKET


def dtls_context() -> SSL.Context:
    """DTLS 1.2 only: a hello that offers more does not fit one datagram."""
    context = _context(SSL.DTLS_METHOD)
    context.set_min_proto_version(_DTLS_1_2)
    context.set_max_proto_version(_DTLS_1_2)
    context.set_options(SSL.OP_NO_QUERY_MTU)
    return context


def tls_context() -> SSL.Context:
    """A client's TLS."""
    context = _context(SSL.TLS_METHOD)
    context.set_min_proto_version(_OLDEST_TLS)
    return context


def tls_server_context(pair: KeyPair, scratch: Path | None = None) -> ssl.SSLContext:
    """A server's TLS, which presents the pair. Blocks, and may raise OSError.

    `ssl` reads only files, and the host's may have changed since the pair was checked. So a copy
    passes through `scratch`, or the system's temporary folder, with a password that is not kept.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = _OLDEST_TLS
    context.set_ciphers(_CIPHERS)
    context.options |= _OPTIONS
    context.num_tickets = 0
    pem, password = serialization.Encoding.PEM, token_hex().encode()
    locked = serialization.BestAvailableEncryption(password)
    key = pair.key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
    with TemporaryDirectory(dir=scratch) as folder:
        copy = Path(folder, "pair.pem")
        copy.write_bytes(b"".join(each.public_bytes(pem) for each in pair.chain) + key)
        context.load_cert_chain(copy, password=password)
    return context


def describe_error(error: BaseException) -> str:
    """OpenSSL's own words for what went wrong."""
    if isinstance(error, SSL.ZeroReturnError | ssl.SSLZeroReturnError):
        return "closed by the peer"
    if isinstance(error, SSL.SysCallError | ssl.SSLEOFError | ConnectionError):
        return "the connection was lost"
    if isinstance(error, ssl.SSLError) and error.reason:
        return error.reason.lower().replace("_", " ")
    stack = error.args[0] if isinstance(error, SSL.Error) and error.args else None
    return str(stack[-1][-1]) if isinstance(stack, list) and stack else str(error)


def _context(method: int) -> SSL.Context:
    context = SSL.Context(method)
    context.set_cipher_list(_CIPHERS.encode())
    context.set_options(_OPTIONS)
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    context.set_mode(SSL.MODE_RELEASE_BUFFERS | _MODE_NO_AUTO_CHAIN)
    return context
