"""The addresses at which people can reach the web server."""

from collections.abc import Iterator
from io import BytesIO

import ifaddr
import segno

from linbound.net.addresses import LAN, IPAddress, is_numeric, parse_address
from linbound.net.origins import Origin
from linbound.runtime.binding import Binding
from linbound.web.policy import Policy, Visitor

_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "wg")


class Links:
    """Makes links for the log, for invitations and for redirects.

    Without guests, others are always sent to HTTPS: a browser keeps a login for one origin only.
    """

    def __init__(
        self,
        public_url: Origin | None,
        policy: Policy,
        http: Binding,
        https: Binding,
        admits_guests: bool,
    ) -> None:
        self._admits_guests = admits_guests
        self._public_url = public_url
        self._policy = policy
        self._http = http
        self._https = https

    def for_host(self) -> Origin | None:
        """What to open on this machine, if it is served on loopback."""
        return self._at(next((each for each in self._addresses() if each.is_loopback), None))

    def for_others(self) -> Origin | None:
        """What to open elsewhere, if the server can be reached from there."""
        outward = (each for each in self._addresses() if not each.is_loopback)
        return self._public_url or self._at(next(outward, None))

    def for_passwords(self) -> Origin | None:
        """Where to send someone who must type a password: HTTPS, or else this machine."""
        others = self.for_others()
        if others is not None and others.scheme == "https":
            return others
        if others is not None and self._https.port:
            return Origin("https", others.host, self._https.port)
        return self.for_host()

    def to_share(self, visitor: Visitor) -> Origin:
        """What a visitor should give a friend. Only this machine is told of other addresses."""
        if self._public_url is not None:
            return self._public_url
        if not self._admits_guests:
            return self.secure_to_share(visitor)
        if visitor.is_on_this_machine:
            return self.for_others() or visitor.site
        if self._came_straight_to_https(visitor) and self._policy.may_go_plain(visitor):
            # This spares the friend a warning about the certificate.
            return self._at(parse_address(visitor.site.host)) or visitor.site
        return visitor.site

    def secure_to_share(self, visitor: Visitor) -> Origin:
        """Like `to_share`, for a friend who must type a password."""
        if self._public_url is not None or visitor.is_on_this_machine:
            return self.for_passwords() or visitor.site
        return self.encrypted(visitor) or visitor.site

    def encrypted(self, visitor: Visitor) -> Origin | None:
        """Where a visitor finds HTTPS. It is never at a name that a stranger chose."""
        if visitor.encrypted:
            return visitor.site
        if self._public_url is not None and self._public_url.scheme == "https":
            return self._public_url
        if visitor.proxied or not self._https.port or not self._policy.is_our_name(visitor.site):
            return None
        return Origin("https", visitor.site.host, self._https.port)

    def _came_straight_to_https(self, visitor: Visitor) -> bool:
        """Whether no proxy or NAT lies between, which might not pass on the HTTP port."""
        site = visitor.site
        return (
            visitor.encrypted
            and not visitor.proxied
            and site.port == self._https.port
            and is_numeric(site.host)
            and parse_address(site.host) in self._addresses()
        )

    def _at(self, address: IPAddress | None) -> Origin | None:
        if address is None:
            return None
        plain_will_do = self._admits_guests or address.is_loopback or not self._https.port
        if self._http.port and plain_will_do and address in self._policy.plaintext_from:
            return Origin("http", str(address), self._http.port)
        return Origin("https", str(address), self._https.port) if self._https.port else None

    def _addresses(self) -> Iterator[IPAddress]:
        for tcp in self._http.sockets or self._https.sockets:
            bound = parse_address(tcp.getsockname()[0])
            if bound.is_unspecified:
                yield from (each for each in own_addresses() if each.version == bound.version)
            else:
                yield bound


def own_addresses() -> list[IPAddress]:
    """This machine's addresses, with those first that a neighbour is likeliest to reach."""
    found = [
        (adapter.name.startswith(_VIRTUAL_ADAPTERS), address not in LAN, address)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        for address in [parse_address(each.ip if isinstance(each.ip, str) else each.ip[0])]
        if not address.is_link_local
    ]
    return [address for *_, address in sorted(found, key=lambda entry: entry[:2])]


def qr_code(url: str) -> bytes:
    """An SVG picture that scales to any size."""
    picture = BytesIO()
    segno.make_qr(url).save(picture, kind="svg", light="white", omitsize=True)
    return picture.getvalue()
