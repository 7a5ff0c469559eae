"""A web site's scheme, host and port."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from linbound.net.addresses import format_endpoint, is_numeric

_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_.-]{1,253}")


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

    def __str__(self) -> str:
        endpoint = format_endpoint(self.host, self.port)
        return f"{self.scheme}://{endpoint.removesuffix(f':{_DEFAULT_PORTS[self.scheme]}')}"
