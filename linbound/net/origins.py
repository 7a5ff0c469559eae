"""A web site's scheme, host and port."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from linbound.net.addresses import LAN, format_endpoint, is_numeric, parse_address

_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_.-]{1,253}")
# No stranger can register a name in these, and so none can point one at this machine.
_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".home.arpa", ".internal")


@dataclass(frozen=True)
class Origin:
    """Two spellings of one origin are equal."""

    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Origin":
        """Read a URL that has no path, or raise ValueError."""
        advice = "must be like https://play.example.org or http://192.168.1.5:6580, with no path"
        try:
            url = urlsplit(text)
            host = (url.hostname or "").encode("idna").decode()
            origin = cls(url.scheme, host, url.port or _DEFAULT_PORTS[url.scheme])
        except (ValueError, KeyError):
            raise ValueError(advice) from None
        extras = url.path.removeprefix("/") or url.query or url.fragment or "@" in url.netloc
        if extras or "%" in host or not (_NAME.fullmatch(host) or is_numeric(host)):
            raise ValueError(advice)
        return origin

    @property
    def is_loopback(self) -> bool:
        """Whether the host means the machine of whoever uses it."""
        if is_numeric(self.host):
            address = parse_address(self.host)
            return address.is_loopback or address.is_unspecified
        return self.host == "localhost" or self.host.endswith(".localhost")

    @property
    def is_local(self) -> bool:
        """Whether the host is one that cannot be reached from the internet."""
        if is_numeric(self.host):
            return self.is_loopback or parse_address(self.host) in LAN
        return "." not in self.host or self.host.endswith(_LOCAL_DOMAINS)

    def __str__(self) -> str:
        endpoint = format_endpoint(self.host, self.port)
        return f"{self.scheme}://{endpoint.removesuffix(f':{_DEFAULT_PORTS[self.scheme]}')}"
