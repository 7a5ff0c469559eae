"""Installs Colyseus when first needed, and runs relay.mjs on it."""

import shutil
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
from benchmarks.crowd import ROOM_SIZE
from benchmarks.installing import from_npm
from benchmarks.peers.colyseus.client import ColyseusCrowd

VERSIONS = {
    "0.16": ("core@0.16.26", "ws-transport@0.16.5", "schema@3.0.76"),
    "0.18": ("core@0.18.17", "ws-transport@0.18.4", "schema@5.0.51"),
}
_HERE = Path(__file__).parent


@contextmanager
def start(version: str, tls: bool) -> Iterator[tuple[servers.Server, ColyseusCrowd]]:
    """A fresh server, and a crowd with no bots yet."""
    folder = from_npm(*(f"@colyseus/{package}" for package in VERSIONS[version]))
    script = shutil.copy(_HERE / "relay.mjs", folder)
    command = ["env", "NODE_ENV=production", "node", str(script), str(ROOM_SIZE)]
    with TemporaryDirectory() as scratch:
        trust = None
        if tls:
            pem = Path(scratch, "server.pem")
            pem.write_bytes(_key_and_certificate())
            command.append(str(pem))
            trust = ssl.create_default_context(cafile=pem)
        with (
            servers.run(command, r"listening on port (\d+)") as server,
            ColyseusCrowd(server.port, trust) as crowd,
        ):
            yield server, crowd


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
