"""Rewrites every file that follows from the declarations of messages, settings and weapons."""

from pathlib import Path

from tools import (
    write_arsenal,
    write_client_reference,
    write_events,
    write_reference,
    write_settings,
)


def generated_files() -> dict[Path, str]:
    """The text that each should have now."""
    writers = write_events, write_reference, write_client_reference, write_arsenal
    return {each.TARGET: each.source() for each in writers} | write_settings.sources()


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
