"""Just enough of a WebSocket client to keep a server busy from one core."""

import select
import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator
from os import urandom
from time import monotonic
from typing import Generic, Self, TypeVar

from benchmarks.crowd import PATIENCE, ROOM_SIZE

# First bytes of unfragmented frames.
TEXT, _BINARY, _PING, _PONG = 0x81, 0x82, 0x89, 0x8A
_MASKED = 0x80
_TWO_BYTE_LENGTH = 126
# Leaves the payload as it is, which spares both ends a pass over it.
_ZERO_MASK = bytes(4)
CURVE = "prime256v1"
"""Handshakes are not measured, and a system that prefers P-384 makes them three times as slow."""


class WebSocket:
    """Sends and receives messages of under 64 KiB."""

    def __init__(
        self, port: int, path: str, trust: ssl.SSLContext | None, source: str = ""
    ) -> None:
        stream = socket.create_connection(
            ("127.0.0.1", port), PATIENCE, (source, 0) if source else None
        )
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.stream = trust.wrap_socket(stream, server_hostname="127.0.0.1") if trust else stream
        self._unsent = b""
        self._unread = self._upgrade(port, path)

    def _upgrade(self, port: int, path: str) -> bytes:
        self.stream.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {b64encode(urandom(16)).decode()}\r\n\r\n".encode()
        )
        answer = b""
        while b"\r\n\r\n" not in answer:
            answer += self._receive()
        head, _, frames = answer.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"the server refused: {head!r}")
        return frames

    def queue(self, payload: bytes, kind: int = _BINARY) -> None:
        if (size := len(payload)) < _TWO_BYTE_LENGTH:
            head = bytes((kind, _MASKED | size))
        else:
            head = bytes((kind, _MASKED | _TWO_BYTE_LENGTH)) + size.to_bytes(2)
        self._unsent += head + _ZERO_MASK + payload

    def flush(self) -> None:
        """Send all that is queued in one write."""
        if self._unsent:
            self.stream.sendall(self._unsent)
            self._unsent = b""

    def read(self) -> list[bytes]:
        """The messages that one read completes. Pongs are queued for the next flush."""
        try:
            self._unread += self._receive()
        except ssl.SSLWantReadError:
            return []
        return self.buffered()

    def wait(self) -> list[bytes]:
        """At least one message. The stream must be blocking."""
        messages = self.buffered()
        while not messages:
            messages = self.read()
        return messages

    def buffered(self) -> list[bytes]:
        """The whole messages that have already been read."""
        data, at, messages = self._unread, 0, []
        while at + 2 <= len(data):
            kind, length, start = data[at], data[at + 1], at + 2
            if length == _TWO_BYTE_LENGTH:
                length, start = int.from_bytes(data[start : start + 2]), start + 2
            if start + length > len(data):
                break
            at = start + length
            if kind in (_BINARY, TEXT):
                messages.append(data[start:at])
            elif kind == _PING:
                self.queue(data[start:at], _PONG)
            else:
                raise ConnectionError(f"unexpected frame {kind:#x}: {data[start:at]!r}")
        self._unread = data[at:]
        return messages

    def _receive(self) -> bytes:
        # Larger than any TLS record, so nothing stays in OpenSSL where epoll cannot see it.
        if data := self.stream.recv(65536):
            return data
        raise ConnectionError("the server hung up")


SocketT = TypeVar("SocketT", bound=WebSocket)


class WebSocketCrowd(Generic[SocketT]):
    """The part of a `Crowd` on WebSockets that is the same for every server."""

    audience = ROOM_SIZE

    def __init__(self) -> None:
        self.bots: list[SocketT] = []
        self._poller = select.epoll()
        self._by_descriptor: dict[int, SocketT] = {}
        self._waiting: dict[SocketT, None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._poller.close()
        for bot in self.bots:
            bot.stream.close()

    def _add(self, bot: SocketT) -> None:
        bot.stream.setblocking(False)
        self.bots.append(bot)
        self._by_descriptor[bot.stream.fileno()] = bot
        self._poller.register(bot.stream, select.EPOLLIN)

    def _exchange(self, wait: float) -> Iterator[tuple[SocketT, list[bytes], float]]:
        for bot in self._waiting:
            bot.flush()
        self._waiting.clear()
        ready = self._poller.poll(wait, len(self.bots))
        now = monotonic()
        for descriptor, _ in ready:
            bot = self._by_descriptor[descriptor]
            self._waiting[bot] = None
            yield bot, bot.read(), now
