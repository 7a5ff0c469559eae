"""The file in which a client remembers servers, one `host:port proof` a line. It blocks."""

import re
from pathlib import Path
from threading import Lock

ROOT = "root"
"""The proof of a server that a root vouched for. Any other proof is a fingerprint."""

_lock = Lock()


def plain_fingerprint(written: str) -> str:
    """Without the capitals, colons and label that other tools print."""
    return re.sub(r"^sha-?256|[:\s]", "", written.strip().lower())


def remember(path: Path, server: str, proof: str) -> set[str]:
    """Return the proofs that a server had, and add this one if it is the first or is a root's.

    Raises OSError or UnicodeError.
    """
    with _lock:
        text = path.read_bytes().decode("utf-8-sig", "replace") if path.exists() else ""
        if "\0" in text:  # Read as it stands, UTF-16 would seem to pin nothing.
            raise UnicodeError("save it as UTF-8")
        rows = [words for line in text.lower().splitlines() if len(words := line.split()) > 1]
        known = {plain_fingerprint(words[1]) for words in rows if words[0] == server}
        if not known and proof != ROOT:
            host = server.rpartition(":")[0]
            known = {ROOT} & {words[1] for words in rows if words[0].rpartition(":")[0] == host}
        if not known or (proof == ROOT and ROOT not in known):
            path.parent.mkdir(parents=True, exist_ok=True)
            gap = "\n" if text and not text.endswith("\n") else ""
            with path.open("a", encoding="utf-8") as file:
                file.write(f"{gap}{server} {proof}\n")
        return known
