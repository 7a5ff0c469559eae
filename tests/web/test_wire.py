"""The browser's wire layer, in Chromium against a real daemon."""

from dataclasses import fields
from typing import get_args, get_origin

from twisted.trial.unittest import TestCase

from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Notice
from linbound.wire.envelope import ID
from tests.support.browser import open_page, until, web_url
from tests.support.daemons import connect_client, start_daemon
from tests.web.support import SPY_ON_SOCKETS, eventually
from tools import write_events

_LOG_IN = """async () => {
  const { Connection } = await import("/wire/connection.js");
  Object.assign(window, await import("/wire/events.js"), { states: [], events: [] });
  window.connection = new Connection();
  connection.onState((state, reason) => states.push(`${state} ${reason}`.trim()));
  connection.onEvent((event) => events.push(event));
  await connection.open();
  return (await connection.request(Code.GUEST_LOGIN, ["Zoë", PROTOCOL_VERSION])).fields;
}"""
_DECODE = """async (messages) => {
  const { decodeMessages } = await import("/wire/envelope.js");
  const { decodeEvent } = await import("/wire/decode.js");
  return decodeMessages(Uint8Array.from(messages)).map(decodeEvent);
}"""
_RETRY_DELAYS = """async () => {
  const { Socket } = await import("/wire/socket.js");
  const [delays, realTimeout] = [[], setTimeout];
  let socket, timer;
  window.WebSocket = class { constructor() { socket = this; } close() {} };
  window.setTimeout = (call, delay) => { timer = { call, delay }; };
  new Socket("", { lost() {} });
  while (delays.length < 12) {
    socket.onclose();
    delays.push(timer.delay);
    timer.call();
  }
  window.setTimeout = realTimeout;
  return delays;
}"""


def _example(annotation, length):
    if get_origin(annotation) is tuple:
        return (_example(get_args(annotation)[0], length),) * length
    if issubclass(annotation, tuple):
        return annotation(*(_example(part, length) for part in annotation.__annotations__.values()))
    return {str: "<é 7>", int: -42, float: 0.5, bool: bool(length)}[annotation]


class GeneratorTests(TestCase):
    def test_current(self):
        """events.js is what `python -m tools.generate` would write now."""
        self.assertTrue(
            write_events.TARGET.read_text() == write_events.source(), self.test_current.__doc__
        )

    def test_lists(self):
        """A request that is wrongly taken for a list would wait for ever for its status."""
        lists = set(write_events.list_requests())
        self.assertLessEqual({Code.CATALOGUE, Code.INVENTORY, Code.ROOMS}, lists)
        self.assertEqual(lists & {Code.BUY, Code.SELL, Code.WORN}, set())


