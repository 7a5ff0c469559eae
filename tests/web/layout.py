"""Checking a page at a spread of sizes: nothing is tiny, covered or cut off.

To look at the screens, name a folder for their pictures in LINBOUND_SCREENSHOTS.
"""

import os
from pathlib import Path

TIGHTEST = [(320, 568), (568, 320), (1024, 768)]
SIZES = [*TIGHTEST, (390, 844), (640, 360), (667, 375), (768, 1024), (1280, 720)]
_LIMITS = {
    "leastControl": 32,
    "leastField": 120,
    "panels": ".bt-order li, .bt-gauges, .bt-score, .bt-tools, .bt-help, .bt-console, .bt-watch,"
    " .bt-chat form, .trouble, .toast",
}
_AUDIT = Path(__file__).with_name("layout.js").read_text()


async def layout_faults(page, screen, sizes=SIZES):
    """What is wrong with the screen that is on show, in words. The page keeps the last size."""
    # A dialog that has just opened keeps the buttons under the finger from a second tap.
    await page.locator("dialog button[style*=pointer-events]").first.wait_for(state="detached")
    faults = []
    for width, height in sizes:
        await page.set_viewport_size({"width": width, "height": height})
        where = f"{screen} {width}x{height}"
        faults += [f"{where}: {fault}" for fault in await page.evaluate(_AUDIT, _LIMITS)]
        if folder := os.environ.get("LINBOUND_SCREENSHOTS"):
            await page.screenshot(path=f"{folder}/{where}.png")
    return faults
