"""The only code that talks to Valkey. Every call blocks."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from typing import Any
from urllib.parse import unquote, urlsplit

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

TIMEOUT_SECONDS = 3
_WAIT_SECONDS = 0.2  # A reader that waits cannot be stopped.
_READ_AT_ONCE = 256
_DIRECTORY = (files("linbound.ops.cluster") / "directory.lua").read_text()

Call = tuple[str, Mapping[str, object]]
"""An operation of directory.lua, and what it is given."""


class BusDown(Exception):
    """Valkey did not answer, or refused. The text says why, and holds no password."""


class Line:
    """Two connections to Valkey, so that one thread may `perform` while another is in `read`.

    `run` names this stay in the cluster. A world gets a new one each time that it joins.
    """

    def __init__(self, url: str, run: str) -> None:
        self._run = run
        self._password = unquote(urlsplit(url).password or "")
        with self._as_bus_down(), ExitStack() as on_failure:
            self._redis = Redis.from_url(
                url,
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                # Subscribing again unnoticed would hide that messages were lost.
                retry=Retry(NoBackoff(), 0),
            )
            self._inbox: Any = self._redis.pubsub()
            on_failure.callback(self.close)
            # Unlike keys, channels are shared by all of a server's numbered databases.
            self.common_channel = f"linbound:all:{self._redis.get_connection_kwargs().get('db', 0)}"
            self._script: Any = self._redis.script_load(_DIRECTORY)
            for channel in f"linbound:to:{run}", self.common_channel:
                self._inbox.subscribe(channel)
                if self._inbox.get_message(timeout=TIMEOUT_SECONDS) is None:
                    raise BusDown("Timeout subscribing")
            on_failure.pop_all()

    def perform(self, calls: Sequence[Call]) -> list[Any]:
        """Carry out operations in order, in one round trip, and return their results."""
        with self._as_bus_down(), self._redis.pipeline(transaction=False) as pipeline:
            for operation, given in calls:
                content = json.dumps(given, separators=(",", ":"))
                pipeline.evalsha(self._script, 0, operation, self._run, content)
            # The driver's own exception would quote the call, and so perhaps a whisper.
            results: list[Any] = pipeline.execute(raise_on_error=False)
            for result in results:
                if isinstance(result, RedisError):
                    raise result
            return results

    def read(self) -> list[bytes]:
        """Wait a moment for messages, and return those that have come."""
        messages: list[bytes] = []
        with self._as_bus_down():
            while len(messages) < _READ_AT_ONCE:
                published = self._inbox.get_message(timeout=0 if messages else _WAIT_SECONDS)
                if published is None:
                    break
                if published["type"] == "message":
                    messages.append(published["data"])
        return messages

    def close(self) -> None:
        self._inbox.close()
        self._redis.close()

    @contextmanager
    def _as_bus_down(self) -> Iterator[None]:
        try:
            yield
        # The last two are how the driver objects to an option in the URL.
        except (RedisError, OSError, TypeError, ValueError) as error:
            text = str(error).rstrip(".")
            if self._password:  # A server quotes a command that it does not know.
                text = text.replace(self._password, "***")
            raise BusDown(text) from None
