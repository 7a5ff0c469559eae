"""The options with which a command reaches a server."""

import click
from click.testing import CliRunner
from twisted.trial.unittest import SynchronousTestCase

from linbound.cli.connecting import connection_options


@click.command()
@click.argument("server")
@connection_options
def describe(server, connecting):
    route = connecting.route(server, 7)
    click.echo(f"{route.host} {route.port} {route.carrier} {route.tls_port}")


class ConnectingTests(SynchronousTestCase):
    def test_routes(self):
        """A server is a name or an address, with or without a port, and encrypted by default."""
        for arguments, route in {
            "example.org": "example.org 7 auto None",
            "example.org:8 --plain": "example.org 8 plain None",
            "::1 --tls --tls-port=9": "::1 7 tls 9",
            "[::1]:8": "::1 8 auto None",
        }.items():
            self.assertEqual(CliRunner().invoke(describe, arguments).output, f"{route}\n")

    def test_mistakes(self):
        """What cannot be meant is refused with its cause."""
        for arguments, cause in {
            "udp://example.org": "write HOST or HOST:PORT",
            "ann@example.org": "write HOST or HOST:PORT",
            "example.org:0": "1 to 65535",
            "example.org:65536": "out of range",
            "example.org --plain --tls": "--plain excludes",
            "example.org --fingerprint=abc": "fingerprint",
        }.items():
            result = CliRunner().invoke(describe, arguments)
            self.assertEqual(result.exit_code, 2)
            self.assertIn(cause, result.output)
