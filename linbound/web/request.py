"""One HTTP request, and the ways to answer it."""

import re
from http import HTTPStatus
from io import BytesIO
from typing import Any

from twisted.web.server import Request

from linbound.web.documents import TEXT, Document
from linbound.web.policy import Refused, Visitor
from linbound.web.visits import Visit

_PIECE_BYTES = 64 << 10
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?!\.\d*[1-9]))", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    # A browser keeps its copy but asks whether it is current, so an upgrade shows at once.
    "Cache-Control": "no-cache",
}


class WebRequest(Request):
    """Every answer bears the security headers and names no software."""

    visitor: Visitor

    def __init__(self, channel: Any, *args: Any) -> None:
        super().__init__(channel, *args, parsePOSTFormSubmission=False)
        self.visit: Visit = channel.visit

    def header(self, name: str) -> str | None:
        lines = self.requestHeaders.getRawHeaders(name.encode())
        return None if lines is None else b",".join(lines).decode("latin-1")

    def gotLength(self, length: int | None) -> None:
        """Never a file: the visit is cut off long before a body is large."""
        self.content = BytesIO()

    def process(self) -> None:
        self.visit.made_progress()
        for name, value in _HEADERS.items():
            self.setHeader(name, value)
        super().process()

    def write(self, data: bytes) -> None:
        self.responseHeaders.removeHeader("Server")
        super().write(data)

    async def send(self, document: Document) -> None:
        """Answer with a document, or say that the browser's copy will do."""
        body = document.body
        self.setHeader("ETag", f"W/{document.tag}")
        self.setHeader("Vary", "Accept-Encoding")
        if document.tag in (self.header("If-None-Match") or ""):
            self.setResponseCode(HTTPStatus.NOT_MODIFIED)
        elif document.gzipped and _ACCEPTS_GZIP.search(self.header("Accept-Encoding") or ""):
            self.setHeader("Content-Encoding", "gzip")
            body = document.gzipped
        await self._send(document.content_type, body)

    async def refuse(self, refusal: Refused) -> None:
        self.setResponseCode(refusal.status)
        await self._send(TEXT, f"{refusal.sentence}\n".encode())

    async def _send(self, content_type: str, body: bytes) -> None:
        visit = self.visit
        if self.code == HTTPStatus.NOT_MODIFIED:
            body = b""
        else:
            self.setHeader("Content-Type", content_type)
            self.setHeader("Content-Length", str(len(body)))
        for start in range(0, len(body) or 1, _PIECE_BYTES):
            if visit.closed:
                return
            self.write(body[start : start + _PIECE_BYTES])
            await visit.drained()
            visit.made_progress()
        if not visit.closed:
            self.finish()
