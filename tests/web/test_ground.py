"""The ground's picture in Chromium."""

from twisted.trial.unittest import TestCase

from tests.support.browser import open_page, web_url
from tests.support.daemons import start_daemon

# Green ground in the lower half, under a sky of some colour.
_PAINT = """async (sky) => {
  const { Ground } = await import("/games/linbound/battle/ground.js");
  const { Mask } = await import("/games/linbound/battle/mask.js");
  const { sheet } = await import("/app/art/pen.js");
  const paint = sheet(16, 16);
  paint.fillStyle = sky;
  paint.fillRect(0, 0, 16, 8);
  paint.fillStyle = "#00ff00";
  paint.fillRect(0, 8, 16, 8);
  const picture = Object.assign(paint.canvas, { naturalWidth: 16, naturalHeight: 16 });
  const ground = new Ground(new Mask(16, 16, new Uint8Array(32).fill(255, 16)), picture);
  const screen = sheet(16, 16);
  ground.tiles.draw(screen, { x: 0, y: 0 }, 1);
  return [4, 12].map((y) => [...screen.getImageData(8, y, 1, 1).data]);
}"""


class GroundTests(TestCase):
    async def test_sky(self):
        """The sky is clear, whether the picture has it transparent or magenta."""
        page = await open_page(self, web_url(start_daemon(self, "web.enabled=yes"), "/site.json"))
        for sky in "transparent", "#ff00ff":
            self.assertEqual(await page.evaluate(_PAINT, sky), [[0, 0, 0, 0], [0, 255, 0, 255]])
        redrawn = _PAINT.replace("fill(255, 16)", "fill(255, 4)")
        [[*_, opacity], _] = await page.evaluate(redrawn, "#0000")
        self.assertEqual(opacity, 255, "ground that the picture has lost since the match began")
