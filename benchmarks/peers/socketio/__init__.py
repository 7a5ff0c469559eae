"""python-socketio, on aiohttp and uvloop, as a chat relay."""
