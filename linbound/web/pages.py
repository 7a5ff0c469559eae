"""What is at each address."""

import json
import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from linbound.net.addresses import origin_of
from linbound.net.drops import DropReason
from linbound.net.limits import TokenBuckets
from linbound.runtime.listeners import Carriers
from linbound.runtime.workers import Overloaded, Runner
from linbound.web.documents import Document, GameFiles, read_client
from linbound.web.links import Links, qr_code
from linbound.web.policy import HTTPError, Policy, Visitor
from linbound.web.request import WebRequest
from linbound.web.websocket import WebSocketServer

_ACME_TOKEN = re.compile(r"[\w-]{1,128}", re.ASCII)
_MAX_CHALLENGE_BYTES = 1024
_ENTRY_FILES = ("game.js", "cover.js", "view.js", "view.css")
"""The files of a game's page that the app itself asks for."""


class Pages(Resource):
    """The whole site. No part of a URL is ever used as a path, but for an ACME token."""

    isLeaf = True

    def __init__(
        self,
        carriers: Carriers,
        policy: Policy,
        links: Links,
        sockets: WebSocketServer,
        worker: Runner,
        room_games: Sequence[GameFiles],
        service_pages: Mapping[str, Path],
    ) -> None:
        super().__init__()
        self._carriers = carriers
        self._settings = carriers.configuration.settings
        self._policy = policy
        self._links = links
        self._sockets = sockets
        self._worker = worker
        self._client: dict[str, Document] = {}
        self.add(read_client(service_pages, room_games))
        self.serve_games(room_games)
        self._qr_codes = TokenBuckets(rate=2, burst=60)

    def serve_games(self, room_games: Sequence[GameFiles]) -> None:
        """Serve the games' further files as they are now."""
        self._room_games = room_games
        self._game_files = {
            address.removeprefix("/"): path
            for game in room_games
            for address, path in game.files.items()
        }
        self._read_files: dict[Path, Document] = {}

    def add(self, documents: Mapping[str, Document]) -> None:
        """Serve these at their paths from now on. An index.html also answers for its folder."""
        self._client |= {name.removesuffix("index.html"): each for name, each in documents.items()}
        self._client |= documents

    def render(self, request: WebRequest) -> int:
        Deferred.fromCoroutine(self._answer(request))
        return NOT_DONE_YET

    async def _answer(self, request: WebRequest) -> None:
        try:
            if document := await self._route(request):
                request.send(document)
        except HTTPError as refusal:
            if refusal.drop is not None:
                self._carriers.drops.count(refusal.drop, request.connection, refusal.sentence)
            request.refuse(refusal)
        except Overloaded:
            request.refuse(HTTPError(HTTPStatus.SERVICE_UNAVAILABLE, "The server is busy."))
        except Exception:
            self._carriers.drops.count_failure(request.connection)
            request.connection.close()

    async def _route(self, request: WebRequest) -> Document | None:
        if request.method not in (b"GET", b"HEAD"):
            request.setHeader("Allow", "GET, HEAD")
            raise HTTPError(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
        path = [part.decode(errors="replace") for part in request.postpath or ()]
        if path[:-1] == [".well-known", "acme-challenge"]:
            return await self._challenge(path[-1])
        connection = request.connection
        visitor = self._policy.identify(connection.address, connection.encrypted, request.header)
        request.visitor = visitor
        match path:
            case ["ws", name] if name in self._carriers.services:
                game = self._carriers.services[name]
                self._policy.check_socket(visitor, request.header("Origin"), game.plaintext_from)
                self._sockets.upgrade(request, game)
                return None
            case _ if not self._policy.may_browse(visitor):
                raise self._send_to_https(request)
            case ["site.json"]:
                return self._describe(visitor)
            case ["qr.svg"]:
                return await self._qr_code(request)
        address = "/".join(path)
        return self._client.get(address) or await self._game_file(address)

    def _games(self) -> list[str]:
        """The lobby, and the running services that have a page to link to."""
        return sorted(
            name
            for name in self._carriers.services
            if name == "linbound" or f"{name}.html" in self._client
        )

    def _send_to_https(self, request: WebRequest) -> HTTPError:
        site = self._links.encrypted(request.visitor)
        if site is None or not request.uri.startswith(b"/"):
            sentence = (
                "Plain HTTP is not served to you under this name. Open the server's https:// "
                "address, or ask its host to set `[web] public_url`."
            )
            return HTTPError(HTTPStatus.FORBIDDEN, sentence, DropReason.PLAINTEXT_REFUSED)
        request.setHeader("Location", str(site).encode() + request.uri)
        return HTTPError(HTTPStatus.TEMPORARY_REDIRECT, "This server is reached over HTTPS.")

    def _describe(self, visitor: Visitor) -> Document:
        encrypted = self._links.encrypted(visitor)
        description = {
            "name": self._settings.daemon.name,
            "share_url": f"{self._links.to_share(visitor)}/",
            "account_url": f"{self._links.secure_to_share(visitor)}/",
            "https_url": encrypted and f"{encrypted}/",
            "secure": visitor.secure,
            "games": self._games(),
            "room_games": [
                {"id": game.id, "title": game.title, "files": self._entry_files(game)}
                for game in self._room_games
            ],
        }
        return Document.of(".json", json.dumps(description).encode())

    def _entry_files(self, game: GameFiles) -> list[str]:
        return [name for name in _ENTRY_FILES if f"games/{game.id}/{name}" in self._client]

    async def _qr_code(self, request: WebRequest) -> Document:
        url = f"{self._links.to_share(request.visitor)}/"
        name = "tournaments" if b"tournaments" in (request.args or {}) else "room"
        if numbers := (request.args or {}).get(name.encode()):
            if not re.fullmatch(rb"\d{1,10}", numbers[0]):
                raise HTTPError(HTTPStatus.BAD_REQUEST, f"`{name}` must be a number.")
            url += f"#{name}={int(numbers[0])}"
        elif fragment := request.header("Link-Fragment"):  # A proxy would log a secret in the URL.
            if not re.fullmatch(r"#(invitation|password)=[\w-]{1,64}", fragment, re.ASCII):
                raise HTTPError(HTTPStatus.BAD_REQUEST, "That is no invitation or password link.")
            url = f"{self._links.secure_to_share(request.visitor)}/{fragment}"
        asker = origin_of(request.visitor.address)
        if not self._qr_codes[asker].take(self._carriers.reactor.seconds()):
            raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS, "Too many QR codes.", DropReason.TOO_FAST)
        return await self._worker.run(lambda: Document.of(".svg", qr_code(url)))

    async def _game_file(self, address: str) -> Document:
        read = self._read_files  # A reload may replace it meanwhile.
        try:
            path = self._game_files[address]
            if path not in read:
                read[path] = await self._worker.run(Document.read, path)
        except (KeyError, OSError):
            raise _not_found() from None
        return read[path]

    async def _challenge(self, token: str) -> Document:
        webroot = self._settings.web.acme_webroot
        if webroot is None or not _ACME_TOKEN.fullmatch(token):
            raise _not_found()
        path = webroot / ".well-known" / "acme-challenge" / token
        return await self._worker.run(_read_challenge, path)


def _read_challenge(path: Path) -> Document:
    try:
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= _MAX_CHALLENGE_BYTES:
            return Document.of(".txt", path.read_bytes())
    except OSError:
        pass
    raise _not_found()


def _not_found() -> HTTPError:
    return HTTPError(HTTPStatus.NOT_FOUND, "There is nothing at this address.")
