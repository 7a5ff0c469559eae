"""A method for each thing that a player can do."""

from base64 import b64decode
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, Self

from twisted.internet.defer import Deferred, TimeoutError

from linbound.battle.terrain import Mask, Terrain
from linbound.client.community import CommunityRequests
from linbound.client.connection import Disconnected
from linbound.client.operators import OperatorRequests
from linbound.client.progress import ProgressRequests
from linbound.client.rooms import RoomRequests
from linbound.client.views import MatchView, Replay
from linbound.net.dialing import Dial
from linbound.net.route import Carrier, Route
from linbound.net.trust import Trust
from linbound.wire.codes import DEFAULT_PORT, Code, Refusal, Scope, Status
from linbound.wire.community_events import World
from linbound.wire.envelope import Message
from linbound.wire.event import Event
from linbound.wire.lobby_events import MapInfo, MapRow, PlayerInfo, ReplayRow
from linbound.wire.match_events import Position

_LOGOUT_SECONDS = 3


async def connect(
    reactor: Any,
    host: str = "localhost",
    port: int = DEFAULT_PORT,
    *,
    carrier: Carrier | str = Carrier.AUTO,
    trust: Trust | None = None,
    tls_port: int | None = None,
    timeout: float = 10,
) -> "Client":
    """Open a connection, or raise Unreachable, Untrusted or Refusal. Log in within 30 seconds."""

    async def attempt(dial: Dial) -> Client:
        client = Client(reactor, dial, timeout)
        await client.open()
        return client

    route = Route(host, port, Carrier(carrier), trust or Trust(), tls_port)
    client = await route.open(reactor, attempt, timeout)
    client.route = route
    return client


