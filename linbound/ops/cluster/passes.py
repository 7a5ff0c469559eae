"""Carries a browser's ticket to another world's page, which has storage of its own.

The link holds only a key. Valkey holds the ticket sealed with it, under a digest of key and world.
"""

from hashlib import sha256

from cryptography.fernet import Fernet
from pydantic import TypeAdapter

from linbound.ops.cluster.bus import Bus
from linbound.server.accounts.passes import PASS_SECONDS, Pass

_PASS = TypeAdapter(Pass)


async def leave(bus: Bus, world: str, held: Pass) -> str:
    """Return the code that takes the pass."""
    code = Fernet.generate_key().decode()
    sealed = Fernet(code).encrypt(_PASS.dump_json(held)).decode()
    await bus.ask("leave_pass", digest=_digest(world, code), sealed=sealed, seconds=PASS_SECONDS)
    return code


async def take(bus: Bus, world: str, code: str) -> Pass | None:
    """Return the pass that was left for a world, once."""
    sealed = await bus.ask("take_pass", digest=_digest(world, code))
    return _PASS.validate_json(Fernet(code).decrypt(sealed)) if sealed else None


def _digest(world: str, code: str) -> str:
    return sha256(f"{world}\n{code}".encode()).hexdigest()
