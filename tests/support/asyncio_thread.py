"""An asyncio loop in a thread of its own, for libraries that cannot run on the reactor."""

import asyncio
from functools import cache
from threading import Thread

from twisted.internet import reactor
from twisted.internet.defer import Deferred


def from_asyncio(coroutine):
    """Run a coroutine on the loop, and return a Deferred of its result."""
    done = Deferred()
    future = asyncio.run_coroutine_threadsafe(coroutine, _loop())
    future.add_done_callback(lambda _: reactor.callFromThread(done.callback, future))
    return done.addCallback(lambda future: future.result())


def block_on(coroutine):
    """Run a coroutine on the loop, and wait for its result."""
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result()


@cache
def _loop():
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
