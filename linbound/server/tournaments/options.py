"""A tournament's choices among its game's options."""

from linbound.wire.codes import Refusal, Status


def parse_options(text: str) -> dict[str, str]:
    """Read `name=value, name=value`, or refuse."""
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    if not all(name.strip() and value.strip() for name, _, value in pairs):
        raise Refusal(Status.INVALID, "Write each option as name=value.")
    return {name.strip(): value.strip() for name, _, value in pairs}
