"""One HTTP request, and the ways to answer it."""

import re
from http import HTTPStatus

from twisted.internet.interfaces import IPushProducer
from zope.interface import implementer

from linbound.net.http import HTTPRequest
from linbound.web.documents import TEXT, Document
from linbound.web.policy import HTTPError, Visitor

_PIECE_BYTES = 64 << 10
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?!\.\d*[1-9]))", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; frame-src 'self'; manifest-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    # A browser keeps its copy but asks whether it is current, so an upgrade shows at once.
    "Cache-Control": "no-cache",
}


@implementer(IPushProducer)
class WebRequest(HTTPRequest):
    """Every answer bears the security headers, and is written only as fast as it is read."""

    visitor: Visitor
    _unsent: memoryview

    def process(self) -> None:
        self.connection.made_progress()
        for name, value in _HEADERS.items():
            self.setHeader(name, value)
        super().process()

    def send(self, document: Document) -> None:
        """Answer with a document, or say that the browser's copy will do."""
        body = document.body
        self.setHeader("ETag", f"W/{document.tag}")
        self.setHeader("Vary", "Accept-Encoding")
        if document.tag in (self.header("If-None-Match") or ""):
            self.setResponseCode(HTTPStatus.NOT_MODIFIED)
        elif document.gzipped and _ACCEPTS_GZIP.search(self.header("Accept-Encoding") or ""):
            self.setHeader("Content-Encoding", "gzip")
            body = document.gzipped
        self._send(document.content_type, body)

    def refuse(self, refusal: HTTPError) -> None:
        self.setResponseCode(refusal.status)
        self._send(TEXT, f"{refusal.sentence}\n".encode())

    def resumeProducing(self) -> None:
        self.connection.made_progress()
        while self._unsent and not self.connection.congested:
            piece, self._unsent = self._unsent[:_PIECE_BYTES], self._unsent[_PIECE_BYTES:]
            self.write(bytes(piece))
        if not self.connection.congested:
            self.unregisterProducer()
            self.finish()

    def pauseProducing(self) -> None:
        """`resumeProducing` stops by itself when the connection is congested."""

    stopProducing = pauseProducing

    def _send(self, content_type: str, body: bytes) -> None:
        if self.connection.closed:
            return
        if self.code == HTTPStatus.NOT_MODIFIED:
            body = b""
        else:
            self.setHeader("Content-Type", content_type)
            self.setHeader("Content-Length", str(len(body)))
        self._unsent = memoryview(body)
        self.registerProducer(self, True)
        self.resumeProducing()
