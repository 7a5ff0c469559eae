"""Starts a peer that is written in JavaScript."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from benchmarks import servers
from benchmarks.peers.websocket import CURVE


@contextmanager
def run_with_tls(
    runtime: str, script: Path, *arguments: str
) -> Iterator[tuple[servers.Server, ssl.SSLContext]]:
    """The script's first argument is a file with a key and a certificate, which clients trust."""
    with TemporaryDirectory() as scratch:
        pem = Path(scratch, "server.pem")
        pem.write_bytes(_key_and_certificate())
        command = [runtime, str(script), str(pem), *arguments]
        with servers.run(command, r"listening on port (\d+)", {"NODE_ENV": "production"}) as server:
            trust = ssl.create_default_context(cafile=pem)
            trust.set_ecdh_curve(CURVE)
            yield server, trust


def _key_and_certificate() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=benchmark"), datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now)
        .not_valid_after(now + timedelta(days=1))
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False
        )
        .sign(key, SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return private + certificate.public_bytes(Encoding.PEM)
