"""What both ends of a TLS connection do."""

from linbound.net.drops import DropReason
from linbound.net.stream import Secure, Stream

MAX_FRAME = 4096


class FramedStream(Stream):
    """Datagrams on a TLS stream. For a slow reader they are lost, not queued, as on any network."""

    is_stream = True

    def __init__(self, secure: Secure) -> None:
        super().__init__(secure)
        self._partial_frame = b""

    def frame_received(self, datagram: bytes) -> None:
        """Handle one datagram."""

    def frame_dropped(self, reason: DropReason) -> None:
        """A datagram was lost to congestion, or a bad length is about to end the connection."""

    def send(self, datagram: bytes) -> None:
        """Send one datagram, unless it fits no frame."""
        if 0 < len(datagram) <= MAX_FRAME:
            self.send_all([datagram])

    def send_all(self, datagrams: list[bytes]) -> bool:
        """Send datagrams in one write, unless the peer is too far behind."""
        if self.congested and not self.disconnecting:
            for _ in datagrams:
                self.frame_dropped(DropReason.SLOW_READER)
            return False
        if self.established:
            self.write(b"".join([len(each).to_bytes(2) + each for each in datagrams]))
        return True

    def dataReceived(self, data: bytes) -> None:
        data, start = self._partial_frame + data, 0
        while not self.disconnecting and start + 2 <= len(data):
            size = data[start] << 8 | data[start + 1]
            if not 0 < size <= MAX_FRAME:
                self.frame_dropped(DropReason.BAD_FRAME)
                self.end("it sent a bad frame")
                return
            end = start + 2 + size
            if end > len(data):
                break
            self.frame_received(data[start + 2 : end])
            start = end
        self._partial_frame = data[start:]
