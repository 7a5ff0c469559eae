"""Decides whether a client believes a server's certificate."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from socket import socket

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from OpenSSL import SSL
from OpenSSL.crypto import X509StoreFlags
from platformdirs import user_config_path
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address

from linbound.net.addresses import format_endpoint, is_numeric, parse_address
from linbound.net.certificates import CertificateProblem, fingerprint_of, is_self_made, read_chain
from linbound.net.contexts import dtls_context, tls_context
from linbound.net.pins import ROOT, plain_fingerprint, remember

_EXPIRED = 10  # X509_V_ERR_CERT_HAS_EXPIRED


class Untrusted(Exception):
    """The server is not known to be the one that was meant. Nothing has been sent to it."""


def default_pins() -> Path:
    """Where this user's clients remember servers."""
    return user_config_path("linbound", appauthor=False) / "known-servers"


@dataclass(frozen=True)
class Trust:
    """With `fingerprint`, that key only. With `ca_file`, only what its roots vouch for.

    With neither: what the system's roots vouch for, or else the key first seen, kept in `pins`.
    The methods read files, so they block.
    """

    fingerprint: str | None = None
    ca_file: Path | str | None = None
    pins: Path | str = field(default_factory=default_pins)

    def __post_init__(self) -> None:
        if self.fingerprint is not None and not re.fullmatch("[0-9a-f]{64}", self._wanted_key()):
            raise ValueError("a fingerprint is 64 hex digits, as `linbound certificate` prints")
        if self.fingerprint is not None and self.ca_file is not None:
            raise ValueError("give a fingerprint or a CA file, not both")

    def context(self, datagrams: bool) -> SSL.Context:
        """For `connection_to`, over DTLS or TLS."""
        if not self.ca_file:
            return _client_context(datagrams, None if self.fingerprint else "")
        try:
            return _client_context(datagrams, str(self.ca_file), Path(self.ca_file).stat().st_mtime)
        except OSError as error:
            raise Untrusted(f"Cannot read {self.ca_file}: {error.strerror}.") from None

    def new_connection(self, host: str, datagrams: bool) -> SSL.Connection:
        """A connection on memory BIOs, for `check` to judge."""
        return connection_to(host, self.context(datagrams))

    def check(self, connection: SSL.Connection, host: str, port: int) -> None:
        """Raise Untrusted unless the finished handshake was with the right server."""
        try:
            certificate = connection.get_peer_certificate(as_cryptography=True)
            assert certificate is not None  # No cipher that we allow is anonymous.
            key, chain_errors = fingerprint_of(certificate), connection.get_app_data()
        except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
            raise Untrusted(f"The certificate of {host} cannot be read.") from None
        if self.fingerprint is not None:
            if key != self._wanted_key():
                raise Untrusted(f"The key of {host} has the fingerprint {key}, not the given one.")
        elif self.ca_file is not None and key in _daemon_keys(Path(self.ca_file)):
            return
        elif not chain_errors:
            _check_name(certificate, host)
            if self.ca_file is None:
                # Where this cannot be written, no key can be pinned in its place either.
                with suppress(Untrusted):
                    self._remember(host, port, ROOT)
        elif self.ca_file is not None:
            fault = (
                "has expired" if _EXPIRED in chain_errors else f"is not trusted by {self.ca_file}"
            )
            raise Untrusted(f"The certificate of {host} {fault}.")
        else:
            self._remember(host, port, key)

    def _wanted_key(self) -> str:
        return plain_fingerprint(self.fingerprint or "")

    def _remember(self, host: str, port: int, proof: str) -> None:
        """Keep a server's key, or that a root vouched for it, unless it had a better proof."""
        server, path = format_endpoint(_ascii(host), port), Path(self.pins)
        try:
            known = remember(path, server, proof)
        except (OSError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise Untrusted(f"Cannot keep the key of {server} in {path}: {cause}.") from None
        if proof != ROOT and known and (ROOT in known or proof not in known):
            change = "is no longer trusted by a root" if ROOT in known else "has a new key"
            raise Untrusted(
                f"{server} {change}, so someone may be posing as it. If its host confirms the"
                f" fingerprint {proof}, delete its lines from {path}."
            )


def connection_to(host: str, context: SSL.Context, tcp: socket | None = None) -> SSL.Connection:
    """A connection whose handshake succeeds with any certificate, for `Trust.check` to judge."""
    connection = SSL.Connection(context, tcp)
    connection.set_app_data([])
    if not is_numeric(host):
        connection.set_tlsext_host_name(_ascii(host).encode())
    return connection


def _daemon_keys(ca_file: Path) -> set[str]:
    """The keys of daemons' self-signed certificates in a file. They are trusted as pins are."""
    try:
        return {fingerprint_of(each) for each in read_chain(ca_file) if is_self_made(each)}
    except CertificateProblem:  # OpenSSL has the last word on the file.
        return set()


def _check_name(certificate: x509.Certificate, host: str) -> None:
    try:
        if is_numeric(host):
            verify_certificate_ip_address(certificate, str(parse_address(host)))
        else:
            verify_certificate_hostname(certificate, _ascii(host))
    except (VerificationError, CertificateError, ValueError):
        raise Untrusted(f"The server's certificate is not for {host}.") from None


def _ascii(host: str) -> str:
    return host.lower() if is_numeric(host) else host.encode("idna").decode().lower().rstrip(".")


@lru_cache(maxsize=16)
def _client_context(datagrams: bool, roots: str | None, modified: float = 0) -> SSL.Context:
    """`roots` is a file, empty for the system's, or None. A changed file is read again."""
    context = dtls_context() if datagrams else tls_context()
    if roots:
        try:
            context.load_verify_locations(roots)
        except SSL.Error:
            raise Untrusted(f"Cannot read PEM certificates from {roots}.") from None
        # What `linbound certificate --pem` prints may lack the root.
        store = context.get_cert_store()
        assert store is not None
        store.set_flags(X509StoreFlags.PARTIAL_CHAIN)
    elif roots is not None:
        context.set_default_verify_paths()
    context.set_verify(SSL.VERIFY_PEER, _note_chain_error)
    return context


def _note_chain_error(
    connection: SSL.Connection, certificate: object, error: int, depth: int, valid: int
) -> bool:
    if not valid:
        connection.get_app_data().append(error)
    return True
