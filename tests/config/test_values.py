"""What each kind of setting accepts and refuses."""

from linbound.config import DaemonSettings, load
from linbound.net.addresses import AddressSet
from tests.config.support import ConfigTestCase


class ValueTests(ConfigTestCase):
    def test_accepted(self):
        """Text becomes the value that the daemon works with."""
        for section, key, text, expected in [
            ("daemon", "name", "é" * 32, "é" * 32),
            ("daemon", "name", "👩\u200d💻\xa0club", "👩\u200d💻 club"),
            ("daemon", "interface", "ALL", ()),
            ("daemon", "interface", "127.0.0.1, [::1], 0::1,", ("127.0.0.1", "::1")),
            ("daemon", "trace", "Loopback,10.0.0.1", AddressSet.parse("loopback, 10.0.0.1")),
            ("daemon", "state_dir", "", DaemonSettings().state_dir),
            ("linbound", "port", "0", 0),
            ("linbound", "port", "OFF", None),
            ("linbound", "plaintext_from", "", None),
            ("linbound", "plaintext_from", "none", AddressSet.parse("none")),
            ("battle", "turn_seconds", "0.5", 0.5),
            ("battle", "pace", "0", 0),
            ("battle", "replays", "No", False),
            ("rendezvous", "enabled", "Yes", True),
            ("rendezvous", "enabled", "ON", True),
            ("limits", "messages_per_second", "1000000000", 10**9),
        ]:
            settings = load(None, [f"{section}.{key}={text}"]).settings
            self.assertEqual(getattr(getattr(settings, section), key), expected)

    def test_refused(self):
        """A bad value is refused with its file, its key and the cause."""
        for section, key, text, cause in [
            ("daemon", "name", "é" * 33, "at most 64 bytes"),
            ("daemon", "name", "a\x03b", "not printable"),
            ("daemon", "name", "", "must not be empty"),
            ("daemon", "state_dir", "a\0b", "not printable"),
            ("daemon", "interface", "localhost", "not a numeric address"),
            ("daemon", "plaintext_from", "wan", "'wan' is not an address"),
            ("linbound", "port", "65536", "'65536' should be less than or equal to 65535"),
            ("linbound", "port", "", "not a whole number"),
            ("linbound", "client_port", "0", "greater than or equal to 1"),
            ("linbound", "max_players", "50.000", "not a whole number"),
            ("linbound", "idle_timeout", "inf", "finite"),
            ("linbound", "idle_timeout", "5m", "valid number"),
            ("battle", "pace", "nan", "finite"),
            ("battle", "turn_seconds", "0", "greater than 0"),
            ("battle", "maps_dir", "absent", "No such file"),
            ("battle", "maps_dir", "linbound.ini", "Not a directory"),
            ("limits", "chats_per_second", "0", "greater than or equal to 1"),
        ]:
            path = self.write(f"[{section}]\n{key} = {text}")
            message = self.refusal(path)
            self.assertIn(f"{path}: [{section}] {key}: ", message)
            self.assertIn(cause, message)

    def test_levels(self):
        """A range of levels that admits nobody is refused."""
        self.assertEqual(
            self.refusal(None, "linbound.min_level=9", "linbound.max_level=8"),
            "--set: [linbound] min_level: min_level (9) is above max_level (8)",
        )

    def test_password_in_errors(self):
        """No error repeats a database password, even from a malformed or misplaced URL."""
        url = "postgresql://me:p@ss/secret@host/db?password=secret"
        for line in ("database = me:secret@host", f"databse = {url}", f"interface = {url}", url):
            self.assertNotIn("secret", self.refusal(self.write(f"[daemon]\n{line}")))

    def test_password_kept(self):
        """The daemon gets the URL whole, but no repr or later error shows its password."""
        url = "postgresql://me:secret%40@host/db"
        configuration = load(None, [f"daemon.database={url}"])
        self.assertEqual(configuration.settings.daemon.database, url)
        self.assertNotIn("secret", repr(configuration))
        self.assertNotIn("secret", str(configuration.error("daemon", "database", f"{url} is down")))
