"""The settings for who may join, and how players are kept civil."""

from pydantic import Field

from linbound.config.section import MAIN_FILE, Section


class CommunitySettings(Section):
    """Who may join, and how players are kept civil."""

    file = MAIN_FILE

    guests: bool = Field(default=True, description="Whether people may play without signing up.")
