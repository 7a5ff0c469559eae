"""`linbound map check`."""

from click.testing import CliRunner
from PIL import Image
from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.maps.loading import BUILT_IN
from linbound.battle.terminal.maps import maps
from tests.battle.maps.test_loading import picture
from tests.support.daemons import scratch_folder


def check(*arguments):
    return CliRunner().invoke(maps, ["check", *map(str, arguments)], catch_exceptions=False)


class CheckTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch_folder(self)
        picture().save(self.folder / "isle.png")

    def test_good(self):
        """The places are drawn on the ground, in the terminal or in a picture."""
        result = check(self.folder / "isle.png")
        self.assertEqual(result.exit_code, 0)
        self.assertRegex(result.output, r"isle.png can be played(?s:.*)36 places(?s:.*)v.*\n.*###")
        check(self.folder, "--pictures", self.folder / ".out")
        with Image.open(self.folder / ".out" / "isle-A-starts.png") as drawn:
            sky, pin, ground = (drawn.getpixel((32, y)) for y in (50, 110, 150))
        self.assertEqual(len({sky, pin, ground}), 3)

    def test_left_out(self):
        """Each cause is given, and ground that is too small is still drawn."""
        picture(size=(200, 200)).save(self.folder / "small.png")
        picture("RGB", "white", "black").save(self.folder / "photo.jpg")
        picture().save(self.folder / "canyon.png")
        result = check(self.folder)
        self.assertEqual(result.exit_code, 1)
        self.assertRegex(result.output, "small.png is left out.*level ground.*\n.*11 places")
        self.assertRegex(result.output, "photo.jpg is left out.*not a PNG")
        self.assertIn("canyon.png is left out: a built-in map has that name", result.output)

    def test_built_in(self):
        result = check(BUILT_IN / "highlands")
        self.assertEqual((result.exit_code, result.output.count("Side")), (0, 2))

    def test_wrong_input(self):
        """One line, and no file."""
        for arguments, cause in [
            ([self.folder / "absent"], "No such file"),
            ([scratch_folder(self)], "holds no map.xml"),
            ([self.folder, "--pictures", self.folder], "would become maps"),
        ]:
            result = check(*arguments)
            self.assertEqual(result.exit_code, 1)
            self.assertRegex(result.output, rf"\AError: .*{cause}.*\n\Z")
        self.assertEqual(len(list(self.folder.iterdir())), 1)
