"""The control socket's address and protocol, and its client, which needs no Twisted.

A connection carries one request, a line of JSON: `{"command": …, "arguments": {…}}`. The answer
is any number of `{"row": {…}}` lines, and then `{"error": null}` or `{"error": "A sentence."}`.
"""

import json
import os
import socket
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

SOCKET_NAME = "control.sock"
HAS_UNIX_SOCKETS = hasattr(socket, "AF_UNIX")

_LONGEST_ADDRESS = 107
_TIMEOUT_SECONDS = 60

Row = dict[str, Any]


class NotRunning(Exception):
    """No daemon listens in the state folder."""


class CommandFailed(Exception):
    """A command was refused or broke off. The message is a sentence for the host."""


def encode(**message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


@contextmanager
def address_in(folder: Path) -> Iterator[str]:
    """An address of the folder's socket. On Linux the folder's path may be of any length."""
    if sys.platform != "linux" or len(os.fsencode(folder / SOCKET_NAME)) <= _LONGEST_ADDRESS:
        yield str(folder / SOCKET_NAME)
        return
    descriptor = os.open(folder, os.O_PATH)
    try:
        yield f"/proc/self/fd/{descriptor}/{SOCKET_NAME}"
    finally:
        os.close(descriptor)


def ask(folder: Path, command: str, arguments: Mapping[str, object]) -> list[Row]:
    """Have the daemon carry out a command. Blocks; may raise NotRunning or CommandFailed."""
    if not HAS_UNIX_SOCKETS:
        raise NotRunning
    rows = []
    try:
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(_TIMEOUT_SECONDS)
            with address_in(folder) as address:
                link.connect(address)
            link.sendall(encode(command=command, arguments=arguments))
            with link.makefile("rb") as lines:
                for message in (json.loads(line) for line in lines if line.endswith(b"\n")):
                    if "row" in message:
                        rows.append(message["row"])
                    elif message["error"] is None:
                        return rows
                    else:
                        raise CommandFailed(message["error"])
    except (FileNotFoundError, ConnectionRefusedError):
        raise NotRunning from None
    except PermissionError:
        raise CommandFailed(f"Only the owner of {folder}, or root, may do this.") from None
    except OSError as error:
        raise CommandFailed(f"{folder / SOCKET_NAME}: {error.strerror or error}") from None
    raise CommandFailed("The daemon stopped before it answered.")
