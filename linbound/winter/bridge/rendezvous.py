"""Introduces bridges to each other, and relays for those that cannot reach each other."""

from dataclasses import dataclass, field
from math import ceil
from secrets import token_bytes

from linbound.net.addresses import origin_of
from linbound.net.drops import DropReason
from linbound.net.leases import Leases
from linbound.net.limits import Occupancy, TokenBucket, TokenBuckets
from linbound.net.peer import Peer
from linbound.service import Service, ServiceContext
from linbound.winter.bridge.codec import VERSION, BridgeKind, BridgeMessage, PublicAddress, decode
from linbound.winter.settings import RendezvousSettings
from linbound.wire.malformed import Malformed
from linbound.wire.tokens import Tokens

SEAT_SECONDS = 45
MAX_GUESTS = 8
MEETINGS_PER_ADDRESS = 16

_REGISTRATIONS_PER_SECOND = 20
_BURST_SECONDS = 5
_UNITS_PER_KIB = 8


@dataclass(eq=False)
class _Seat:
    """A proven address. It stays for as long as it keeps registering."""

    meeting: "_Meeting"
    peer: Peer


@dataclass(eq=False)
class _Meeting:
    name: bytes
    host: PublicAddress
    relaying: TokenBucket
    seats: dict[PublicAddress, _Seat] = field(default_factory=dict)


class Rendezvous(Service):
    """An address that is not proven is not stored, and gets no more bytes than it sent."""

    settings: RendezvousSettings
    settings_model = RendezvousSettings
    limits_own_rate = True
    udp_only = True

    def __init__(self, settings: RendezvousSettings, context: ServiceContext) -> None:
        super().__init__(settings, context)
        self._drops = context.drops
        self._tokens = Tokens(token_bytes(32), context.clock.seconds())
        self._meetings: dict[bytes, _Meeting] = {}
        self._hosts = Occupancy(MEETINGS_PER_ADDRESS)
        self._registrations = TokenBuckets(
            _REGISTRATIONS_PER_SECOND, _REGISTRATIONS_PER_SECOND * _BURST_SECONDS
        )
        self._leases = Leases(context.clock, SEAT_SECONDS, self._vacate)

    def __len__(self) -> int:
        """How many addresses are stored."""
        return len(self._leases)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        try:
            message = decode(datagram)
        except Malformed as error:
            self._drops.count(DropReason.MALFORMED, peer, str(error))
            return
        if message.kind in (BridgeKind.HOST, BridgeKind.JOIN):
            self._register(peer, message, now)
        elif message.kind == BridgeKind.RELAY and message.version == VERSION:
            self._relay(peer, message, now)
        else:
            self._drops.count(DropReason.UNEXPECTED, peer)

    def stop(self) -> None:
        """Forget everyone."""
        for meeting in list(self._meetings.values()):
            self._close(meeting)

    def _register(self, peer: Peer, request: BridgeMessage, now: float) -> None:
        name, path = request.meeting, _endpoint_of(peer).pack()
        if request.version != VERSION:
            answer = BridgeMessage(BridgeKind.WRONG_VERSION, name)
        elif not self._tokens.opens(request.body, path, now):
            answer = BridgeMessage(BridgeKind.CHALLENGE, name, self._tokens.issue(path, now))
        elif not self._registrations[origin_of(peer.address)].take(now):
            self._drops.count(DropReason.TOO_FAST, peer)
            return
        elif request.kind == BridgeKind.HOST:
            answer = self._host(peer, name, now)
        else:
            answer = self._join(peer, name, now)
        if answer.kind == BridgeKind.FULL:
            self._drops.count(DropReason.TOO_MANY_CONNECTIONS, peer)
        peer.send(answer.encode())

    def _host(self, peer: Peer, name: bytes, now: float) -> BridgeMessage:
        meeting = self._meetings.get(name)
        if meeting is not None and meeting.host != _endpoint_of(peer):
            self._close(meeting)  # The host has a new address, which its guests must ask for.
            meeting = None
        if meeting is None:
            full = len(self._meetings) >= self.settings.max_meetings
            if full or not self._hosts.enter(origin_of(peer.address)):
                return BridgeMessage(BridgeKind.FULL, name)
            rate = self.settings.relay_kib_per_second * _UNITS_PER_KIB
            meeting = _Meeting(name, _endpoint_of(peer), TokenBucket(rate, rate * _BURST_SECONDS))
            self._meetings[name] = meeting
        self._seat(meeting, peer, now)
        return BridgeMessage(BridgeKind.HOSTING, name)

    def _join(self, peer: Peer, name: bytes, now: float) -> BridgeMessage:
        meeting, guest = self._meetings.get(name), _endpoint_of(peer)
        if meeting is None or guest == meeting.host:
            return BridgeMessage(BridgeKind.NO_HOST, name)
        if guest not in meeting.seats and len(meeting.seats) > MAX_GUESTS:
            return BridgeMessage(BridgeKind.FULL, name)
        self._seat(meeting, peer, now)
        meeting.seats[meeting.host].peer.send(
            BridgeMessage(BridgeKind.INTRODUCTION, name, guest.pack()).encode()
        )
        return BridgeMessage(BridgeKind.INTRODUCTION, name, meeting.host.pack())

    def _relay(self, peer: Peer, message: BridgeMessage, now: float) -> None:
        meeting = self._meetings.get(message.meeting)
        ends = source, target = _endpoint_of(peer), message.endpoint
        if (
            meeting is None
            or not all(end in meeting.seats for end in ends)
            or ends.count(meeting.host) != 1
        ):
            self._drops.count(DropReason.UNPROVEN_PATH, peer)
            return
        relayed = BridgeMessage(
            BridgeKind.RELAYED, meeting.name, source.pack() + message.cargo
        ).encode()
        units = ceil(len(relayed) * _UNITS_PER_KIB / 1024)
        if all(meeting.relaying.take(now) for _ in range(units)):
            meeting.seats[target].peer.send(relayed)
        else:
            self._drops.count(DropReason.TOO_FAST, peer)

    def _seat(self, meeting: _Meeting, peer: Peer, now: float) -> None:
        seat = meeting.seats.setdefault(_endpoint_of(peer), _Seat(meeting, peer))
        seat.peer = peer
        self._leases.renew(seat, now)

    def _vacate(self, seat: _Seat) -> None:
        meeting, endpoint = seat.meeting, _endpoint_of(seat.peer)
        if endpoint == meeting.host:
            self._close(meeting)
        else:
            del meeting.seats[endpoint]

    def _close(self, meeting: _Meeting) -> None:
        del self._meetings[meeting.name]
        self._hosts.leave(origin_of(meeting.host.address))
        while meeting.seats:
            self._leases.cancel(meeting.seats.popitem()[1])


def _endpoint_of(peer: Peer) -> PublicAddress:
    return PublicAddress(peer.address, peer.port)
