"""Makes, reads and checks a server's certificate and key. Reading and writing block."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

FIXED_NAME = "linbound.invalid"
"""Every self-signed certificate has this name, so a client need not know the machine's."""
LIFETIME = timedelta(days=820)
RENEW_BEFORE = timedelta(days=30)
CERTIFICATE_FILE = "certificate.pem"
KEY_FILE = "private-key.pem"

_PEM = serialization.Encoding.PEM
_SUBJECT = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, FIXED_NAME)])
# Anyone who connects can read these, so they are the same on every machine.
_NAMES = [
    x509.DNSName(FIXED_NAME),
    x509.DNSName("localhost"),
    x509.IPAddress(ip_address("127.0.0.1")),
    x509.IPAddress(ip_address("::1")),
]


class CertificateProblem(Exception):
    """A file cannot be used. `setting` is `certificate` or `private_key`."""

    def __init__(self, setting: str, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.setting = setting
        self.missing = cause == os.strerror(errno.ENOENT)


@dataclass(frozen=True)
class KeyPair:
    """A key, and its certificate followed by the rest of the chain."""

    chain: list[x509.Certificate]
    key: Any

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.chain[0])

    @property
    def expires(self) -> datetime:
        return self.chain[0].not_valid_after_utc


def fingerprint_of(certificate: x509.Certificate) -> str:
    """The SHA-256 of the public key, which a renewal with the same key leaves alone."""
    return sha256(_public_bytes(certificate.public_key())).hexdigest()


def read_chain(path: Path) -> list[x509.Certificate]:
    """Read a PEM file of certificates, or raise CertificateProblem."""
    try:
        chain = x509.load_pem_x509_certificates(_read("certificate", path))
        fingerprint_of(chain[0])  # Its key is not parsed until it is asked for.
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        raise CertificateProblem("certificate", path, "holds no certificate in PEM form") from None
    return chain


def read_pair(certificate_path: Path, key_path: Path, now: datetime) -> KeyPair:
    """Read a matching pair that is valid now, or raise CertificateProblem."""
    pair = KeyPair(read_chain(certificate_path), _read_key(key_path))
    leaf = pair.chain[0]
    if not _matches(leaf, pair.key):
        cause = f"is not the key of the first certificate in {certificate_path}"
        raise CertificateProblem("private_key", key_path, cause)
    if now > pair.expires:
        raise CertificateProblem("certificate", certificate_path, f"expired on {pair.expires:%F}")
    if now < leaf.not_valid_before_utc:
        cause = f"is not valid until {leaf.not_valid_before_utc:%F %T} UTC; is the clock right?"
        raise CertificateProblem("certificate", certificate_path, cause)
    return pair


def self_signed_pair(folder: Path, now: datetime, save: bool = True) -> KeyPair:
    """The pair in a folder, made or renewed as needed. An existing key is never replaced."""
    key_path, certificate_path = folder / KEY_FILE, folder / CERTIFICATE_FILE
    # The key is the server's identity. Its certificate can always be made again.
    with suppress(CertificateProblem):
        pair = read_pair(certificate_path, key_path, now)
        tells_too_much = is_self_made(pair.chain[0]) and names_in(pair.chain[0]) != _NAMES
        if now < pair.expires - RENEW_BEFORE and not tells_too_much:
            return pair
    is_new = not key_path.exists()
    key = ec.generate_private_key(ec.SECP256R1()) if is_new else _read_key(key_path)
    certificate = self_sign(key, _NAMES, now)
    if save:
        if is_new:
            form = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            _write("private_key", key_path, key.private_bytes(_PEM, *form))
        _write("certificate", certificate_path, certificate.public_bytes(_PEM))
    return KeyPair([certificate], key)


def is_self_made(certificate: x509.Certificate) -> bool:
    """Whether a certificate is of the kind that `self_sign` makes."""
    return certificate.subject == certificate.issuer == _SUBJECT


def names_in(certificate: x509.Certificate) -> list[x509.GeneralName]:
    """The host names and addresses that a certificate is for."""
    return [
        name
        for extension in certificate.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value
    ]


def self_sign(key: Any, names: Iterable[x509.GeneralName], now: datetime) -> x509.Certificate:
    """A server certificate that can be trusted as a root, but can vouch for no other."""
    start = now - timedelta(days=1)  # Clients' clocks may be behind.
    return (
        x509.CertificateBuilder()
        .subject_name(_SUBJECT)
        .issuer_name(_SUBJECT)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )


def _matches(certificate: x509.Certificate, key: Any) -> bool:
    return _public_bytes(certificate.public_key()) == _public_bytes(key.public_key())


def _public_bytes(key: Any) -> bytes:
    return bytes(
        key.public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
    )


def _read(setting: str, path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CertificateProblem(setting, path, str(error.strerror)) from None
    if b"\0" in content:
        raise CertificateProblem(setting, path, "is binary or UTF-16; save it as PEM, in ASCII")
    return content


def _read_key(path: Path) -> Any:
    try:
        return serialization.load_pem_private_key(_read("private_key", path), password=None)
    except TypeError:
        raise CertificateProblem("private_key", path, "is protected by a passphrase") from None
    except (ValueError, UnsupportedAlgorithm):
        raise CertificateProblem("private_key", path, "holds no private key in PEM form") from None


def _write(setting: str, path: Path, content: bytes) -> None:
    """Write a file of mode 0600 whole, or not at all."""
    try:
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            try:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            except OSError:
                Path(file.name).unlink()
                raise
        Path(file.name).replace(path)
    except OSError as error:
        raise CertificateProblem(setting, path, str(error.strerror)) from None
