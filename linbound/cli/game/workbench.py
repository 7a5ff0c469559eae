"""The daemon of `linbound game dev`: a real one, with a page that shows every seat."""

import faulthandler
import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import click
from twisted.internet.task import LoopingCall
from twisted.logger import ILogObserver, LogEvent, LogLevel, formatEvent, globalLogBeginner
from zope.interface import implementer

from linbound.cli.game.project import Project, ProjectError, in_full
from linbound.cli.game.reloader import POLL_SECONDS, file_stamps
from linbound.config import load
from linbound.config.errors import printable
from linbound.daemon import Daemon
from linbound.game import Game
from linbound.game.installed import MAX_SEATS, InvalidGame, load_game, page_of
from linbound.runtime.services import installed_services
from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Room
from linbound.web.documents import Document, read_folder
from linbound.web.pages import Pages
from linbound.wire.codes import Refusal

_PAGE = Path(__file__).with_name("page")
_STUCK_SECONDS = 10


@implementer(ILogObserver)
class Workbench:
    """Watches the game and the log, and tells the page what to show in /dev/status.json."""

    def __init__(self, game_id: str, players: int) -> None:
        self._id = game_id
        self._players = players
        self._game: Game | None = None
        self._problem = ""
        self._problems = 0
        self._page_stamps: object = None
        self._page_version = 0
        self._started = False

    def load(self, scratch: Path) -> None:
        """Whatever is wrong with the game, the daemon must start, so that the page can say it."""
        try:
            project = Project.read(Path.cwd())
            project.make_importable()
            game = load_game(project.entry(self._id))
            if not isinstance(game, Game):
                raise InvalidGame("it is a RoomGame. Install it, and run `twistd -n linbound`")
            seats = game.seats or range(1, MAX_SEATS + 1)
            self._players = self._players or next((each for each in seats if each > 1), 1)
            if self._players not in seats:
                raise ProjectError(f"It does not seat {self._players}, as --players asks.")
        except (Exception, SystemExit) as error:
            self._report(f"The game {self._id} does not load.", error)
        else:
            project.pose_as_installed(scratch)
            self._game = game

    def __call__(self, event: LogEvent) -> None:
        if event["log_level"] >= LogLevel.warn:
            failure = event.get("log_failure")
            if failure or str(event.get("game")) == self._id:
                self._report(printable(formatEvent(event)), failure and failure.value)

    def tend(self, daemon: Daemon, pages: Pages) -> None:
        """Serve the page's files afresh if they have changed, and start the first match."""
        faulthandler.dump_traceback_later(_STUCK_SECONDS)  # Shows where an endless loop is.
        server, game = daemon.linbound.server, self._game
        if game and (page := page_of(game)):
            stamps = file_stamps(page, lambda name: True)
            if stamps != self._page_stamps:
                try:
                    pages.add(read_folder(page, f"games/{self._id}/"))
                except OSError:
                    return  # It is being saved.
                self._page_stamps, self._page_version = stamps, self._page_version + 1
        room = next((room for room in server.rooms if room.game == self._id), None)
        # With options, the owner is left to choose them.
        if game and room and not (self._started or game.options):
            self._start_when_ready(room, server.matches)
        status = {
            "run": os.getpid(),
            "page": self._page_version,
            "game": self._id,
            "title": game.title if game else self._id,
            "players": self._players if game else 0,
            "room": room and room.number,
            "problem": self._problem,
            "problems": self._problems,
        }
        pages.add({"dev/status.json": Document.of(".json", json.dumps(status).encode())})

    def _start_when_ready(self, room: Room, matches: Matches) -> None:
        with suppress(Refusal):
            if not room.match and len(room.people) >= self._players:
                room.require_ready()
                matches.start(room)
                self._started = True
        self._started |= room.match is not None

    def _report(self, sentence: str, error: BaseException | None) -> None:
        self._problem = f"{sentence}\n{in_full(error)}" if error else sentence
        self._problems += 1
        click.echo(self._problem, err=True)


def main(scratch: str, port: str, game_id: str, players: str) -> None:
    from twisted.internet import reactor as default_reactor  # Importing it installs it.

    reactor: Any = default_reactor
    Thread(target=_end_with_parent, args=[scratch], daemon=True).start()
    bench = Workbench(game_id, int(players))
    bench.load(Path(scratch))
    globalLogBeginner.beginLoggingTo([bench], redirectStandardIO=False)
    no_settings = Path(scratch, "linbound.ini")
    no_settings.touch()
    daemon = Daemon(reactor, load(no_settings, _settings(Path(scratch, "state"), port)))
    pages = daemon.namedServices["web"].pages
    pages.add(read_folder(_PAGE, "dev/"))
    daemon.startService()
    LoopingCall(bench.tend, daemon, pages).start(POLL_SECONDS)
    reactor.callWhenRunning(click.echo, f"Open http://localhost:{port}/dev/ to play {game_id}.")
    reactor.run()


def _settings(state_dir: Path, port: str) -> list[str]:
    return [
        f"daemon.state_dir={state_dir}",
        "daemon.interface=127.0.0.1",
        "linbound.port=0",
        "linbound.tls_port=off",
        "metrics.port=off",
        f"web.port={port}",
        "web.tls_port=off",
        *(f"{name}.enabled=no" for name in installed_services()),
    ]


def _end_with_parent(scratch: str) -> None:
    """Exit when standard input closes, which it does however the parent dies."""
    os.read(0, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
