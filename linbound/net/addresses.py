"""Who a peer is for the purposes of limits, and who may go unencrypted."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

IPAddress = IPv4Address | IPv6Address
IPNetwork = IPv4Network | IPv6Network

_LOOPBACK = ("127.0.0.0/8", "::1/128")
# Spelt out because `is_private` also covers documentation ranges, 6to4 and Teredo.
_PRIVATE = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
_LINK_LOCAL = ("169.254.0.0/16", "fe80::/10")
_NAMED_BLOCKS = {
    "none": (),
    "loopback": _LOOPBACK,
    "lan": _LOOPBACK + _PRIVATE + _LINK_LOCAL,
    "anywhere": ("0.0.0.0/0", "::/0"),
}


@lru_cache(maxsize=4096)
def parse_address(host: str) -> IPAddress:
    """Read a numeric host. An IPv4 peer is the same peer on a dual-stack socket."""
    address = ip_address(host.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address


def is_numeric(host: str) -> bool:
    """Whether a host is an address rather than a name."""
    try:
        parse_address(host)
    except ValueError:
        return False
    return True


def origin_of(address: IPAddress) -> bytes:
    """The key under which limits count an address: all of IPv4, the /64 of IPv6."""
    return address.packed[:8]


def format_endpoint(host: object, port: int) -> str:
    """Write a host and port as in a URL."""
    return f"[{host}]:{port}" if ":" in str(host) else f"{host}:{port}"


@dataclass(frozen=True)
class AddressSet:
    """Addresses, written as CIDR blocks and the words none, loopback, lan and anywhere."""

    terms: tuple[str, ...]
    networks: tuple[IPNetwork, ...]

    @classmethod
    def parse(cls, text: str) -> "AddressSet":
        """Read a list separated by commas, or raise ValueError."""
        terms = tuple(term.strip().lower() for term in text.split(",") if term.strip())
        networks = []
        for term in terms:
            try:
                networks += [_parse_block(block) for block in _NAMED_BLOCKS.get(term, (term,))]
            except ValueError:
                raise ValueError(
                    f"{term!r} is not an address, a CIDR block or one of {', '.join(_NAMED_BLOCKS)}"
                ) from None
        return cls(terms, tuple(networks))

    def without_anywhere(self) -> "AddressSet":
        """The set for a protocol that cannot prove addresses, where `anywhere` means `lan`."""
        return self.parse(",".join("lan" if term == "anywhere" else term for term in self.terms))

    @cached_property
    def listed(self) -> "AddressSet":
        """The part that is in the set however near it is: all but `lan` and `loopback`."""
        return self.parse(",".join(term for term in self.terms if term not in ("lan", "loopback")))

    def __contains__(self, address: object) -> bool:
        return any(address in network for network in self.networks)

    def __str__(self) -> str:
        return ", ".join(self.terms) or "none"


def _parse_block(block: str) -> IPNetwork:
    network = ip_network(block, strict=False)
    if isinstance(network, IPv6Network) and (mapped := network.network_address.ipv4_mapped):
        return IPv4Network((mapped, network.prefixlen - 96))
    return network


LAN = AddressSet.parse("lan")
