"""Logs chosen peers' messages for client authors, with secrets hidden."""

from weakref import WeakValueDictionary

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.addresses import AddressSet
from linbound.net.limits import TokenBucket
from linbound.net.peer import Peer, Receiver
from linbound.wire.codes import Code, Status
from linbound.wire.envelope import SEPARATOR, MalformedDatagram, Message, decode_datagram
from linbound.wire.request import REQUESTS

_HIDDEN = "(hidden)"


class Tracer(Receiver):
    """Stands in front of the LinBound service, which pays nothing when there is no tracer."""

    _log = Logger()

    def __init__(self, service: Receiver, traced: AddressSet, clock: IReactorTime) -> None:
        self._service = service
        self._traced = traced
        self._clock = clock
        self._stand_ins: WeakValueDictionary[Peer, Peer] = WeakValueDictionary()
        self._datagrams = TokenBucket(rate=100, burst=2000)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        self._service.datagram_received(self._watch(peer, datagram), datagram, now)

    def plaintext_refused(self, peer: Peer, datagram: bytes) -> None:
        self._service.plaintext_refused(self._watch(peer, datagram), datagram)

    def peer_closed(self, peer: Peer) -> None:
        peer = self._stand_ins.get(peer, peer)
        peer.closed = True
        self._service.peer_closed(peer)

    def flush(self) -> None:
        self._service.flush()

    def note(self, peer: Peer, datagram: bytes, from_client: bool) -> None:
        """Log one datagram."""
        if self._datagrams.take(self._clock.seconds()):
            arrow = "->" if from_client else "<-"
            for line in describe(datagram, from_client):
                self._log.info("{peer} {arrow} {line}", peer=str(peer), arrow=arrow, line=line)

    def _watch(self, peer: Peer, datagram: bytes) -> Peer:
        if peer.address not in self._traced:
            return peer
        self.note(peer, datagram, from_client=True)
        return self._stand_ins.setdefault(peer, _TracedPeer(peer, self))


class _TracedPeer(Peer):
    def __init__(self, peer: Peer, tracer: Tracer) -> None:
        super().__init__(peer.address, peer.port)
        self.carrier, self.encrypted = peer.carrier, peer.encrypted
        self.guests_only, self.is_stream = peer.guests_only, peer.is_stream
        self._peer = peer
        self._tracer = tracer

    @property
    def is_behind(self) -> bool:
        return self._peer.is_behind

    def send(self, datagram: bytes) -> None:
        self.send_all([datagram])

    def send_all(self, datagrams: list[bytes]) -> bool:
        for datagram in datagrams:
            self._tracer.note(self._peer, datagram, from_client=False)
        return self._peer.send_all(datagrams)


def describe(datagram: bytes, from_client: bool) -> list[str]:
    """A line for each message of a datagram. Tokens and other secrets are left out."""
    try:
        _, ack, ack_bits, messages = decode_datagram(datagram)
    except MalformedDatagram:
        return [f"{len(datagram)} bytes that are not an envelope, starting {datagram[:1].hex()}"]
    acks = f"ack {ack}" + (f" bits {ack_bits:b}" if ack_bits else "")
    return [
        f"{acks} id {m.id} response {m.response_id} code {m.code}"
        f" from {_text(m.sender)!r} to {_text(m.recipient)!r} {_safe_fields(m, from_client)!r}"
        for m in map(Message._make, messages)
    ] or [acks]


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


def _safe_fields(message: Message, from_client: bool) -> list[str]:
    fields = _text(message.content).rstrip(" ").split(SEPARATOR)
    if not from_client:
        if message.code == Code.INVITATION_CODE:
            return [_HIDDEN, *fields[1:]]
        has_ticket = message.code == Status.DONE and len(fields) > 1
        return [fields[0], _HIDDEN] if has_ticket else fields
    if message.code in (Code.HELLO, Code.PING, Code.PONG):
        return fields
    request = REQUESTS.get(message.code)
    declared = request.content_fields if request else ()
    if request and not any(field.secret for field in declared):
        known = len(fields) if any(field.repeats for field in declared) else len(declared)
        return fields[:known] + [each and _HIDDEN for each in fields[known:]]
    # With an unknown code or the wrong number of fields, a secret could be in any of them.
    if len(fields) != len(declared):
        return [_HIDDEN] * len(fields)
    return [_HIDDEN if each.secret else field for each, field in zip(declared, fields, strict=True)]
