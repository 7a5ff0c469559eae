"""Requests to a homeserver's client-server API."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import treq
from pydantic import BaseModel, ValidationError
from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.python.failure import Failure
from twisted.web.client import Agent, HTTPConnectionPool
from twisted.web.http_headers import Headers
from twisted.web.iweb import IBodyProducer
from zope.interface import implementer

from linbound import __version__
from linbound.config.errors import printable
from linbound.game import State
from linbound.matrix.events import EventPage, RoomEvent, SyncResponse

M = TypeVar("M", bound=BaseModel)

POLL_SECONDS = 30
_TIMEOUT_SECONDS = 60
_MAX_RETRY_SECONDS = 60
_MAX_QUOTED = 200
_IDLE_CONNECTIONS = 8
_USER_AGENT = f"linbound/{__version__}"
_NOTHING = {"not_types": ["*"]}


class MatrixError(Exception):
    """A request failed. The message is one printable line and holds no secret."""


class Unavailable(MatrixError):
    """The homeserver is down, unwell, or not a homeserver."""


class Unauthorized(MatrixError):
    """The access token is no good."""


class RateLimited(MatrixError):
    """The homeserver wants a pause."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Rejected(MatrixError):
    """The homeserver will not do this, now or later."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.forbidden = status == 403


class Identity(BaseModel):
    user_id: str


class LoginResponse(Identity):
    access_token: str


class _Entered(BaseModel):
    room_id: str


def retry_delays() -> Iterator[float]:
    """A second, then doubling up to a minute."""
    delay = 1
    while True:
        yield delay
        delay = min(2 * delay, _MAX_RETRY_SECONDS)


@implementer(IBodyProducer)
class _Body:
    """A body that is sent with the headers. A FileBodyProducer takes more turns of the reactor."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.length = len(data)

    def startProducing(self, consumer: Any) -> Deferred[None]:
        consumer.write(self._data)
        return succeed(None)

    def pauseProducing(self) -> None:
        """All has been written by the time this can be called."""

    resumeProducing = stopProducing = pauseProducing


@implementer(IStreamClientEndpoint)
class _QuietEndpoint:
    def __init__(self, endpoint: IStreamClientEndpoint) -> None:
        self._endpoint = endpoint

    def connect(self, protocolFactory: Any) -> Any:
        protocolFactory.noisy = False
        return self._endpoint.connect(protocolFactory)


class _QuietPool(HTTPConnectionPool):
    """A pool that does not log two lines for each connection, as Twisted's does."""

    def getConnection(self, key: Any, endpoint: IStreamClientEndpoint) -> Any:
        return super().getConnection(key, _QuietEndpoint(endpoint))


