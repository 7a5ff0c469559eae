"""Delivers posts to one URL. That is a secret, so no part of it is ever logged."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from io import BytesIO
from typing import Any
from uuid import uuid4

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.protocol import Protocol
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.web.client import Agent, FileBodyProducer
from twisted.web.http_headers import Headers

from linbound import __version__
from linbound.net.limits import TokenBucket
from linbound.ops.hooks.posts import News, encode_post, signature

MOST_WAITING = 1000
RETRY_SECONDS = 1, 4, 16, 64
TIMEOUT_SECONDS = 10
GOODBYE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 300
_WORTH_RETRYING = HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS


class _Unread(Protocol):
    """Only the status matters, and a body may have no end."""

    def makeConnection(self, transport: Any) -> None:
        transport.stopProducing()


class Webhook:
    """Posts go out one at a time, in order. When too many wait, the oldest makes way."""

    _log = Logger(namespace="linbound")

    def __init__(self, reactor: Any, url: str, key: bytes, wall_time: Callable[[], float]) -> None:
        self._reactor = reactor
        self._url = url.encode()
        self._key = key
        self._wall_time = wall_time
        # A bare agent follows no redirect, so a post goes only where the host sent it.
        self._agent = Agent(reactor, connectTimeout=TIMEOUT_SECONDS)
        self._waiting: deque[bytes] = deque(maxlen=MOST_WAITING)
        self._sending: Deferred[None] | None = None
        self._stopped = False
        self._complaints = TokenBucket(rate=1 / 60, burst=5)

    def post(self, news: News) -> None:
        if self._stopped:
            return
        if len(self._waiting) == MOST_WAITING:
            self._complain(f"{MOST_WAITING} are waiting")
        self._waiting.append(encode_post(news, self._wall_time()))
        if self._sending is None or self._sending.called:
            self._sending = Deferred.fromCoroutine(self._send_all())

    async def stop(self) -> None:
        """Go on for a moment, since the last result comes just before a drained daemon exits."""
        self._stopped = True
        if self._sending is not None and not self._sending.called:
            deadline = self._reactor.callLater(GOODBYE_SECONDS, self._sending.cancel)
            try:
                await self._sending
            except CancelledError:
                self._complain("the daemon is stopping")
            else:
                deadline.cancel()

    async def _send_all(self) -> None:
        while self._waiting:
            await self._deliver(self._waiting.popleft())

    async def _deliver(self, body: bytes) -> None:
        post_id = uuid4().hex
        for pause in (*RETRY_SECONDS, None):
            asked_for = 0.0
            try:
                response = await self._attempt(post_id, body)
            except CancelledError:
                raise
            except Exception as error:
                # Only its kind, because a message may quote the address.
                reasons = getattr(error, "reasons", None)
                cause = type(reasons[0].value if reasons else error).__name__
            else:
                if response.code // 100 == 2:
                    return
                cause, asked_for = f"it answered {response.code}", _retry_after(response)
                if response.code // 100 != 5 and response.code not in _WORTH_RETRYING:
                    break
            if pause is not None:
                await deferLater(self._reactor, max(pause, asked_for))
        self._complain(cause)

    async def _attempt(self, post_id: str, body: bytes) -> Any:
        now = int(self._wall_time())
        fields = {
            "Content-Type": "application/json",
            "User-Agent": f"linbound/{__version__}",
            "webhook-id": post_id,
            "webhook-timestamp": str(now),
        }
        if self._key:
            fields["webhook-signature"] = signature(self._key, post_id, now, body)
        headers = Headers({name: [value] for name, value in fields.items()})
        request = self._agent.request(b"POST", self._url, headers, FileBodyProducer(BytesIO(body)))
        # Cancelling a request raises one of several errors, depending on how far it has got.
        answered: Deferred[Any] = Deferred()
        request.chainDeferred(answered)
        try:
            response = await answered.addTimeout(TIMEOUT_SECONDS, self._reactor)
        finally:
            request.cancel()
        response.deliverBody(_Unread())
        return response

    def _complain(self, cause: str) -> None:
        if self._complaints.take(self._reactor.seconds()):
            self._log.warn("The webhook has dropped a post: {cause}", cause=cause)


def _retry_after(response: Any) -> float:
    with suppress(ValueError):
        seconds = float(response.headers.getRawHeaders("Retry-After", ["0"])[0])
        return min(seconds, _LONGEST_PAUSE_SECONDS) if seconds > 0 else 0
    return 0
