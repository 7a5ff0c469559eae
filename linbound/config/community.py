"""The settings for who may join, and how players are kept civil."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from linbound.config import values
from linbound.config.section import Section
from linbound.wire import fields
from linbound.wire.requests.moderation import MAX_ANNOUNCEMENT_BYTES

_Registration = Annotated[
    Literal["open", "invitation", "closed"], BeforeValidator(lambda word: str(word).lower())
]


def _one_line(text: str) -> str:
    """A value that runs over several lines of the file is read as one."""
    line = " ".join(text.split())
    return line and fields.text(MAX_ANNOUNCEMENT_BYTES)(line)


class CommunitySettings(Section):
    """Who may join, and how players are kept civil."""

    guests: bool = Field(default=True, description="Whether people may play without signing up.")
    registration: _Registration = Field(
        default="open",
        description="Who may make an account: open, invitation (with a code) or closed."
        " New guests are let in only while it is open.",
    )
    motd: Annotated[str, AfterValidator(_one_line)] = Field(
        default="", description="The day's message, which greets each login; 700 bytes at most."
    )
    server_chat_cooldown: Annotated[values.CountOrZero, Field(le=86400)] = Field(
        default=10,
        description="Seconds that a player waits between lines to the whole server; 0 for none.",
    )
    remembered_lines: values.Count = Field(
        default=50_000,
        description="The most chat lines kept for reports. The most talkative lose theirs first.",
    )

    @property
    def admits_new_guests(self) -> bool:
        """A guest is an account too, so it must not be a way round registration."""
        return self.guests and self.registration == "open"
