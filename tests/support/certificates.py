"""A certificate authority for tests."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

from linbound.net.addresses import is_numeric
from linbound.net.certificates import KeyPair, self_sign

PEM = serialization.Encoding.PEM


def issue(issuer=None, names=("127.0.0.1",), days=(-1, 90), key=None, authority=""):
    """A pair signed by another, or by itself. Its chain leaves out the root."""
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, authority or "server")])
    start, end = (datetime.now(UTC) + timedelta(days=each) for each in days)
    names = [x509.IPAddress(ip_address(n)) if is_numeric(n) else x509.DNSName(n) for n in names]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.chain[0].subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(end)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(bool(authority), None), critical=True)
        .sign(issuer.key if issuer else key, hashes.SHA256())
    )
    between = [each for each in issuer.chain if each.issuer != each.subject] if issuer else []
    return KeyPair([certificate, *between], key)


def naming_the_machine(key):
    """A self-signed pair as version 0.1.0 made them."""
    hosts = map(x509.DNSName, ["linbound.invalid", "localhost", "den"])
    addresses = (x509.IPAddress(ip_address(each)) for each in ("127.0.0.1", "192.168.1.20"))
    return KeyPair([self_sign(key, [*hosts, *addresses], datetime.now(UTC))], key)


def chain_pem(pair):
    return b"".join(each.public_bytes(PEM) for each in pair.chain)


def key_pem(pair, form=serialization.PrivateFormat.PKCS8, passphrase=None):
    if passphrase:
        return pair.key.private_bytes(PEM, form, serialization.BestAvailableEncryption(passphrase))
    return pair.key.private_bytes(PEM, form, serialization.NoEncryption())


def save(pair, folder, name="server"):
    """Write a pair, and return the paths of its certificate and its key."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    certificate.write_bytes(chain_pem(pair))
    key.write_bytes(key_pem(pair))
    return certificate, key


def serving(pair, folder):
    """Write a pair, and return the settings that make a daemon serve it."""
    certificate, key = save(pair, folder)
    return f"tls.certificate={certificate}", f"tls.private_key={key}"


def long_chain():
    """A root, and a pair under it whose chain fills several datagrams."""
    root = issuer = issue(authority="root")
    for depth in range(4):
        issuer = issue(issuer, authority=f"level {depth}")
    return root, issue(issuer, ["127.0.0.1", *(f"host-{n}.example.org" for n in range(100))])
