"""What is served, ready to send. Making one blocks."""

import gzip
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

STATIC = Path(__file__).parent / "static"
TEXT = "text/plain; charset=utf-8"

# Not left to `mimetypes`, which asks the system: Windows may call a script plain text.
_COMPRESSIBLE = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": TEXT,
    ".webmanifest": "application/manifest+json",
}
TYPES = _COMPRESSIBLE | {
    ".gif": "image/gif",
    ".ico": "image/vnd.microsoft.icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
}
_WORTH_COMPRESSING = 512


@dataclass(frozen=True)
class Document:
    """A file to serve. Its ETag is a digest, so after an upgrade only changed files are fetched."""

    content_type: str
    body: bytes
    gzipped: bytes | None
    tag: str

    @classmethod
    def of(cls, suffix: str, body: bytes) -> "Document":
        compress = suffix in _COMPRESSIBLE and len(body) >= _WORTH_COMPRESSING
        gzipped = gzip.compress(body, mtime=0) if compress else None
        return cls(TYPES[suffix], body, gzipped, f'"{sha256(body).hexdigest()[:24]}"')

    @classmethod
    def read(cls, path: Path) -> "Document":
        return cls.of(path.suffix.lower(), path.read_bytes())


@dataclass(frozen=True)
class GameFiles:
    """What the site serves for a game that is played in rooms."""

    id: str
    title: str
    page: Path | None
    """A folder, which is served at /games/ID/."""
    files: Mapping[str, Path]
    """More files, by their paths in a URL. Each is read when it is first asked for."""


def read_client(
    service_pages: Mapping[str, Path], games: Iterable[GameFiles]
) -> dict[str, Document]:
    """The browser's files, with each game's and service's page, by their paths in a URL."""
    documents = read_folder(STATIC)
    for game in games:
        if game.page:
            documents |= read_folder(game.page, f"games/{game.id}/")
    for service, folder in service_pages.items():
        for name, document in read_folder(folder).items():
            address = f"{service}.html" if name == "index.html" else f"{service}/{name}"
            documents.setdefault(address, document)
    return documents


def read_folder(folder: Path, prefix: str = "") -> dict[str, Document]:
    """A folder's files, by their paths in a URL."""
    return {
        prefix + path.relative_to(folder).as_posix(): Document.read(path)
        for path in folder.rglob("*")
        if path.suffix in TYPES and not path.name.startswith(".")
    }
