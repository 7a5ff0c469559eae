"""netgame, winter and the bridge: each codec, and the server behind it."""

from contextlib import suppress
from random import Random

from twisted.internet.task import Clock

from fuzz.target import NEXT, target, text_of
from linbound.netgame import codec as netgame_codec
from linbound.netgame.sync import MODES
from linbound.service import ServiceContext
from linbound.winter import codec as winter_codec
from linbound.winter.bridge import codec as bridge_codec
from linbound.winter.bridge.invitation import Invitation
from linbound.winter.bridge.rendezvous import Rendezvous
from linbound.winter.service import WinterService
from linbound.winter.settings import RendezvousSettings, WinterSettings
from tests.netgame.support import Server
from tests.winter.support import MemoryPeer, new_drops

_TOKEN = b"T" * bridge_codec.TOKEN_SIZE


@target([b"\0", b"\1", b"\3\0\0\0\0\0\5", b"\3\0\0\0\1\0\4", b"\5\1\1", b"\6" + bytes(104), b"\2"])
def netgame(data):
    for mode in MODES:
        server = Server(sync=mode)
        player, _ = server.visitor(), server.join()
        for piece in data.split(NEXT):
            with suppress(netgame_codec.Malformed):
                assert netgame_codec.decode(piece).encode() == piece
            player.say(piece)
            server.clock.advance(0.1)


@target([b"winter\1\5north\0\0", b"winter\5\5north\0\7\0\3Ann\0\1", b"winter\x09\1n\0\0"])
def winter(data):
    clock, archer = Clock(), MemoryPeer()
    drops = new_drops(clock)
    server = WinterService(
        WinterSettings(games="north"), ServiceContext(clock, drops, random=Random(0))
    )
    server.audience.broadcast = MemoryPeer()
    for piece in data.split(NEXT):
        with suppress(winter_codec.Malformed):
            decoded = winter_codec.decode(piece)
            assert winter_codec.decode(winter_codec.encode(decoded)) == decoded
        server.datagram_received(archer, piece, 0)
        server.step()
        archer.take()  # All that it is sent must decode.


def _meet(kind, body):
    return bridge_codec.BridgeMessage(bridge_codec.BridgeKind(kind), b"m" * 16, body).encode()


_GUEST = bytes(10) + b"\xff\xff\x0a\0\0\1\0\2"


@target([*[_meet(1, _TOKEN), _meet(2, _TOKEN)] * 2, _meet(9, _GUEST + b"cargo")])
def bridge(data):
    """Two bridges send in turn. Sixteen Ts stand for the sender's last challenge."""
    clock, peers, tokens = Clock(), [MemoryPeer(port=1), MemoryPeer(port=2)], {}
    rendezvous = Rendezvous(RendezvousSettings(), ServiceContext(clock, new_drops(clock)))
    for step, piece in enumerate(data.split(NEXT)):
        with suppress(bridge_codec.Malformed):
            assert bridge_codec.decode(piece).encode() == piece
        peer = peers[step % 2]
        rendezvous.datagram_received(peer, piece.replace(_TOKEN, tokens.get(peer, _TOKEN)), 0)
        for answer in peer.take(bridge_codec.decode):
            if answer.kind == bridge_codec.BridgeKind.CHALLENGE:
                tokens[peer] = answer.body
    clock.pump([100] * 3)
    assert not len(rendezvous)


@target(*(Invitation(host, 6548, bytes(17)).reveal() for host in ("example.org", "::1")))
def invitation(data):
    with suppress(ValueError):
        parsed = Invitation.parse(text_of(data))
        assert Invitation.parse(parsed.reveal()) == parsed
