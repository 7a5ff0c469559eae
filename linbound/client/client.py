"""A method for each thing that a player can do."""

import json
from base64 import b64decode
from collections.abc import Awaitable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from twisted.internet.defer import Deferred, TimeoutError, succeed

from linbound.client.community import CommunityRequests
from linbound.client.connection import Disconnected
from linbound.client.games import GameRequests
from linbound.client.moderation import ModerationRequests
from linbound.client.rooms import RoomRequests
from linbound.client.session import sends
from linbound.client.tournaments import TournamentRequests
from linbound.client.views import MatchView, Replay
from linbound.net.dialing import Dial
from linbound.net.route import Carrier, Route
from linbound.net.trust import Trust
from linbound.wire.codes import DEFAULT_GAME, DEFAULT_PORT, PROTOCOL_VERSION, Refusal, Status
from linbound.wire.community_events import World
from linbound.wire.requests import accounts, artillery, rooms

if TYPE_CHECKING:  # The library works without the artillery game, until its ground is asked for.
    from linbound.battle.terrain import Mask, Terrain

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
    wait_for_restart: bool = True,
) -> "Client":
    """Open a connection, or raise Unreachable, Untrusted or Refusal. Log in within 30 seconds."""
    route = Route(host, port, Carrier(carrier), trust or Trust(), tls_port)
    return await connect_by(reactor, route, timeout, wait_for_restart)


async def connect_by(
    reactor: Any, route: Route, timeout: float = 10, wait_for_restart: bool = True
) -> "Client":
    """Like `connect`, for a caller that has a Route."""

    async def attempt(dial: Dial) -> Client:
        client = Client(reactor, dial, timeout)
        await client.open()
        return client

    client = await route.open(reactor, attempt, timeout)
    client.route, client.wait_for_restart = route, wait_for_restart
    return client


class Client(RoomRequests, GameRequests, CommunityRequests, ModerationRequests, TournamentRequests):
    """Every request raises Refusal if the server refuses it, and Disconnected if it cannot end."""

    route: Route
    _mask: "Mask | None" = None

    list_worlds = sends(accounts.ListWorlds)
    player_info = sends(accounts.LookUpPlayer)
    mark_program = sends(accounts.MarkProgram)
    list_maps = sends(artillery.ListMaps)
    arsenal = sends(artillery.ListArsenal)
    walk = sends(artillery.Walk)
    use_item = sends(artillery.UseItem)
    switch_mobile = sends(artillery.SwitchMobile)
    choose_drop = sends(artillery.ChooseDrop)
    skip = sends(artillery.Skip)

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
        await self.send(accounts.Ping())
        return float(self.reactor.seconds() - sent_at)

    async def register(self, login: str, password: str, invitation: str = "") -> None:
        """Make an account without logging in. A guest's own account becomes a full one."""
        await self.send(accounts.Register(login, password, invitation))

    async def log_in(self, login: str, password: str) -> None:
        """Log in, which sets `login` and `ticket`, and `room` and `match` if a seat was kept."""
        await self._log_in(accounts.LogIn(login, password, PROTOCOL_VERSION))

    async def log_in_as_guest(self, name: str) -> None:
        """Make a guest account and log in to it. Only `ticket` opens it again."""
        await self._log_in(accounts.LogInAsGuest(name, PROTOCOL_VERSION))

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
            wait_for_restart=self.wait_for_restart,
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
        await self.send(accounts.ChangePassword(old, new))

    async def use_password_link(self, link: str, password: str) -> str:
        """Set a password by a link or its secret, without logging in. Returns the login."""
        if not password:  # The server would only say whose link it is.
            raise Refusal(Status.INVALID, "The password is empty.")
        secret = link.strip().rpartition("=")[2]
        return (await self.send(accounts.UsePasswordLink(secret, password))).login

    async def rename(self, login: str, password: str = "") -> None:
        """Take a new name, at most once a week. A guest needs no password."""
        await self.send(accounts.Rename(login, password))

    async def export_own_account(self, password: str = "") -> Any:
        """Return what is stored about this account."""
        rows = await self.send(accounts.ExportOwnAccount(password))
        return json.loads(b64decode("".join(row.piece for row in rows)))

    async def delete_own_account(self, login: str, password: str = "") -> None:
        """Delete this account for good, naming it to confirm. The connection then ends."""
        await self.send(accounts.DeleteOwnAccount(login, password))

    async def end_ticket(self) -> None:
        """Make this client's ticket stop working. A guest then has no way back in."""
        await self.send(accounts.EndTicket(self.login or "", self.ticket or ""))

    async def log_out(self) -> None:
        """Leave any room and close the connection. The ticket stays valid."""
        self._may_reconnect = False
        try:
            with suppress(Disconnected, TimeoutError):
                goodbye = Deferred.fromCoroutine(self.send(accounts.LogOut()))
                await goodbye.addTimeout(_LOGOUT_SECONDS, self.reactor)
        finally:
            self.drop()

    async def start_match(self) -> MatchView:
        """Start a match in the room that one owns."""
        return await self._match_after(self.request(rooms.StartMatch.code, "start"))

    async def play_computer(
        self, strength: str = "normal", mobile: str = "", game: str = DEFAULT_GAME
    ) -> MatchView:
        """Start a match against a computer at once, in a new room."""
        request = rooms.FindMatch("computer", mobile, strength, game)
        return await self._match_after(self.send(request))

    async def wait_for_match(self) -> MatchView:
        """Wait until a match is being played, and has been described in full."""
        return await self._match_after(succeed(None))

    async def _match_after(self, request: Awaitable[object]) -> MatchView:
        earlier = self.match.results if self.match else None
        await request

        def has_begun(match: MatchView) -> bool:  # One may be called off before its first view.
            return match.is_under_way or (match.results or earlier) is not earlier

        await self.until(lambda: self.match and has_begun(self.match))
        assert self.match is not None
        return self.match

    async def wait_for_turn(self) -> bool:
        """Wait for one's turn and return True, or for the match to end and return False."""
        await self.until(
            lambda: not self._is_playing or self._prompt_id or (self.match and self.match.moves)
        )
        return self._is_playing

    async def terrain(self) -> "Terrain":
        """The match's ground as it is now."""
        from linbound.battle.terrain import Terrain

        match = self.match
        if match is None:
            raise Refusal(Status.INVALID, "No match is being played.")
        if self._mask is None or self._mask.hash != match.mask_hash:
            self._mask = await self.fetch_mask(*match.ground)
        terrain = Terrain(self._mask)
        for crater in match.craters:
            terrain.carve(crater.x, crater.y, crater.radius)
        return terrain

    async def fetch_mask(self, map: str, side: str = "A") -> "Mask":
        """Download a map's undamaged ground."""
        from linbound.battle.terrain import Mask

        rows = await self.send(artillery.FetchMap(map, side))
        packed = b64decode("".join(row.data for row in rows))
        return Mask.from_packed(rows[0].width, rows[0].height, packed)

    async def fetch_replay(self, match_id: str) -> Replay:
        """Download a finished match, or what has happened so far in that of one's room."""
        rows = await self.send(rooms.FetchReplay(match_id))
        return Replay.from_packed(b64decode("".join(row.data for row in rows)))

    async def shoot(self, power: int, angle: int, weapon: int = 1) -> None:
        """Fire, with power from 0 to 1000 at an angle in degrees: 0 is right, 90 up."""
        await self.send(artillery.Shoot(power, angle, str(weapon)))
