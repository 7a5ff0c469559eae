"""The maps that matches are played on: those built in, and the host's."""

from linbound.battle.maps.folder import GameMap
from linbound.battle.maps.loading import load_maps

__all__ = ["GameMap", "load_maps"]
