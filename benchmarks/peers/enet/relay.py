"""Room chat on ENet. A client names its room in the data of its connect."""

import sys
from collections import defaultdict
from importlib import import_module
from typing import Any


def main(most_peers: int) -> None:
    enet = import_module("enet")
    host = enet.Host(enet.Address(b"127.0.0.1", 0), most_peers, 1, 0, 0)
    print("listening on port", host.address.port, flush=True)
    rooms: defaultdict[int, list[Any]] = defaultdict(list)
    seats: dict[int, tuple[bytes, list[Any]]] = {}
    while True:
        # Only `service` sends, so the answers to a whole batch are coalesced.
        event = host.service(100, True)
        while event is not None:
            if event.type == enet.EVENT_TYPE_RECEIVE:
                name, room = seats[event.peer.incomingPeerID]
                packet = enet.Packet(name + event.packet.data, enet.PACKET_FLAG_RELIABLE)
                for peer in room:
                    peer.send(0, packet)
            elif event.type == enet.EVENT_TYPE_CONNECT:
                peer, room = event.peer, rooms[event.data]
                room.append(peer)
                seats[peer.incomingPeerID] = b"bot%04d" % peer.incomingPeerID, room
                peer.send(0, enet.Packet(seats[peer.incomingPeerID][0], enet.PACKET_FLAG_RELIABLE))
            event = host.check_events()


if __name__ == "__main__":
    main(int(sys.argv[1]))