class ConnectionTests(TestCase):
    async def open(self, *settings, https=False, **options):
        self.daemon = start_daemon(self, "web.enabled=yes", *settings)
        url = web_url(self.daemon, "/arcade/icon.svg")
        if https:
            url = f"https://127.0.0.1:{self.daemon.getServiceNamed('web').tls_port}/arcade/icon.svg"
        page = await open_page(self, url, SPY_ON_SOCKETS, **options)
        self.login, self.ticket = (await page.evaluate(_LOG_IN))[:2]
        return page

    async def test_backoff(self):
        """A refused WebSocket is dialled again at growing and uneven intervals."""
        page = await self.open()
        delays = await page.evaluate(_RETRY_DELAYS)
        self.assertLessEqual(delays[0], 250)
        self.assertTrue(all(2500 <= delay <= 5000 for delay in delays[5:]), delays)
        self.assertGreater(len(set(delays[5:])), 1)

    async def test_every_event(self):
        """The browser reads every event as Python wrote it, with empty lists and full ones."""
        page = await self.open()
        events = [
            kind(**{each.name: _example(each.type, length) for each in fields(kind)})
            for kind in write_events.declared_events()
            for length in (0, 2)
        ]
        messages = b"".join(ID.pack(1) + event.encode() for event in events)
        expected = write_events.as_decoded(events)
        self.assertEqual(await page.evaluate(_DECODE, list(messages)), expected)

    async def test_answers(self):
        """Over HTTPS, a request gets its data, its rows, or a refusal in words."""
        page = await self.open(https=True)
        info, maps, *refusals = await page.evaluate("""() => Promise.all([
          connection.request(Code.PLAYER_INFO),
          connection.request(Code.MAPS),
          ...[["99"], ["a\\x03b"], ["x".repeat(961)]].map((fields) => connection
            .request(Code.JOIN_ROOM, fields).catch(({ status, sentence }) => [status, sentence])),
        ])""")
        self.assertEqual(info["event"]["login"], "Zoë")
        self.assertEqual(
            [row["name"] for row in maps["rows"]], [*self.daemon.linbound.games["linbound"].maps]
        )
        statuses = [status for status, sentence in refusals if sentence]
        self.assertEqual(statuses, [Status.NOT_FOUND, Status.INVALID, Status.INVALID])

    async def test_resuming(self):
        """In a room with a UDP player, each line is said once and in order as WebSockets fail."""
        page = await self.open("limits.chats_per_second=100")
        room = await page.evaluate("connection.request(Code.CREATE_ROOM, ['den', ''])")
        friend = await connect_client(self, self.daemon.linbound.listeners.port, guest="bob")
        await friend.join_room(int(room["fields"][0]))
        await page.evaluate("""async () => {
          for (let round = 0; round < 30; round += 10) {
            const lines = Array.from({ length: 10 }, (_, line) => {
              if (line === 5) sockets.at(-1).close();
              return connection.request(Code.ROOM_CHAT, [round + line]);
            });
            await Promise.all(lines);
          }
        }""")
        heard = await page.evaluate(
            "events.filter((e) => e.event === 'RoomChat').map((e) => e.text)"
        )
        self.assertEqual(heard, [str(line) for line in range(30)])
        self.assertEqual(await page.evaluate("states"), ["connecting", "open"] * 4)

    async def test_rare_acks(self):
        """The page acks seldom, yet often enough for many windows of messages, and for a ping."""
        page = await self.open()
        manager = self.daemon.linbound.server.manager
        [connection] = manager.connections.values()
        before = manager.vitals.datagrams_in, manager.vitals.retransmissions
        for number in range(600):
            connection.send(Notice("announcement", str(number), 0).encode())
        await until(page, "events.at(-1).text === '599'")
        await manager.reachability.probe(connection)
        await eventually(lambda: not connection.outbox)
        self.assertLess(manager.vitals.datagrams_in - before[0], 30)
        self.assertEqual(manager.vitals.retransmissions, before[1])

    async def test_replaced(self):
        """A 254 is reported with its reason, and the same object can then log in again."""
        page = await self.open()
        other = await connect_client(self, self.daemon.linbound.listeners.port)
        await other.log_in_by_ticket(self.login, self.ticket)
        await until(page, "states.at(-1) === 'closed replaced'")
        answer = await page.evaluate(
            "(fields) => (connection.open(), connection.request(Code.TICKET_LOGIN, fields))",
            [self.login, self.ticket, "1"],
        )
        self.assertEqual(answer["fields"][0], "Zoë")

    async def test_reset(self):
        """A server that does not know the token, as after a restart, fails what is under way."""
        page = await self.open(bypass_csp=True)
        other = start_daemon(self, "web.enabled=yes", f"web.allowed_origins={web_url(self.daemon)}")
        await page.evaluate(
            "(url) => { WebSocket = class extends WebSocket { constructor() { super(url); } } }",
            web_url(other, "/ws/linbound").replace("http", "ws"),
        )
        reason = await page.evaluate(
            "sockets[0].close(), connection.request(Code.MAPS).catch((error) => error.reason)"
        )
        self.assertEqual((reason, await page.evaluate("states.at(-1)")), ("reset", "closed reset"))
