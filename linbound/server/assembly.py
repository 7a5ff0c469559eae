"""The one place that builds the server's parts and connects them."""

from collections.abc import Mapping
from random import Random
from typing import Any, Protocol

from twisted.internet.interfaces import IReactorTime

from linbound.config import LimitsSettings, Settings
from linbound.game import RoomGame
from linbound.net.drops import Drops
from linbound.runtime.workers import Runner
from linbound.server.accounts.bare import BareDialect
from linbound.server.accounts.credentials import Credentials
from linbound.server.accounts.gate import LoginGate
from linbound.server.accounts.last_seen import LastSeen
from linbound.server.accounts.own_account import OwnAccountHandlers
from linbound.server.accounts.requests import AccountHandlers
from linbound.server.accounts.worlds import Worlds
from linbound.server.backend import Backend
from linbound.server.matches.draining import Drain
from linbound.server.matches.matches import Matches
from linbound.server.matches.quick_match import QuickMatch
from linbound.server.matches.recorder import Recorder
from linbound.server.matches.records import RecordHandlers
from linbound.server.matches.requests import MatchHandlers
from linbound.server.moderation.enforcement import Enforcement
from linbound.server.moderation.moderation import Moderation
from linbound.server.moderation.registry import Registry
from linbound.server.moderation.requests import ModerationHandlers
from linbound.server.moderation.rereading import Rereader
from linbound.server.overview import OverviewHistory, ServerStatus
from linbound.server.rooms.refreshing import RoomRefresher
from linbound.server.rooms.requests import RoomHandlers
from linbound.server.rooms.room_list import RoomList
from linbound.server.rooms.rooms import Rooms
from linbound.server.saving.grace import GracePeriods
from linbound.server.saving.recovery import Recovery
from linbound.server.saving.room_store import RoomStore
from linbound.server.saving.saver import RoomSaver
from linbound.server.sessions.dispatch import Dispatcher
from linbound.server.sessions.logins import Logins, Player
from linbound.server.sessions.manager import ConnectionManager
from linbound.server.shop.catalogue import Catalogue
from linbound.server.shop.outfits import Outfits
from linbound.server.shop.requests import ShopHandlers
from linbound.server.social.changes import Sanctioned
from linbound.server.social.channels import Channels
from linbound.server.social.chat import ChatHandlers
from linbound.server.social.chat_memory import ChatMemory
from linbound.server.social.community import Community
from linbound.server.social.friends import FriendHandlers
from linbound.server.social.guilds import GuildHandlers
from linbound.server.social.inbox import Inbox
from linbound.server.social.router import PlayerRouter
from linbound.server.social.screening import ChatScreen
from linbound.server.social.ties import TieIndex
from linbound.server.tournaments.director import Director
from linbound.server.tournaments.referee import Referee
from linbound.server.tournaments.requests import TournamentHandlers
from linbound.server.tournaments.seating import Seating
from linbound.server.tournaments.tournaments import Tournaments
from linbound.store.tournaments.news import TournamentNews
from linbound.wire.community_events import Notice


class Cluster(Protocol):
    """Makes parts that reach other worlds too. `parts` are the arguments of the plain classes."""

    def make_worlds(self, *parts: Any) -> Worlds: ...

    def make_router(self, *parts: Any) -> PlayerRouter: ...

    def make_room_store(self, worker: Runner) -> RoomStore: ...


