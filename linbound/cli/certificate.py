"""`linbound certificate`: what players need in order to recognise this server."""

from datetime import UTC, datetime

import click
from cryptography.hazmat.primitives.serialization import Encoding

from linbound.cli.config import current_configuration
from linbound.config.errors import printable
from linbound.net.certificates import (
    CertificateProblem,
    fingerprint_of,
    names_in,
    read_chain,
    read_pair,
)
from linbound.runtime.certificate_store import certificate_path


@click.command()
@click.option("--pem", is_flag=True, help="Print the certificate itself, for use as a CA file.")
def certificate(pem: bool) -> None:
    """Print the fingerprint and expiry of the daemon's certificate."""
    settings = current_configuration().settings
    path, key_path = certificate_path(settings), settings.tls.private_key
    try:
        if key_path is not None:
            chain = read_pair(path, key_path, datetime.now(UTC)).chain
        else:
            chain = read_chain(path)
    except CertificateProblem as problem:
        advice = "" if key_path or not problem.missing else "; the daemon makes it when it starts"
        raise click.ClickException(f"{problem}{advice}") from None
    if pem:
        click.echo(b"".join(each.public_bytes(Encoding.PEM) for each in chain), nl=False)
        return
    names = [printable(str(name.value)) for name in names_in(chain[0])]
    click.echo(f"fingerprint  {fingerprint_of(chain[0])}")
    click.echo(f"expires      {chain[0].not_valid_after_utc:%F %T} UTC")
    click.echo(f"names        {', '.join(names)}")
    click.echo(f"file         {path}")