class Homeserver:
    """One account's connections. Every request may raise MatrixError, and can be cancelled."""

    def __init__(self, reactor: Any, url: str, token: str = "") -> None:
        self._reactor = reactor
        self._url = url
        self._token = token
        self._pool: HTTPConnectionPool = _QuietPool(reactor)  # type: ignore[no-untyped-call]
        self._pool.maxPersistentPerHost = _IDLE_CONNECTIONS
        # Not treq's client, whose cookies and URL parsing would be a fifth of an action's cost.
        # A bare agent also follows no redirect, so secrets go only where they were meant to.
        self._agent = Agent(reactor, pool=self._pool)

    async def close(self) -> None:
        """Close the idle connections."""
        closed: Deferred[None] = Deferred()  # Cancelling the pool's own would log an error.
        self._pool.closeCachedConnections().chainDeferred(closed)
        await closed

    async def log_in(self, user: str, password: str, device: str) -> LoginResponse:
        """Get a token, and use it from now on."""
        body = {
            "type": "m.login.password",
            "identifier": {"type": "m.id.user", "user": user},
            "password": password,
            "initial_device_display_name": device,
        }
        login = self._read(LoginResponse, await self.request("POST", "login", body=body))
        self._token = login.access_token
        return login

    async def whoami(self) -> str:
        """Return the account's user ID."""
        return self._read(Identity, await self.request("GET", "account", "whoami")).user_id

    async def join(self, room: str, via: str = "") -> str:
        """Join a room by its ID or an alias, perhaps through another server, and return its ID."""
        # Before version 1.12 of the specification, `via` was called `server_name`.
        query = dict.fromkeys(["via", "server_name"], via or None)
        answer = await self.request("POST", "join", room, query=query, body={})
        return self._read(_Entered, answer).room_id

    async def create_room(self, options: State) -> str:
        """Make a room, and return its ID."""
        return self._read(_Entered, await self.request("POST", "createRoom", body=options)).room_id

    async def send(self, room_id: str, kind: str, content: State, transaction: str) -> None:
        """Send a timeline event. Repeating a transaction ID sends nothing new."""
        await self.request("PUT", "rooms", room_id, "send", kind, transaction, body=content)

    async def sync(self, since: str | None, rooms: State, seconds: float) -> SyncResponse:
        """Wait so long for news that passes a room filter."""
        wanted = {
            "room": {"ephemeral": _NOTHING, "account_data": _NOTHING, **rooms},
            "presence": _NOTHING,
            "account_data": _NOTHING,
        }
        query = {"since": since, "timeout": round(seconds * 1000), "filter": _compact(wanted)}
        return self._read(SyncResponse, await self.request("GET", "sync", query=query))

    async def state(self, room_id: str) -> list[RoomEvent]:
        """Return a room's current state."""
        answer = await self.request("GET", "rooms", room_id, "state")
        return self._read(EventPage, {"chunk": answer}).chunk

    async def page(self, room_id: str, query: Mapping[str, object]) -> EventPage:
        """Return some of a room's history."""
        answer = await self.request("GET", "rooms", room_id, "messages", query=query)
        return self._read(EventPage, answer)

    async def request(
        self, method: str, *path: str, query: Mapping[str, object] = {}, body: State | None = None
    ) -> Any:
        """Return the JSON of a successful answer."""
        url = "/".join([self._url, "_matrix/client/v3", *(quote(part, safe="") for part in path)])
        if given := {name: value for name, value in query.items() if value is not None}:
            url += f"?{urlencode(given, quote_via=quote)}"
        exchange = Deferred.fromCoroutine(self._exchange(method, url, body))
        # Cancelling a request raises one of several errors, depending on how far it has got.
        answered: Deferred[tuple[Any, bytes]] = Deferred()
        exchange.chainDeferred(answered)
        answered.addTimeout(_TIMEOUT_SECONDS, self._reactor)
        try:
            response, data = await answered
        except CancelledError:
            raise
        except Exception as error:
            raise Unavailable(f"{self._url} cannot be reached: {_cause(error)}") from None
        finally:
            exchange.cancel()
        answer = None
        with suppress(ValueError):
            answer = json.loads(data)
        if response.code == 200 and answer is not None:
            return answer
        raise self._complaint(response, answer if isinstance(answer, dict) else {})

    async def _exchange(self, method: str, url: str, body: State | None) -> tuple[Any, bytes]:
        headers = Headers({"User-Agent": [_USER_AGENT], "Content-Type": ["application/json"]})
        if self._token:
            headers.addRawHeader("Authorization", f"Bearer {self._token}")
        producer = None if body is None else _Body(_compact(body).encode())
        response = await self._agent.request(method.encode(), url.encode(), headers, producer)
        return response, await treq.content(response)

    def _complaint(self, response: Any, answer: State) -> MatrixError:
        status, words = response.code, str(answer.get("error", "not a Matrix answer"))
        if self._token:
            words = words.replace(self._token, "***")
        message = f"{self._url} answered {status}: {printable(words[:_MAX_QUOTED])}"
        if status == 429:
            header = response.headers.getRawHeaders("Retry-After")
            field = answer.get("retry_after_ms")
            seconds = int(header[0]) if header and header[0].isdecimal() else 1
            return RateLimited(message, max(field / 1000, 0.01) if type(field) is int else seconds)
        if status == 401:
            return Unauthorized(message)
        # A 4xx without an error code comes from a proxy, and says nothing about the request.
        if 400 <= status < 500 and "errcode" in answer:
            return Rejected(message, status)
        return Unavailable(message)

    def _read(self, model: type[M], answer: object) -> M:
        try:
            return model.model_validate(answer)
        except ValidationError:
            raise Unavailable(f"{self._url} does not answer as a homeserver does") from None


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _cause(error: BaseException) -> str:
    reasons: list[Failure] = getattr(error, "reasons", [])
    cause = reasons[0].value if reasons else error
    return printable(str(cause).rstrip(".") or type(cause).__name__)
