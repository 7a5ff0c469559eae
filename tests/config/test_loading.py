"""Which files are read, what overrides what, and whom an error names."""

from pathlib import Path

from linbound.config import Settings, load
from tests.config.support import ConfigTestCase


class LookupTests(ConfigTestCase):
    def test_no_file(self):
        """With no file anywhere, the defaults apply."""
        configuration = load(None, ())
        self.assertEqual((configuration.settings, configuration.files), (Settings(), ()))

    def test_order(self):
        """A named path beats ./etc, which beats the system folder if it holds linbound.ini."""
        system = self.write("", "system/any.ini")
        other = self.write("", "etc/other.ini")
        self.assertEqual(load(None, ()).files, (system,))
        local = self.write("", "etc/linbound.ini")
        self.assertEqual(load(None, ()).files, (local, other))
        named = self.write("", "named.conf")
        self.assertEqual(load(Path("named.conf"), ()).files, (named,))

    def test_folder(self):
        """A folder's ini files are merged; backups and hidden files are passed over."""
        self.write("[linbound]\nport = 1", "conf/a.ini")
        self.write("[linbound]\nmax_players = 2", "conf/B.INI")
        for name in ("a.ini~", "._a.ini", "a.ini.bak"):
            self.write("junk", f"conf/{name}")
        linbound = load(Path("conf"), ()).settings.linbound
        self.assertEqual((linbound.port, linbound.max_players), (1, 2))

    def test_nothing_there(self):
        """A named path that yields no file is an error."""
        self.assertIn("typo.ini: No such file", self.refusal(Path("typo.ini")))
        self.assertIn("holds no .ini file", self.refusal(self.folder))

    def test_set_in_two_files(self):
        """A key given in two files is refused, naming both."""
        first = self.write("[linbound]\nport = 1", "conf/a.ini")
        second = self.write("[linbound]\nport = 2", "conf/b.ini")
        self.assertEqual(
            self.refusal(first.parent), f"{second}: [linbound] port: already set in {first}"
        )

    def test_relative_paths(self):
        """A path is relative to its file, or in an override to the current folder."""
        path = self.write("[daemon]\nstate_dir = ../state\ndatabase = sqlite:///a.db")
        settings = load(path, ["battle.maps_dir=conf"]).settings
        self.assertEqual(settings.daemon.state_dir, self.folder / "state")
        self.assertEqual(settings.daemon.database, f"sqlite:///{path.parent}/a.db")
        self.assertEqual(settings.battle.maps_dir, self.folder / "conf")

    def test_home(self):
        """A leading ~ is the home folder."""
        settings = self.read("[daemon]\nstate_dir = ~/state")
        self.assertEqual(settings.daemon.state_dir, (Path.home() / "state").resolve())


class OriginTests(ConfigTestCase):
    def test_override(self):
        """The last override wins over earlier ones and over the file."""
        path = self.write("[linbound]\nport = 1")
        configuration = load(path, ["linbound.port=2", "LinBound.Port = 3"])
        self.assertEqual(configuration.settings.linbound.port, 3)

    def test_malformed_override(self):
        """An override without a section or a value is told the form to use."""
        for override in ("port=1", "linbound.port", "", "database=x://me:secret@a.b/c?d=e"):
            message = self.refusal(None, override)
            self.assertIn("write section.key=value", message)
            self.assertNotIn("secret", message)

    def test_is_default(self):
        """A setting that was given is not left at its default, even with the same value."""
        configuration = load(None, ["linbound.port=6545"])
        self.assertFalse(configuration.is_default("linbound", "port"))
        self.assertTrue(configuration.is_default("linbound", "send_port"))

    def test_later_error(self):
        """An error found after loading names where the value came from."""
        path = self.write("[linbound]\nport = 1")
        configuration = load(path, ["linbound.send_port=2"])
        origins = {"port": path, "send_port": "--set", "client_port": "default settings"}
        for key, origin in origins.items():
            error = configuration.error("linbound", key, "in use")
            self.assertEqual(str(error), f"{origin}: [linbound] {key}: in use")

    def test_unknown_names(self):
        """An unknown name gets the nearest, the right section, or failing that the choices."""
        for text, expected in {
            "[deamon]": "[deamon]: unknown section; did you mean daemon?",
            "[DEFAULT]\nport = 1": "[DEFAULT]: unknown section; expected one of daemon, ",
            "[linbound]\nmax-players = 1": "max-players: unknown key; did you mean max_players?",
            "[daemon]\npace = 1": "[daemon] pace: unknown key; it belongs in [battle]",
            "[daemon]\n\x1b[2J = 1": "\\x1b[2j: unknown key; expected one of name, ",
        }.items():
            self.assertIn(expected, self.refusal(self.write(text)))
