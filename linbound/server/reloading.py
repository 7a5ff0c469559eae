"""Gives a running server the host's files as they are now."""

from collections.abc import Mapping

from twisted.logger import Logger

from linbound.config import ConfigError, Settings
from linbound.config.settings import sections
from linbound.game import RoomGame
from linbound.runtime.workers import Runner
from linbound.server.assembly import Server
from linbound.server.shop.catalogue import load_catalogue

_log = Logger(namespace="linbound")


def reloadable_settings(games: Mapping[str, RoomGame]) -> set[str]:
    """The settings that `reload_files` takes on, as `section.key`."""
    return {"shop.catalogue"} | {
        f"{name}.{key}"
        for game in games.values()
        for name, model in sections().items()
        if model is game.settings_model
        for key in game.reloadable
    }


async def reload_files(
    server: Server, games: Mapping[str, RoomGame], settings: Settings, worker: Runner
) -> list[str]:
    """Read on the worker, and return what has changed. What has a mistake stays as it was."""
    changes: list[str] = []
    for name, game in games.items():
        if game.reloadable and game.settings_model and not server.backend.stopping:
            with _log.failuresHandled("The game {name} failed to reload", name=name):
                put_to_use = await worker.run(game.reread, settings.section(game.settings_model))
                changes += put_to_use()
                for warning in game.warnings:
                    _log.warn("{problem}", problem=warning)
    try:
        catalogue = await worker.run(load_catalogue, games.values(), settings.shop.catalogue)
    except ConfigError as error:
        _log.warn("the catalogue stays as it was: {problem}", problem=str(error))
    else:
        if catalogue != server.outfits.catalogue:
            changes.append("the catalogue")
        server.outfits.catalogue = catalogue
    if not server.backend.stopping:
        server.note_reload(bool(changes))
    return changes
