"""The settings of the web server."""

from typing import Annotated

from pydantic import AfterValidator, Field

from linbound.config import values
from linbound.config.section import Section
from linbound.net.addresses import AddressSet
from linbound.net.origins import Origin


def _not_everyone(addresses: AddressSet) -> AddressSet:
    if any(network.prefixlen == 0 for network in addresses.networks):
        raise ValueError("would let anyone claim any address; list your proxies")
    return addresses


_Origin = Annotated[Origin, values.from_text(Origin.parse)]
_PublicURL = Annotated[_Origin | None, values.none_if("", "none"), values.none_as("none")]
_Origins = Annotated[tuple[Origin, ...], values.listed(Origin.parse, "none"), values.joined("none")]


class WebSettings(Section):
    """The browser client, and WebSocket for every game."""

    enabled: bool = Field(default=True, description="Whether to serve browsers.")
    port: values.Port = Field(default=6580, description="The TCP port for HTTP, or `off`.")
    tls_port: values.Port = Field(default=6581, description="The TCP port for HTTPS, or `off`.")
    public_url: _PublicURL = Field(
        default=None,
        description="The address that players open, such as `https://play.example.org`. Links, "
        "QR codes and redirects use it. With `none` they use this machine's own address.",
    )
    plaintext_from: values.InheritedAddresses = Field(
        default=None,
        description="Who may browse and play over plain HTTP; others are sent to HTTPS. Empty "
        "means the same as in `[daemon]` and each game's section, but the LAN at most for "
        "`anywhere`.",
    )
    allowed_origins: _Origins = Field(
        default=(),
        description="Other sites whose pages may open a WebSocket here, such as "
        "`https://example.org`.",
    )
    trusted_proxies: Annotated[values.Addresses, AfterValidator(_not_everyone)] = Field(
        default=AddressSet.parse("none"),
        description="Addresses and CIDR blocks of reverse proxies whose X-Forwarded-For and "
        "X-Forwarded-Proto are believed.",
    )
    acme_webroot: values.OptionalFolder = Field(
        default=None,
        description="The folder given to `certbot --webroot`. Its challenges are served to anyone "
        "over plain HTTP.",
    )
