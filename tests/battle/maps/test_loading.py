"""Reading maps from folders."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.maps import load_maps
from tests.battle.support import mask_of

BUILT_IN = ["highlands", "canyon", "glacier", "grotto", "skygarden"]
SIZE = (601, 200)
GROUND = (0, 120, 600, 199)
XML = """<?xml version="1.0" encoding="utf-8"?>
<resources>
  <author><name>The author</name></author>
  <surface name="foreground" file="absent.jpg" />
  <surface name="mapA" file="ground.png" />
  <name>Île</name>
  <sides>1</sides>
  <background_color>#2DBEFC</background_color>
</resources>
"""


def picture(mode="RGBA", air=(9, 9, 9, 0), ground=(0, 0, 0, 255), size=SIZE):
    image = Image.new(mode, size, air)
    image.paste(ground, (0, 120, *size))
    return image


class LoadingTests(SynchronousTestCase):
    def setUp(self):
        scratch = TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)

    def save(self, xml=XML, image=None, name="isle", encoding="utf-8", **options):
        folder = self.root / name
        folder.mkdir(exist_ok=True)
        (folder / "map.xml").write_text(xml, encoding)
        (image or picture()).save(folder / "ground.png", **options)
        return folder

    def assertReads(self, color="#2dbefc"):
        maps, reasons = load_maps(self.root)
        self.assertEqual((list(maps), reasons), ([*BUILT_IN, "isle"], []))
        isle = maps["isle"]
        self.assertEqual((isle.name, isle.title, isle.background_color), ("isle", "Île", color))
        hashes = {side: mask.hash for side, mask in isle.sides.items()}
        self.assertEqual(hashes, {"A": mask_of(GROUND, size=SIZE).hash})

    def assertLeftOut(self, cause, folder=None):
        maps, [reason] = load_maps(folder or self.root)
        self.assertEqual(list(maps), BUILT_IN)
        self.assertIn(cause, reason)
        self.assertTrue(reason.isprintable())

    def test_built_in(self):
        """With no folder there is the default map, with two different sides."""
        maps, reasons = load_maps(None)
        sides = maps["highlands"].sides
        self.assertEqual((list(sides), reasons), (["A", "B"], []))
        self.assertNotEqual(sides["A"].hash, sides["B"].hash)

    def test_kinds_of_png(self):
        """Every way that a PNG holds transparency gives the same ground, from half opaque up."""
        palette = picture("P", 1, 0)
        palette.putpalette([0, 0, 0, 255, 0, 255])
        for image, options in [
            (picture(), {}),
            (picture(air=(0, 0, 0, 127), ground=(0, 0, 0, 128)), {}),
            (picture("LA", (255, 0), (0, 255)), {}),
            (picture("RGB", (255, 0, 255), (0, 0, 0)), {"transparency": (255, 0, 255)}),
            (palette, {"transparency": 1}),
            (palette, {"transparency": b"\xf0\x10"}),
        ]:
            self.save(image=image, **options)
            self.assertReads()

    def test_magenta_sky(self):
        """Where no pixel is transparent, magenta is sky, whatever the PNG's mode."""
        palette = picture("P", 1, 0)
        palette.putpalette([0, 0, 0, 255, 0, 255, 9, 9, 9])
        for image, options in [
            (picture("RGB", "magenta", (255, 0, 254)), {}),
            (picture("RGB", "magenta", "black"), {"transparency": (1, 2, 3)}),
            (picture("RGBA", "magenta", "black"), {}),
            (palette, {}),
            (palette, {"transparency": 2}),
        ]:
            self.save(image=image, **options)
            self.assertReads()

    def test_magenta_ground(self):
        """Beside transparency, magenta is a colour like any other."""
        self.save(image=picture(ground="magenta"))
        self.assertReads()

    def test_as_editors_save(self):
        """Encodings, Windows line ends and padded values read as a clean file does."""
        for xml, encoding in [
            (XML.replace("\n", "\r\n"), "utf-8-sig"),
            (XML.replace("utf-8", "utf-16"), "utf-16"),
            (XML.replace("utf-8", "windows-1252"), "cp1252"),
            (XML.replace(">1<", ">\n 1\n<").replace("Île", " Île\n"), "utf-8"),
        ]:
            self.save(xml, encoding=encoding)
            self.assertReads()

    def test_optional_parts(self):
        """A map needs neither its count of sides nor a usable colour."""
        self.save(XML.replace("<sides>1</sides>", "").replace("#2DBEFC", "url(x)"))
        self.assertReads("#87ceeb")

    def test_lone_picture(self):
        """A PNG is a map of one side, named by its file, unless a folder has that name."""
        picture().save(self.root / "isle.PNG")
        (self.root / "._isle.PNG").touch()
        maps, reasons = load_maps(self.root)
        self.assertEqual((maps["isle"].title, list(maps["isle"].pictures)), ("isle", ["A"]))
        self.assertEqual(maps["isle"].sides["A"].hash, mask_of(GROUND, size=SIZE).hash)
        self.assertEqual(reasons, [])
        self.save()
        maps, reasons = load_maps(self.root)
        self.assertEqual(maps["isle"].title, "Île")
        self.assertEqual(reasons, ["map 'isle.PNG' is left out: another map has that name"])

    def test_clutter(self):
        """Stray files and tools' folders pass without remark."""
        self.save()
        (self.root / ".git").mkdir()
        (self.root / "__MACOSX").mkdir()
        (self.root / "notes.txt").touch()
        self.assertReads()

    def test_bad_description(self):
        """A faulty map.xml is reported with its cause."""
        for xml, cause in [
            (XML[:-5], "line 9"),
            (XML.replace("utf-8", "runes"), "unknown encoding"),
            (XML + " " * 70_000, "larger than"),
            (XML.replace(">1<", ">3<"), "1 or 2"),
            (XML.replace(">1<", ">2<"), "mapB"),
            (XML.replace("ground.png", "other&#10;.png"), "no such file"),
        ]:
            self.save(xml)
            self.assertLeftOut(cause)

    def test_bad_picture(self):
        """A picture that cannot be played on is reported with its cause."""
        for image, options, cause in [
            (picture(size=(4097, 130)), {}, "4096"),
            (picture("RGB", "white", "black"), {}, "no transparency"),
            (picture(ground=(0, 0, 0, 0)), {}, "level ground"),
            (picture(air=(0, 0, 0, 255)), {}, "no transparency"),
            (picture("RGB", (255, 1, 255), "black"), {}, "no transparency"),
            (picture("L", 255, 0), {}, "no transparency"),
            (picture("I;16", 65535, 0), {}, "no transparency"),
            (picture("P", 1, 0), {"transparency": 2}, "no transparency"),
            (picture(), {"format": "GIF"}, "not a PNG"),
        ]:
            self.save(image=image, **options)
            self.assertLeftOut(cause)

    def test_truncated_picture(self):
        """A picture that is cut short is reported by name."""
        path = self.save() / "ground.png"
        whole = path.read_bytes()
        for length in 0, 10, 20, 40, len(whole) // 2:
            path.write_bytes(whole[:length])
            self.assertLeftOut("ground.png")

    def test_outside(self):
        """A picture outside the map's folder is not read, by path or by link."""
        outside = self.root / ".outside.png"
        picture().save(outside)
        (self.save() / "link.png").symlink_to(outside)
        for name in "../.outside.png", str(outside), "link.png":
            self.save(XML.replace("ground.png", name))
            self.assertLeftOut("outside the map's folder")

    def save_with_background(self, name):
        return self.save(XML.replace("foreground", "background").replace("absent.jpg", name))

    def test_pictures(self):
        """The pictures that map.xml names are offered, and no others."""
        folder = self.save_with_background("sky.JPG").resolve()
        for name in "sky.JPG", "preview.png":
            Image.new("RGB", (8, 8)).save(folder / name)
        self.assertReads()
        self.assertEqual(
            load_maps(self.root)[0]["isle"].pictures,
            {"A": folder / "ground.png", "background": folder / "sky.JPG"},
        )

    def test_unfit_pictures(self):
        """Only a whole picture inside the folder is offered; the map plays without the rest."""
        folder = self.save()
        picture().save(self.root / ".outside.png")
        (folder / "link.png").symlink_to(self.root / ".outside.png")
        (folder / "notes.png").write_text("not for players")
        (folder / "short.png").write_bytes((folder / "ground.png").read_bytes()[:-40])
        picture().save(folder / "page.html", "PNG")
        Image.new("1", (4097, 1)).save(folder / "wide.png")
        for name, cause in [
            ("absent.png", "no such file"),
            ("../.outside.png", "outside"),
            ("link.png", "outside"),
            ("notes.png", "cannot identify"),
            ("short.png", "runcated"),
            ("page.html", "must end in"),
            ("wide.png", "4096"),
        ]:
            self.save_with_background(name)
            maps, [reason] = load_maps(self.root)
            self.assertEqual(list(maps["isle"].pictures), ["A"])
            self.assertIn(f"map 'isle': {name!r} is not shown", reason)
            self.assertIn(cause, reason)

    def test_names(self):
        """A name that is taken, too long or unsafe in a message is refused."""
        for name, cause in ("highlands", "built-in"), ("é" * 25, "48"), ("a\x03b", "printable"):
            folder = self.save(name=name)
            self.assertLeftOut(cause)
            folder.rename(self.root / f".{name}")

    def test_wrong_folder(self):
        """A missing folder, or one that is itself a map, is reported."""
        self.assertLeftOut("No such file", self.root / "absent")
        self.assertLeftOut("itself a map", self.save())

    def test_others_survive(self):
        """One bad map does not cost the others."""
        self.save()
        (self.root / "empty").mkdir()
        maps, reasons = load_maps(self.root)
        self.assertIn("isle", maps)
        self.assertEqual(reasons, ["map 'empty' is left out: map.xml: there is no such file"])
