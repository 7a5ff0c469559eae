"""The error that the codecs of services share."""


class Malformed(ValueError):
    """Bytes that a protocol gives no meaning. The text holds nothing that the peer sent."""
