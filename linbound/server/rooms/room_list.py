"""Pushes the changes to a page of the room list, to those who are looking at it."""

from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.audience import Audience
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.outgoing import Outgoing
from linbound.wire.event import Event
from linbound.wire.lobby_events import PageCount, RoomGone, RoomInfo, RoomListed

PUSH_SECONDS = 1


@dataclass
class _Page:
    """What all the watchers of one page were last told."""

    watchers: Audience
    rows: dict[int, RoomInfo]
    page_count: int


class RoomList:
    """Compares each watched page once a second, so a busy room costs no more than a quiet one."""

    def __init__(self, clock: IReactorTime, rooms: Rooms, outgoing: Outgoing) -> None:
        self._rooms = rooms
        self._outgoing = outgoing
        self._pages: dict[tuple[str, int], _Page] = {}
        self._watching: dict[Connection, tuple[str, int]] = {}
        self._pushes = LoopingCall(self._push)
        self._pushes.clock = clock

    def watch(self, connection: Connection, game: str, number: int) -> list[Event]:
        """Watch this page and no other. Returns the messages that later pushes build on."""
        self.forget(connection)
        key = game, number
        if key not in self._pages:
            watchers = Audience(self._outgoing)
            self._pages[key] = _Page(watchers, self._rows(game, number), self._rooms.pages(game))
        page = self._pages[key]
        page.watchers.add(connection)
        self._watching[connection] = key
        if not self._pushes.running:
            self._pushes.start(PUSH_SECONDS, now=False)
        return [PageCount(page.page_count), *map(_listed, page.rows.values())]

    def forget(self, connection: Connection) -> None:
        key = self._watching.pop(connection, None)
        if key is None:
            return
        watchers = self._pages[key].watchers
        watchers.discard(connection)
        if not watchers:
            del self._pages[key]
        if not self._pages:
            self._pushes.stop()

    def _rows(self, game: str, number: int) -> dict[int, RoomInfo]:
        return {room.number: room.info() for room in self._rooms.page(number, game)}

    def _push(self) -> None:
        for (game, number), page in self._pages.items():
            rows, page_count = self._rows(game, number), self._rooms.pages(game)
            news: list[Event] = [RoomGone(room) for room in page.rows if room not in rows]
            news += [_listed(row) for room, row in rows.items() if page.rows.get(room) != row]
            if page_count != page.page_count:
                news.append(PageCount(page_count))
            page.rows, page.page_count = rows, page_count
            for event in news:
                page.watchers.send(event.encode())


def _listed(row: RoomInfo) -> Event:
    return RoomListed(**vars(row))
