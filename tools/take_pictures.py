"""Retakes the pictures in docs/playing.md, by playing on a daemon of its own in Chromium."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SETTINGS = (
    "daemon.interface=127.0.0.1",
    "linbound.port=0",
    "linbound.tls_port=0",
    "metrics.port=off",
    "netgame.enabled=no",
    "winter.enabled=no",
    "web.port=0",
    "web.tls_port=0",
    "web.public_url=https://play.example.org",
)
CHROMIUM_ARGUMENTS = (
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
HOSTS = (
    ("Biscuit", "Sunday shelling", "Red Canyon", "anyone for two against two?"),
    ("Marlow", "Beginners welcome", "Sky Garden", "after this one, my teapot is winning"),
    ("Pixel", "No ducks allowed", "Aurora Glacier", "that wind was personal"),
    ("Okra", "Mind the roof", "Glowcap Grotto", "room 4 has seats"),
)


@contextmanager
def daemon() -> Iterator[str]:
    """Yield the address of a daemon that uses none of the user's settings or state."""
    with TemporaryDirectory() as folder:
        empty = Path(folder, "linbound.ini")
        empty.touch()
        twistd = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
        settings = [f"--set={each}" for each in (f"daemon.state_dir={folder}/state", *SETTINGS)]
        command = [*twistd, "-n", "--pidfile=", "linbound", "-c", str(empty), *settings]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                for line in process.stdout or ():
                    if found := re.search(r"web listens on HTTP \S+:(\d+)", line):
                        yield f"http://127.0.0.1:{found[1]}/"
                        return
                raise SystemExit("The daemon did not start.")
            finally:
                process.terminate()


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).first.click()


def enter(browser: Browser, url: str, name: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    page.locator(".lobby").wait_for()
    return page


def open_room(page: Page, name: str, map_title: str) -> None:
    press(page, "Create a room")
    page.get_by_label("Room name").fill(name)
    page.keyboard.press("Enter")
    press(page, "Change map")
    page.get_by_role("dialog").get_by_role("button", name=map_title).first.click()


def save(picture: bytes, name: str) -> None:
    IMAGES.mkdir(exist_ok=True)
    image = Image.open(BytesIO(picture)).convert("RGB")
    # A palette keeps the file small, and only this second pass dithers the sky's gradient.
    palette = image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4)
    image.quantize(palette=palette).save(IMAGES / name, optimize=True)


def take_lobby(browser: Browser, url: str, page: Page) -> None:
    for login, room, map_title, line in HOSTS:
        host = enter(browser, url, login)
        host.get_by_label("Message").fill(line)
        host.keyboard.press("Enter")
        open_room(host, room, map_title)
        host.close()
    page.get_by_text(HOSTS[-1][2]).wait_for()
    page.wait_for_function("() => [...document.images].every((image) => image.complete)")
    save(page.screenshot(), "lobby.png")


def take_battle(page: Page) -> None:
    """The picture is of the player's second shot, when the first round has left its craters."""
    open_room(page, "Picture day", "Highlands")
    press(page, "Duck")
    for item in "Dual", "Health pack", "Teleport":
        page.get_by_role("button", name=f"Take {item}", exact=True).click()
    for team in "ABB":
        page.locator(f".team-{team}").get_by_role("button", name="Add computer").click()
        page.get_by_role("dialog").get_by_role("button", name="Easy").click()
    press(page, "Start")
    press(page, "Whole map")
    for weapon in "12":
        page.locator('[data-action="fire"]:enabled').wait_for(timeout=120_000)
        page.wait_for_timeout(2500)
        page.keyboard.press(weapon)
        page.keyboard.press("Space", delay=1500)
        page.locator('[data-flying="true"]').wait_for()
    page.wait_for_timeout(1000)
    save(page.screenshot(), "battle.png")


def take_dungeon(page: Page) -> None:
    press(page, "Dungeon Escape")
    page.locator(".game-name").wait_for()
    press(page, "Create a room")
    page.keyboard.press("Enter")
    for _ in range(3):
        press(page, "Add computer")
        page.get_by_role("dialog").get_by_role("button", name="Easy").click()
    press(page, "Start")
    for direction in "up", "left", "left", "down", "right":
        press(page, f"Move {direction}")
        page.get_by_text("Waiting for").wait_for()
    page.get_by_text("Your turn").wait_for()
    page.wait_for_timeout(300)
    save(page.screenshot(), "dungeon.png")


def main() -> None:
    with daemon() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_ARGUMENTS
        )
        page = enter(browser, url, "Juniper")
        take_lobby(browser, url, page)
        take_battle(page)
        take_dungeon(enter(browser, url, "Fennel"))


if __name__ == "__main__":
    main()
