"""What a frame of the battle costs in Chromium, drawn without a graphics card."""

import shutil
from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from random import Random
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Route, sync_playwright

from benchmarks.report import Row
from linbound.battle.arsenal import arsenal
from linbound.battle.balance_file import default_balance
from linbound.battle.computer import choose_loadout, plan_turn
from linbound.battle.hosted import perform
from linbound.battle.maps import GameMap, load_maps
from linbound.battle.match import Battle
from linbound.battle.terms import Combatant, MatchRules
from linbound.wire.lobby_events import MapRow, RoomSettings, Seat
from linbound.wire.match_events import MatchStarted
from tools.write_events import as_decoded

LARGEST_MAP = "canyon"
SCREENS = {"1,280 x 720": (1280, 720, 1), "a phone, 390 x 844 at double density": (390, 844, 2)}
_TURNS = 24
_GAME_PATH = "/games/linbound/"
_ARGUMENTS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]

# Reading a pixel back makes Chromium paint now what it would otherwise put off.
_SHOW = """async ({events, rows, ...options}) => {
  const { BattleView } = await import("/games/linbound/battle/view.js");
  const schedule = requestAnimationFrame;
  window.costs = [];
  window.requestAnimationFrame = (draw) => schedule((now) => {
    const began = performance.now();
    draw(now);
    document.querySelector(".bt-field").getContext("2d").getImageData(0, 0, 1, 1);
    costs.push(performance.now() - began);
  });
  const view = new BattleView(document.body, {
    ...options, me: null, replay: true, mask: async () => rows, onFinished() {},
  });
  view.speed = 2;
  for (const event of events) view.feed(event);
}"""


def browser(seconds: float) -> Iterator[Row]:
    """Time every frame of a replay of eight players on the largest map."""
    work = f"Draw a frame of the battle on `{LARGEST_MAP}`"
    if (chromium := shutil.which("chromium")) is None:
        yield Row(work, "not measured", "Chromium is not installed")
        return
    game_map = load_maps(None)[0][LARGEST_MAP]
    match = play_match(game_map, "points")
    with sync_playwright() as playwright:
        running = playwright.chromium.launch(executable_path=chromium, args=_ARGUMENTS)
        for screen, size in SCREENS.items():
            page = open_blank_page(running, game_map, *size)
            page.evaluate(_SHOW, match)
            page.wait_for_selector("[data-flying=true]")
            yield _time_frames(page, f"{work}, {screen}", seconds)
            page.close()


def _time_frames(page: Page, work: str, seconds: float) -> Row:
    tools = page.context.new_cdp_session(page)
    page.evaluate("costs.length = 0")
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.wait_for_timeout(seconds * 1000)
    metrics = {
        each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]
    }
    costs = page.evaluate("costs")
    return Row(
        work,
        f"{metrics['TaskDuration'] * 1000 / len(costs):.1f} ms",
        f"the page's CPU time, painting included, with eight players and no graphics card;"
        f" by the clock p50 {median(costs):.1f} ms, p99 {quantiles(costs, n=100)[-1]:.1f} ms",
    )


def play_match(game_map: GameMap, room_type: str, players: int = 8) -> dict[str, Any]:
    """The first turns of a match between computers, with all that the view needs to show it."""
    balance, random, mask = default_balance(), Random(1), game_map.sides["A"]
    mobiles = [*balance.mobiles] * 2
    entrants = [
        Combatant(
            f"Player{n + 1}",
            "AB"[n % 2],
            (mobiles[n], mobiles[n + 1]),
            choose_loadout("normal", balance, None, random),
        )
        for n in range(players)
    ]
    match = Battle(mask, entrants, MatchRules(30, 20, "bigbomb", room_type), balance, random)
    events = [MatchStarted("", mask.hash), *match.start()]
    while not match.over and match.turn_number < _TURNS:
        events += match.begin_turn(0)
        if login := match.current:
            for action in plan_turn(match, login, "normal", random):
                events += perform(match, login, action, 0) if action else []
    return {
        "settings": as_decoded(RoomSettings(room_type, game_map.name, "A", 2, 4, 20, "bigbomb")),
        "seats": as_decoded(
            [Seat(each.login, each.team, True, *each.mobiles, "") for each in entrants]
        ),
        "arsenal": as_decoded(arsenal(balance)),
        "rows": as_decoded([MapRow(mask.width, mask.height, b64encode(mask.packed).decode())]),
        "events": as_decoded(events),
    }


def open_blank_page(
    running: Browser, game_map: GameMap, width: int, height: int, density: int, **options: Any
) -> Page:
    """A page whose every request is answered from the package's files, with no network."""

    def answer(route: Route) -> None:
        path = urlsplit(route.request.url).path
        if path == "/":
            blank = '<!doctype html><meta name=viewport content="width=device-width">'
            route.fulfill(
                content_type="text/html", body=f'{blank}<body style="margin:0;height:100vh">'
            )
        elif path.startswith("/maps/"):
            route.fulfill(path=game_map.pictures[path.rpartition("/")[2]])
        elif path.startswith(_GAME_PATH):
            route.fulfill(path=f"{files('linbound.battle')}/page/{path.removeprefix(_GAME_PATH)}")
        else:
            route.fulfill(path=f"{files('linbound.web')}/static{path}")

    page = running.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=density, **options
    )
    page.route("**/*", answer)
    page.goto("http://127.0.0.1/")
    return page
