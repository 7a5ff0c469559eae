"""The files that hosts and players edit. Each reads, or gets an error on one line."""

from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from fuzz.target import target
from linbound.battle.game import Artillery
from linbound.battle.host_balance import load_balance
from linbound.battle.maps.folder import read_map
from linbound.config import ConfigError, Settings, load
from linbound.config.settings import sections
from linbound.config.template import default_texts, effective_settings
from linbound.net.pins import remember
from linbound.server.shop.catalogue import load_catalogue


@contextmanager
def _saved(data, name="linbound.ini"):
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        try:
            yield path
        except ConfigError as error:
            assert str(error).isprintable()


def _section(name):
    keys = default_texts(sections()[name]).items()
    return f"[{name}]\n" + "".join(f"{key} = {text}\n" for key, text in keys)


@target(*map(_section, sections()), '\ufeff[Daemon]\r\nNAME = "Server #1" ; comment\r\n')
def settings(data):
    with _saved(data) as path:
        effective_settings(load(path, []))


@target("[mobiles tank]\nlife = 900\nmin_angle = 10\nmax_angle = 60\n[items dual]\nslots = 2\n")
def balance(data):
    with _saved(data) as path:
        load_balance(path)


@cache
def _artillery():
    return Artillery(Settings().battle)


@target("[cap]\nname = Cap\nslot = head\nday = 5\nweek = none\n[paper_hat]\nfor_sale = no\n")
def catalogue(data):
    with _saved(data) as path:
        load_catalogue([_artillery()], path)


@cache
def _ground():
    picture, file = Image.new("RGBA", (601, 200)), BytesIO()
    picture.paste((0, 0, 0, 255), (0, 120, 601, 200))
    picture.save(file, "PNG")
    return file.getvalue()


@target(
    '<?xml version="1.0" encoding="utf-8"?><resources><surface name="mapA" file="a.png"/>'
    '<surface name="preview" file="../b.jpg"/><name>Île</name><sides>1</sides>'
    "<background_color>hsl(10,20%,30%)</background_color></resources>"
)
def map_xml(data):
    with _saved(data, "map.xml") as path:
        path.with_name("a.png").write_bytes(_ground())
        try:
            game_map = read_map(path.parent, known_good=True)
        except ValueError:
            return
        assert all(each.parent.samefile(path.parent) for each in game_map.pictures.values())
        assert len(game_map.background_color) == len("#rrggbb")


@target("example.org:1 SHA256:AB:CD\r\nexample.org:2 root")
def known_servers(data):
    """Once a server is known, a later proof changes nothing."""
    with _saved(data) as path, suppress(UnicodeError):
        known = remember(path, "example.org:1", "abcd") or {"abcd"}
        assert remember(path, "example.org:1", "ef01") == known
