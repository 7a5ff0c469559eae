"""The files that hold access tokens. Every call blocks."""

import os
import re
from pathlib import Path
from tempfile import NamedTemporaryFile

from linbound.config import Configuration
from linbound.store.backups import MATRIX_TOKEN

TOKEN = re.compile("[!-~]+")


def homeserver_of(configuration: Configuration) -> str:
    """Return the URL of the bot's homeserver, or raise ConfigError."""
    if url := configuration.settings.matrix.homeserver:
        return url
    raise configuration.error("matrix", "homeserver", "give the URL of the bot's homeserver")


def token_path(configuration: Configuration) -> Path:
    """Where the bot's token is kept."""
    settings = configuration.settings
    return settings.matrix.access_token_file or settings.daemon.state_dir / MATRIX_TOKEN


def read_token(configuration: Configuration) -> str:
    """Return the bot's token, or raise ConfigError."""
    path = token_path(configuration)
    try:
        token = path.read_text("utf-8-sig", "replace").strip()
    except OSError as error:
        cause = error.strerror
    else:
        if TOKEN.fullmatch(token):
            return token
        cause = "it must hold only the token, in UTF-8"
    advice = f"{path}: {cause}; `linbound matrix login` writes this file"
    raise configuration.error("matrix", "access_token_file", advice)


def write_private(path: Path, text: str) -> None:
    """Replace a file, all at once, with one that only its owner can read. Raises OSError."""
    path = path.resolve()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        try:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)