class Client(RoomRequests, ProgressRequests, CommunityRequests, OperatorRequests):
    """Every request raises Refusal if the server refuses it, and Disconnected if it cannot end."""

    route: Route

    def __init__(self, reactor: Any, dial: Dial, timeout: float = 10) -> None:
        super().__init__(reactor, dial, timeout)
        self._mask: Mask | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.log_out()

    @property
    def carrier(self) -> Carrier:
        """What the connection travels on at present."""
        link = self.connection.link
        return Carrier(link.carrier) if link and link.encrypted else Carrier.PLAIN

    async def change_carrier(self, carrier: Carrier | str) -> None:
        """Resume the connection on another carrier. An encrypted one never goes to plaintext."""
        if carrier == Carrier.PLAIN and self.carrier is not Carrier.PLAIN:
            raise ValueError("an encrypted connection cannot move to plaintext")
        route = replace(self.route, carrier=Carrier(carrier))

        async def attempt(dial: Dial) -> Dial:
            await self.connection.redial(dial)
            return dial

        self._dial = await route.open(self.reactor, attempt, self._timeout)
        self.route = route

    async def ping(self) -> float:
        """Return the round trip in seconds."""
        sent_at = self.reactor.seconds()
        await self.request(Code.PING)
        return float(self.reactor.seconds() - sent_at)

    async def register(self, login: str, password: str, invitation: str = "") -> None:
        """Make an account without logging in. A guest's own account becomes a full one."""

        def keep_ticket(answer: Message) -> None:
            if answer.content:
                self.login, self.ticket = answer.fields[:2]

        await self.request(Code.REGISTER, login, password, invitation, on_done=keep_ticket)

    async def log_in(self, login: str, password: str) -> None:
        """Log in, which sets `login` and `ticket`, and `room` and `match` if a seat was kept."""
        await self._log_in(Code.LOGIN, login, password)

    async def log_in_by_ticket(self, login: str, ticket: str) -> None:
        """Like `log_in`, with the ticket of an earlier login."""
        await self._log_in(Code.TICKET_LOGIN, login, ticket)

    async def log_in_as_guest(self, name: str) -> None:
        """Make a guest account and log in to it. Only `ticket` opens it again."""
        await self._log_in(Code.GUEST_LOGIN, name)

    async def list_worlds(self) -> list[World]:
        """Return every world of the server, by name. It needs no login."""
        return await self.request_rows(World, Code.WORLDS)

    async def move_to(self, world: World | str) -> "Client":
        """Return a client on another world. Any login goes with it, which closes this one."""
        if isinstance(world, str):
            listed = {each.name: each for each in await self.list_worlds()}
            if world not in listed:
                raise Refusal(Status.NOT_FOUND, "There is no such world.")
            world = listed[world]
        route = self.route
        client = await connect(
            self.reactor,
            world.host or route.host,
            world.port or world.tls_port or route.port,
            carrier=route.carrier if world.port or not world.tls_port else Carrier.TLS,
            trust=route.trust,
            tls_port=world.tls_port or None,
            timeout=self._timeout,
        )
        with ExitStack() as on_failure:
            on_failure.callback(client.drop)
            if self.login is not None:
                await client.log_in_by_ticket(self.login, self.ticket or "")
            on_failure.pop_all()
        self.drop()
        return client

    async def change_password(self, old: str, new: str) -> None:
        """Change the password. Every ticket stops working, this client's too."""
        await self.request(Code.CHANGE_PASSWORD, old, new)
        self.ticket = None

    async def end_ticket(self) -> None:
        """Make this client's ticket stop working. A guest then has no way back in."""
        await self.request(Code.END_TICKET, self.login or "", self.ticket or "")
        self.ticket = None

    async def log_out(self) -> None:
        """Leave any room and close the connection. The ticket stays valid."""
        self._may_reconnect = False
        try:
            with suppress(Disconnected, TimeoutError):
                goodbye = Deferred.fromCoroutine(self.request(Code.LOGOUT, self.login or ""))
                await goodbye.addTimeout(_LOGOUT_SECONDS, self.reactor)
        finally:
            self.drop()

    async def player_info(self, login: str = "") -> PlayerInfo:
        """Describe an account; by default, one's own."""
        return await self.request_event(PlayerInfo, Code.PLAYER_INFO, login)

    async def say(self, text: str, to: Scope | str = Scope.CHANNEL) -> None:
        """Chat in a scope, or whisper to a login."""
        await self.request(Code.CHAT, "", text, recipient=to)

    async def start_match(self) -> MatchView:
        """Start a match in the room that one owns."""
        await self.request(Code.MATCH, "start")
        return await self.wait_for_match()

    async def play_computer(self, strength: str = "normal", mobile: str = "") -> MatchView:
        """Start a match against a computer at once, in a new room."""
        await self.request(Code.QUICK_MATCH, "computer", mobile, strength)
        return await self.wait_for_match()

    async def wait_for_match(self) -> MatchView:
        """Wait until a match is being played, and every player's position is known."""
        await self.until(lambda: self.match and self.match.is_under_way)
        assert self.match is not None
        return self.match

    async def wait_for_turn(self) -> bool:
        """Wait for one's turn and return True, or for the match to end and return False."""

        def over() -> bool:
            return self.match is None or self.match.results is not None

        await self.until(lambda: self._prompt_id or over())
        return not over()

    async def terrain(self) -> Terrain:
        """The match's ground as it is now."""
        match = self.match
        if match is None:
            raise Refusal(Status.INVALID, "No match is being played.")
        if self._mask is None or self._mask.hash != match.mask_hash:
            self._mask = await self.fetch_mask(match.settings.map, match.settings.side)
        terrain = Terrain(self._mask)
        for crater in match.craters:
            terrain.carve(crater.x, crater.y, crater.radius)
        return terrain

    async def fetch_mask(self, map: str, side: str = "A") -> Mask:
        """Download a map's undamaged ground."""
        rows = await self.request_rows(MapRow, Code.MAP, map, side)
        packed = b64decode("".join(row.data for row in rows))
        return Mask.from_packed(rows[0].width, rows[0].height, packed)

    async def list_maps(self) -> list[MapInfo]:
        """Return the maps that a room can choose."""
        return await self.request_rows(MapInfo, Code.MAPS)

    async def arsenal(self) -> list[Event]:
        """Return a MobileInfo, WeaponInfo or ItemInfo for each mobile, weapon and item."""
        return await self.request_rows(Event, Code.ARSENAL)

    async def fetch_replay(self, match_id: str) -> Replay:
        """Download a finished match, or what has happened so far in that of one's room."""
        rows = await self.request_rows(ReplayRow, Code.REPLAY, match_id)
        return Replay.from_packed(b64decode("".join(row.data for row in rows)))

    async def walk(self, x: int) -> Position:
        """Walk towards x, and return where the walk ended."""
        return await self.request_event(Position, Code.POSITION, x)

    async def use_item(self, item: str, mate: str = "") -> None:
        """Use an item in one's turn. `mate` is whom a `team_teleport` changes places with."""
        await self.request(Code.USE_ITEM, item, mate)

    async def switch_mobile(self) -> None:
        """Change to one's other mobile, once in a turn of `duo`."""
        await self.request(Code.SWITCH_MOBILE)

    async def choose_drop(self, x: int) -> None:
        """Say where one will drop in, while dead and waiting to."""
        await self.request(Code.DROP_IN, x)

    async def shoot(self, power: int, angle: int, weapon: int = 1) -> None:
        """Fire, with power from 0 to 1000 at an angle in degrees: 0 is right, 90 up."""
        await self.request(Code.SHOT, power, angle, weapon, response_id=self._prompt_id)

    async def skip(self) -> None:
        """End one's turn without firing."""
        await self.request(Code.SKIP, response_id=self._prompt_id)
