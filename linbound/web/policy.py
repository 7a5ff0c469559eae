"""Who is asking, and what they may have. No I/O."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from linbound.config.web import WebSettings
from linbound.net.addresses import LAN, AddressSet, IPAddress, is_numeric, parse_address
from linbound.net.drops import DropReason
from linbound.net.gateways import PlaintextPeers
from linbound.net.origins import Origin

Header = Callable[[str], str | None]
"""Gives a request's header by name, with the values of repeated lines joined by commas."""

_SIGNS_OF_A_PROXY = ("X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP", "Forwarded", "Via")


class HTTPError(Exception):
    """A request gets an error, and a sentence that holds nothing of the request."""

    def __init__(self, status: HTTPStatus, sentence: str, drop: DropReason | None = None) -> None:
        super().__init__(sentence)
        self.status = status
        self.sentence = sentence
        self.drop = drop


@dataclass(frozen=True)
class Visitor:
    """The browser behind a request, and the site that it believes it is talking to."""

    address: IPAddress
    site: Origin
    proxied: bool

    @property
    def encrypted(self) -> bool:
        return self.site.scheme == "https"

    @property
    def is_on_this_machine(self) -> bool:
        """A tunnel ends on loopback too, but its visitors ask for the host at its far end."""
        return self.address.is_loopback and self.site.is_loopback and not self.proxied

    @property
    def secure(self) -> bool:
        """Whether a password from this visitor crosses no network in the clear."""
        return self.encrypted or self.is_on_this_machine


class Policy:
    """Applies the `[web]` settings."""

    def __init__(
        self,
        settings: WebSettings,
        daemon_plaintext_from: AddressSet,
        gateways: Container[IPAddress],
    ) -> None:
        self._settings = settings
        self._origins = set(filter(None, (settings.public_url, *settings.allowed_origins)))
        self._hosts = {origin.host for origin in self._origins}
        self._plain_hosts = {origin.host for origin in self._origins if origin.scheme == "http"}
        self.plaintext_from = PlaintextPeers(
            settings.plaintext_from or daemon_plaintext_from.without_anywhere(), gateways
        )

    def identify(self, address: IPAddress, encrypted: bool, header: Header) -> Visitor:
        """Work out who sent a request that came from `address`, or raise HTTPError."""
        proxied = address in self._settings.trusted_proxies
        if proxied:
            address, encrypted = self._behind_proxy(header)
        elif (address in LAN or address in self.plaintext_from) and any(
            map(header, _SIGNS_OF_A_PROXY)
        ):
            # Ignoring the headers would give all the proxy's visitors the rights of a neighbour.
            sentence = "This came through a proxy that `[web] trusted_proxies` does not list."
            raise HTTPError(HTTPStatus.FORBIDDEN, sentence, DropReason.UNTRUSTED_PROXY)
        try:
            site = Origin.parse(f"{'https' if encrypted else 'http'}://{header('Host') or ''}")
        except ValueError:
            sentence = "The Host header is missing or unreadable."
            raise HTTPError(HTTPStatus.BAD_REQUEST, sentence, DropReason.MALFORMED) from None
        return Visitor(address, site, proxied)

    def may_browse(self, visitor: Visitor) -> bool:
        """Whether pages are served. Over HTTPS any host will do, as the certificate proves it."""
        return visitor.encrypted or self.may_go_plain(visitor)

    def may_go_plain(self, visitor: Visitor) -> bool:
        """Whether plain HTTP is served to the visitor, under the name that they used."""
        return self.is_our_name(visitor.site) and self._admits(self.plaintext_from, visitor)

    def is_our_name(self, site: Origin) -> bool:
        """Whether a host is listed, numeric or local. Any other could be DNS rebinding."""
        return site.host in self._hosts or is_numeric(site.host) or site.is_local

    def check_socket(self, visitor: Visitor, origin: str | None, game_from: PlaintextPeers) -> None:
        """Raise HTTPError unless the visitor may open a WebSocket. Only browsers send an Origin."""
        if not self.may_browse(visitor) or not (
            visitor.encrypted or self._settings.plaintext_from or self._admits(game_from, visitor)
        ):
            sentence = "Connect over HTTPS: see `plaintext_from` and `[web] public_url`."
            raise HTTPError(HTTPStatus.FORBIDDEN, sentence, DropReason.PLAINTEXT_REFUSED)
        with suppress(ValueError):
            if origin is None or Origin.parse(origin) in {visitor.site, *self._origins}:
                return
        sentence = "That page's origin is not in `[web] allowed_origins`."
        raise HTTPError(HTTPStatus.FORBIDDEN, sentence, DropReason.FOREIGN_ORIGIN)

    def _admits(self, peers: PlaintextPeers, visitor: Visitor) -> bool:
        """Whether a visitor may use plaintext. Tunnels hide the source, so the host counts too."""
        address, site = visitor.address, visitor.site
        if address not in peers:
            return False
        if site.is_loopback or address in peers.setting.listed:
            return True
        return "lan" in peers.setting.terms and (site.is_local or site.host in self._plain_hosts)

    def _behind_proxy(self, header: Header) -> tuple[IPAddress, bool]:
        # Each proxy appends to what it was sent, so only the end of a list is to be believed.
        scheme = (header("X-Forwarded-Proto") or "").rpartition(",")[2].strip().lower()
        with suppress(ValueError):
            for hop in reversed((header("X-Forwarded-For") or "").split(",")):
                address = parse_address(hop.strip())
                if address not in self._settings.trusted_proxies:
                    break
            if scheme in ("http", "https", "ws", "wss"):
                return address, scheme in ("https", "wss")
        sentence = "A trusted proxy must send X-Forwarded-For and X-Forwarded-Proto."
        raise HTTPError(HTTPStatus.BAD_REQUEST, sentence, DropReason.MALFORMED)
