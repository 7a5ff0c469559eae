"""`linbound winter bridge`."""

import sys
from typing import Any

import click

from linbound.cli.connecting import split_endpoint
from linbound.cli.numbers import NumberRange
from linbound.cli.running import run
from linbound.net.drops import Drops
from linbound.winter.bridge.guest import join as run_guest
from linbound.winter.bridge.host import host as run_host
from linbound.winter.bridge.invitation import Invitation
from linbound.winter.bridge.tunnel import KEEPALIVE_SECONDS, MAX_KEEPALIVE_SECONDS, Bridge
from linbound.winter.lan import Lan
from linbound.winter.settings import RENDEZVOUS_PORT
from linbound.winter.terminal.options import lan_options

_keepalive_option = click.option(
    "--keepalive",
    type=NumberRange(0.1, MAX_KEEPALIVE_SECONDS),
    default=KEEPALIVE_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How often to remind the NAT of the link.",
)


@click.group()
def bridge() -> None:
    """Play with a friend on another network."""


@bridge.command()
@click.option(
    "--rendezvous",
    required=True,
    metavar="HOST[:PORT]",
    help="A daemon that both of you can reach, with [rendezvous] enabled.",
)
@_keepalive_option
@lan_options
def host(rendezvous: str, keepalive: float, lan: Lan) -> None:
    """Print an invitation to this LAN's games, good until Ctrl-C."""
    try:
        invitation = Invitation(*split_endpoint(rendezvous, RENDEZVOUS_PORT))
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--rendezvous") from None

    def ready() -> None:
        _report("Have your friend run `linbound winter bridge join` and paste this secret:")
        click.echo(invitation.reveal())
        _report("Waiting for friends. Ctrl-C closes the bridge.")

    run(lambda reactor: run_host(_bridge(reactor, invitation, lan, keepalive), ready))


@bridge.command()
# Any number of words, or click would quote the secret in its complaint about the extra ones.
@click.argument("words", metavar="[INVITATION]", nargs=-1)
@_keepalive_option
@lan_options
def join(words: tuple[str, ...], keepalive: float, lan: Lan) -> None:
    """Bring a friend's games to this LAN, until Ctrl-C.

    Other users of this machine can read a command line. Leave INVITATION out, or give -, to be
    asked for it or to pipe it in.
    """
    text = " ".join(words) or "-"
    if text == "-" and sys.stdin.isatty():
        text = click.prompt("Paste the invitation (it will not show)", hide_input=True, err=True)
    elif text == "-":
        text = sys.stdin.buffer.read().decode(errors="replace")
    try:
        invitation = Invitation.parse(text)
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="INVITATION") from None
    _report("Calling the host. Once joined, run `linbound winter client` anywhere on this LAN.")
    run(lambda reactor: run_guest(_bridge(reactor, invitation, lan, keepalive)))


def _bridge(reactor: Any, invitation: Invitation, lan: Lan, keepalive: float) -> Bridge:
    return Bridge(reactor, invitation, lan, Drops(reactor), _report, keepalive)


def _report(sentence: str) -> None:
    click.echo(sentence, err=True)
