"""Room chat on python-socketio with its default settings."""

import asyncio
from importlib import import_module
from typing import Any


async def serve() -> None:
    web = import_module("aiohttp.web")
    server = import_module("socketio").AsyncServer(async_mode="aiohttp")
    seats: dict[str, tuple[str, str]] = {}

    async def connect(session: str, environment: object, seat: dict[str, Any]) -> None:
        seats[session] = seat["name"], seat["room"]
        await server.enter_room(session, seat["room"])

    async def chat(session: str, text: str) -> None:
        name, room = seats[session]
        await server.emit("chat", (name, text), room=room)

    server.on("connect", connect)
    server.on("chat", chat)
    application = web.Application()
    server.attach(application)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print("listening on port", runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    import_module("uvloop").run(serve())
