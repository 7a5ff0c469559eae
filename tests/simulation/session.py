"""A client's end of one connection, which holds the server to ending each request once."""

from math import inf

from linbound.wire.channel import Channel
from linbound.wire.codes import Code, Status
from linbound.wire.envelope import MAGIC, RESET, Message, decode_datagram, encode_payload
from tests.simulation.invariants import require
from tests.support.world import LISTS, NEVER_ANSWERED, hello, message

_STATUSES = frozenset(Status)


class Session:
    """Calls `on_message(message, code)`, with the code of the request that it ends, or None."""

    def __init__(self, network, path, on_message):
        self.open = {}  # The code of each request that has not ended, oldest first.
        self.closed = False
        self._network = network
        self._on_message = on_message
        self._channel = None
        self._wake_at = inf
        self._path = path
        path.listener = self._receive
        self.keep_alive()

    @property
    def connected(self):
        return self._channel is not None and not self.closed

    def request(self, code, *fields, **options):
        self._channel.outbox.append(message(0, code, *fields, **options)[4:])
        if code not in NEVER_ANSWERED:
            self.open[self._channel.last_queued_id] = code
        self._transmit()

    def relax_acks(self):
        self._channel.relax_acks()
        self.request(Code.RELAX_ACKS)

    def keep_alive(self):
        channel = self._channel
        ping = channel.unnumbered(encode_payload(Code.PING, b"")) if channel else hello()
        self._path.send_to_server(ping)

    def move_to(self, path):
        """Carry on from another address. What is on its way to the old one is lost."""
        self._path.listener, path.listener, self._path = None, self._receive, path
        self.keep_alive()

    def vanish(self):
        if not self.closed:  # Or a later session may be listening on this path.
            self.closed, self._path.listener = True, None

    def _receive(self, datagram):
        if datagram == RESET:
            self.vanish()
        elif datagram.startswith(MAGIC):
            token, ack, bits, raw = decode_datagram(datagram)
            messages = [Message._make(each) for each in raw]
            if self._channel is None:
                if [each.code for each in messages] == [Code.SERVER_INFO]:
                    self._channel = Channel(token)
            elif token == self._channel.token:
                self._channel.take_ack(ack, bits, self._network.now)
                self._take(messages)

    def _take(self, messages):
        channel = self._channel
        for each in messages:
            if each.id:
                channel.accept(each, self._network.now)
            elif each.code == Code.PING:
                pong = encode_payload(Code.PONG, each.content)
                self._path.send_to_server(channel.unnumbered(pong))
            elif each.code == Code.CLOSED:
                self.vanish()
        while channel.inbox:
            heard = Message._make(channel.inbox.pop(0))
            self._on_message(heard, self._end_request(heard) if heard.response_id else None)
        self._transmit()

    def _end_request(self, answer):
        oldest = next(iter(self.open), None)
        require(answer.response_id == oldest, "requests", f"{answer} with {self.open} open")
        is_row = self.open[oldest] in LISTS and answer.code not in _STATUSES
        return None if is_row else self.open.pop(oldest)

    def _transmit(self):
        if self.closed:
            return
        channel, now = self._channel, self._network.now
        for datagram in channel.transmit(now):
            self._path.send_to_server(datagram)
        if channel.deadline < self._wake_at:
            self._wake_at = channel.deadline
            self._network.after(channel.deadline - now + 0.001, self._wake, channel.deadline)

    def _wake(self, deadline):
        if deadline == self._wake_at:
            self._wake_at = inf
            self._transmit()