class Server:
    """One LinBound world. No part is given this object: each gets the few that it uses."""

    def __init__(
        self,
        settings: Settings,
        clock: IReactorTime,
        backend: Backend,
        room_store: RoomStore,
        games: Mapping[str, RoomGame],
        catalogue: Catalogue,
        drops: Drops,
        random: Random,
        cluster: Cluster | None = None,
    ) -> None:
        limits, play, now = settings.limits, settings.battle, backend.wall_time
        self.backend = backend
        self.outfits = outfits = Outfits(catalogue, games.values(), now)

        self.logins = logins = Logins(settings.daemon.name, settings.linbound)
        self.dispatcher = dispatcher = Dispatcher(clock, logins, backend.require_running)
        idle_timeout = settings.linbound.idle_timeout
        self.manager = manager = ConnectionManager(
            clock, drops, limits, idle_timeout, logins, dispatcher
        )
        self.rooms = rooms = Rooms(manager.outgoing, games, room_store.new_number, random)
        self.room_list = RoomList(clock, rooms, manager.outgoing)
        self.refresher = RoomRefresher(clock, rooms)

        make_worlds = cluster.make_worlds if cluster else Worlds
        self.worlds = worlds = make_worlds(clock, logins, manager.end)
        self.credentials = Credentials(clock, backend, limits)
        self.last_seen = LastSeen(clock, backend)
        gate = LoginGate(
            settings.linbound, logins, worlds, lambda each: self.recovery.has_seat(each)
        )
        self.accounts = AccountHandlers(
            settings.community,
            backend,
            manager,
            logins,
            self.credentials,
            gate,
            worlds,
            outfits.worn,
        )
        self.own_account = OwnAccountHandlers(
            clock, backend, logins, self.credentials, gate, worlds, self.last_seen
        )
        log_in, explain = self.accounts.log_in_bare, dispatcher.explain
        self.bare = BareDialect(
            clock, drops, settings, logins, manager.occupancy, log_in, explain, worlds
        )

        self.channels = channels = Channels(clock, manager.outgoing)
        self.ties = ties = TieIndex(manager.outgoing)
        self.chat = chat = ChatMemory(settings.community.remembered_lines)
        self.chat_screen = ChatScreen(clock, backend.require_running)
        make_router = cluster.make_router if cluster else PlayerRouter
        self.router = router = make_router(clock, logins, channels, ties, chat)
        self.community = community = Community(clock, backend, logins, worlds, router, ties)
        probe = manager.reachability.probe
        self.inbox = Inbox(clock, backend, logins, chat, probe, settings.community.motd)

        self.enforcement = Enforcement(logins, manager.end, now)
        self.rereader = Rereader(clock, backend, logins, worlds, community, self.enforcement)
        self.moderation = moderation = Moderation(backend, router, self.last_seen)
        self.registry = Registry(backend, worlds.keep_current, self.last_seen)

        self.recorder = recorder = Recorder(clock, backend, play, worlds.keep_current)
        starts, offer_seconds = limits.matches_per_minute, play.computer_offer_seconds
        self.matches = matches = Matches(
            clock, backend, rooms, recorder, outfits.effects, starts, random
        )
        self.drain = Drain(clock, matches)
        self.saver = RoomSaver(clock, manager.outgoing, room_store, matches)
        self.graces = GracePeriods(clock, play.restart_grace_seconds, logins, rooms, matches)
        self.recovery: Recovery = Recovery(
            clock,
            backend,
            room_store,
            rooms,
            matches,
            recorder,
            self.graces,
            self.saver.save,
            manager.end,
            random,
        )
        self.quick_match = QuickMatch(clock, rooms, matches, probe, offer_seconds, random)
        world = settings.daemon.name
        self.tournaments = tournaments = Tournaments(clock, backend, world, cluster is not None)
        self.referee = Referee(backend, tournaments, rooms.game, random)
        seating = Seating(clock, logins, rooms, play.pace, random)
        self.director = Director(clock, now, world, worlds, tournaments, seating, matches)
        self.status = ServerStatus(manager, logins, rooms, matches, self.quick_match)
        self.history = OverviewHistory(clock, self.status.overview)

        cooldown = settings.community.server_chat_cooldown
        shop = ShopHandlers(backend, outfits, worlds.keep_current)
        shop.on_dressed.connect(rooms.show_outfit)
        match_handlers = MatchHandlers(backend, games, rooms, matches)
        match_handlers.add_games_to(dispatcher)
        manager.on_input.connect(match_handlers.steer)
        dispatcher.add_handlers_of(
            manager,
            self.accounts,
            self.own_account,
            ChatHandlers(
                clock,
                backend,
                cooldown,
                community,
                router,
                channels,
                ties,
                chat,
                self.chat_screen,
                rooms.audience_of,
            ),
            FriendHandlers(backend, community, router),
            GuildHandlers(backend, community.approaches, router),
            ModerationHandlers(
                clock, backend, settings.community, logins, router, chat, moderation, self.registry
            ),
            RoomHandlers(
                clock, now, play.max_spectators, rooms, self.room_list, community, router, random
            ),
            match_handlers,
            self.quick_match,
            TournamentHandlers(clock, now, logins, tournaments, self.referee, self.director),
            RecordHandlers(backend),
            shop,
            self.status,
            self.history,
        )
        self._connect()
        self._connect_tournaments()
        self.recovery.take_on(room_store.load())
        tournaments.refresh()

    def apply_limits(self, limits: LimitsSettings) -> None:
        """Take on new limits while running."""
        self.manager.apply_limits(limits)
        self.credentials.apply_limits(limits)
        self.matches.starts.set_count(limits.matches_per_minute)

    def note_reload(self, changed: bool) -> None:
        """The games and the shop have read their files again."""
        self.refresher.refresh_all()
        if changed:
            notice = Notice("reloaded", "The host has changed the maps, the rules or the shop.", 0)
            self.channels.send_to_all(notice.encode(), ())

    def wind_down(self) -> None:
        """Refuse new work, and halt the matches."""
        self.backend.stopping = True
        self.quick_match.stop()
        self.director.stop()
        self.tournaments.stop()
        self.recovery.stop()
        self.refresher.stop()
        self.matches.stop()
        self.saver.save()
        self.rereader.stop()
        self.inbox.stop()

    def stop(self) -> None:
        """Close every connection, once the store has finished."""
        self.drain.stop()
        self.channels.stop()
        self.bare.stop()
        self.manager.stop()
        self.saver.stop()
        self.last_seen.stop()

    def _connect(self) -> None:
        """Listeners are called in order, which is the order of what a client is sent."""
        logins, rooms, community, queue = self.logins, self.rooms, self.community, self.quick_match
        channels, ties, enforcement, seen = (
            self.channels,
            self.ties,
            self.enforcement,
            self.last_seen.note,
        )
        self.manager.on_bare.connect(self.bare.datagram_received)
        self.bare.on_seen.connect(seen)
        logins.on_login.connect(
            seen,
            channels.join,
            ties.add,
            self.recovery.prepare_for,
            rooms.return_to_seat,
            self.graces.greet,
            enforcement.greet,
            self.inbox.greet,
            community.moved,
        )
        logins.on_logout.connect(
            seen,
            channels.leave,
            ties.remove,
            self._stop_browsing,
            community.logged_out,
            rooms.logged_out,
        )
        logins.on_reach_changed.connect(community.moved, rooms.note_reach, queue.reach_changed)
        for renamer in self.accounts, self.own_account:
            renamer.on_renaming.connect(queue.leave)
            renamer.on_renamed.connect(community.renamed)
        self.own_account.on_deleted.connect(self.moderation.forget)
        kick = Sanctioned.kick("This account has a new password. Log in with that.")
        self.accounts.on_secrets_changed.connect(lambda each: self.router.change([each], kick))
        self.worlds.on_outdated.connect(self.rereader.reread)
        self.worlds.on_evicted.connect(rooms.cut_off)
        self.router.on_change.connect(community.apply, enforcement.apply, self.inbox.apply)
        self.router.on_announced.connect(self.inbox.look_for_everyone)
        enforcement.on_silenced.connect(rooms.withdraw_names)
        self.moderation.on_deleted.connect(rooms.forget)
        self.moderation.on_drain.connect(lambda _: queue.stop(), self.drain.begin)
        self.moderation.on_drain_cancelled.connect(self.drain.call_off)
        self.matches.on_ended.connect(self.drain.review)
        self.matches.on_results.connect(self.graces.keep_results)
        self.drain.on_news.connect(self._announce)
        rooms.on_changed.connect(self.saver.note_change)
        self.matches.after_saving = self.saver.after_saving
        self.saver.on_lost.connect(self.recovery.give_up)
        rooms.on_moved.connect(self._stop_browsing, community.moved, self._review)

    def _connect_tournaments(self) -> None:
        tournaments, director = self.tournaments, self.director
        tournaments.on_changed.connect(director.note_tournament)
        tournaments.on_reported.connect(director.note_reported)
        tournaments.on_news.connect(self._announce_tournament)
        self.logins.on_login.connect(director.note_login)
        self.rooms.on_moved.connect(director.note_move)
        self.rooms.on_changed.connect(director.note_room)
        self.moderation.on_deleted.connect(lambda _: tournaments.refresh())
        self.enforcement.on_silenced.connect(tournaments.review_account)
        for renamer in self.accounts, self.own_account:
            renamer.on_renamed.connect(lambda each, _: tournaments.review_account(each.account.id))

    def _announce_tournament(self, news: TournamentNews) -> None:
        if news.kind != "decided":
            self.router.tell_everyone(Notice("tournament", news.sentence, 0).encode())

    def _announce(self, text: str) -> None:
        self.channels.send_to_all(Notice("announcement", text, 0).encode(), ())

    def _stop_browsing(self, player: Player, *_: object) -> None:
        self.quick_match.leave(player)
        self.room_list.forget(player.connection)

    def _review(self, player: Player) -> None:
        if not player.connection.closed:
            self.manager.reachability.review(player.connection)
