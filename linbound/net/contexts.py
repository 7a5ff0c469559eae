"""OpenSSL settings that both ends of both encrypted carriers share."""

from OpenSSL import SSL

LARGEST_RECORD = 16384

_MODE_NO_AUTO_CHAIN = 8  # We give the whole chain, so no handshake need search for one.
_DTLS_1_2 = 0xFEFD  # pyOpenSSL has no constant for it.
# With CBC suites, one forged record would end a DTLS association.
_CIPHERS = b"ECDHE+AESGCM:ECDHE+CHACHA20"


def dtls_context() -> SSL.Context:
    """DTLS 1.2 only: a hello that offers more does not fit one datagram."""
    context = _context(SSL.DTLS_METHOD)
    context.set_min_proto_version(_DTLS_1_2)
    context.set_max_proto_version(_DTLS_1_2)
    context.set_options(SSL.OP_NO_QUERY_MTU)
    return context


def tls_context() -> SSL.Context:
    """TLS 1.2 or later."""
    context = _context(SSL.TLS_METHOD)
    context.set_min_proto_version(SSL.TLS1_2_VERSION)
    return context


def describe_error(error: BaseException) -> str:
    """OpenSSL's own words for what went wrong."""
    if isinstance(error, SSL.ZeroReturnError):
        return "closed by the peer"
    if isinstance(error, SSL.SysCallError):
        return "the connection was lost"
    stack = error.args[0] if isinstance(error, SSL.Error) and error.args else None
    return str(stack[-1][-1]) if isinstance(stack, list) and stack else str(error)


def _context(method: int) -> SSL.Context:
    context = SSL.Context(method)
    context.set_cipher_list(_CIPHERS)
    context.set_options(SSL.OP_NO_RENEGOTIATION | SSL.OP_NO_COMPRESSION | SSL.OP_NO_TICKET)
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    context.set_mode(SSL.MODE_RELEASE_BUFFERS | _MODE_NO_AUTO_CHAIN)
    return context
