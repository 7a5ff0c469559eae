"""What the web server answers over HTTP and HTTPS."""

import gzip
import json

from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase

from linbound.config import ConfigError
from linbound.web.documents import STATIC
from linbound.web.links import qr_code
from tests.support.daemons import scratch_folder, start_daemon
from tests.web.support import UPGRADE, dial, fetch, forwarded

PROXIED = "web.trusted_proxies=127.0.0.1"
STRANGER = "203.0.113.7"


class WebTestCase(TestCase):
    def serve(self, *settings):
        self.daemon = start_daemon(self, "web.enabled=yes", *settings)
        self.web = self.daemon.getServiceNamed("web")

    async def get(self, path, headers=None, **options):
        return await fetch(self, self.daemon, path, headers, **options)

    async def status(self, path, headers=None, **options):
        return (await self.get(path, headers, **options)).status

    async def site(self, headers=None, **options):
        return json.loads((await self.get("/site.json", headers, **options)).body)


class FileTests(WebTestCase):
    async def test_script(self):
        """A script has its type, is compressed for those who ask, and is not sent twice."""
        self.serve()
        path, text = "/wire/socket.js", (STATIC / "wire" / "socket.js").read_bytes()
        plain = await self.get(path, {"Accept-Encoding": "gzip;q=0"})
        packed = await self.get(path, {"Accept-Encoding": "br, gzip"}, tls=True)
        self.assertEqual((plain.body, gzip.decompress(packed.body)), (text, text))
        self.assertEqual(plain.headers["content-type"], "text/javascript; charset=utf-8")
        head = await self.get(path, method="HEAD")
        self.assertEqual(head.headers["content-length"], str(len(text)))
        self.assertEqual(await self.status(path, {"If-None-Match": plain.headers["etag"]}), 304)
        self.assertEqual(await self.status(path, {"If-None-Match": 'W/"older"'}), 200)

    async def test_headers(self):
        """Pages and errors alike have a strict policy, and name no software."""
        self.serve()
        for path, method in ("/winter.html", "GET"), ("/nothing", "GET"), ("*", "OPTIONS"):
            headers = (await self.get(path, method=method)).headers
            self.assertIn("default-src 'none'", headers["content-security-policy"])
            self.assertNotIn("unsafe", headers["content-security-policy"])
            self.assertEqual(headers["x-content-type-options"], "nosniff")
            self.assertNotIn("server", headers)

    async def test_nothing_else(self):
        """Folders, files outside the client, and games that are off are not found."""
        self.serve()
        for path in (
            *("/wire", "/wire/", "/../service.py", "/%2e%2e/service.py", "/%ff%00"),
            *("/maps/canyon/map.xml", "/maps/../A", "/ws/winter", "/.well-known/acme-challenge/a"),
            *("/games/linbound/", "/games/linbound/../match.py", "/games/winter/game.js"),
        ):
            self.assertEqual(await self.status(path), 404, path)
        self.assertEqual(await self.status("/", method="POST"), 405)

    async def test_pictures_in_a_row(self):
        """Requests sent together get a map's pictures whole and in order."""
        self.serve()
        pictures = self.daemon.linbound.games["linbound"].maps["canyon"].pictures
        stream = await dial(self, self.daemon, tls=True)
        for name in pictures:
            stream.ask(f"/maps/canyon/{name}")
        for path in pictures.values():
            self.assertEqual((await stream.response()).body, path.read_bytes())

    async def test_closing(self):
        """A client that asks for the connection to be closed first gets all of a large answer."""
        self.serve()
        picture = self.daemon.linbound.games["linbound"].maps["canyon"].pictures["A"].read_bytes()
        for tls in False, True:
            stream = await dial(self, self.daemon, tls)
            stream.ask("/maps/canyon/A", {"Connection": "close"})
            self.assertEqual((await stream.response()).body, picture)
            await stream.lost

    async def test_quiet(self):
        """The log says what to open, and nothing of requests, good or bad."""
        with capturedLogs() as events:
            self.serve()
            self.assertIn(
                f"To play, open http://127.0.0.1:{self.web.port}/", map(formatEvent, events)
            )
            events.clear()
            await self.get("/winter.html")
            self.assertEqual(await self.status("/ws/linbound"), 400)
            bad_key = UPGRADE | {"Sec-WebSocket-Protocol": "é"}
            self.assertEqual(await self.status("/ws/linbound", bad_key), 400)
        self.assertEqual([line for line in map(formatEvent, events) if "factory" not in line], [])

    async def test_acme(self):
        """A challenge is served over plain HTTP to anyone, and nothing else in the webroot is."""
        webroot = scratch_folder(self)
        folder = webroot / ".well-known" / "acme-challenge"
        folder.mkdir(parents=True)
        (folder / "to-ken_1").write_text("proof")
        (webroot / "secret").write_text("secret")
        (folder / "link").symlink_to(webroot / "secret")
        self.serve(f"web.acme_webroot={webroot}", "web.plaintext_from=none")
        answer = await self.get("/.well-known/acme-challenge/to-ken_1", {"Host": "example.org"})
        self.assertEqual(answer.body, b"proof")
        for name in "", "link", "absent", "..%2f..%2fsecret":
            self.assertEqual(await self.status(f"/.well-known/acme-challenge/{name}"), 404)


class LinkTests(WebTestCase):
    async def test_description(self):
        """site.json has the name, the games that are on, and both addresses."""
        self.serve("daemon.name=<Den>", "winter.enabled=yes")
        expected = {
            "name": "<Den>",
            "share_url": f"http://127.0.0.1:{self.web.port}/",
            "account_url": f"http://127.0.0.1:{self.web.port}/",
            "https_url": f"https://127.0.0.1:{self.web.tls_port}/",
            "secure": True,
            "games": ["linbound", "winter"],
            "room_games": [
                {"id": "linbound", "title": "LinBound", "files": ["game.js", "cover.js"]},
                {"id": "dungeon", "title": "Dungeon Escape", "files": ["view.js", "view.css"]},
            ],
        }
        self.assertEqual(await self.site(), expected)

    async def test_public_url(self):
        """Links and QR codes use `public_url`, however it was spelt."""
        self.serve("web.public_url=HTTPS://Play.Example.org:443/")
        self.assertEqual((await self.site())["share_url"], "https://play.example.org/")
        code = await self.get("/qr.svg?room=12")
        self.assertEqual(code.body, qr_code("https://play.example.org/#room=12"))
        self.assertEqual(await self.status("/qr.svg?room=x"), 400)

    def test_bad_settings(self):
        """An address with a path or no scheme, or trusting everyone, stops the start."""
        for setting in (
            "web.public_url=example.org",
            "web.public_url=https://example.org/game",
            "web.allowed_origins=*",
            "web.trusted_proxies=anywhere",
        ):
            error = self.assertRaises(ConfigError, self.serve, setting)
            self.assertIn(setting[4:].partition("=")[0], str(error))


class PolicyTests(WebTestCase):
    async def test_redirect(self):
        """Whoever must encrypt is sent to the same page over HTTPS, and never to another site."""
        self.serve("daemon.plaintext_from=none")
        https = f"https://127.0.0.1:{self.web.tls_port}"
        for path in "/?room=3", "//evil.example/":
            answer = await self.get(path)
            self.assertEqual((answer.status, answer.headers["location"]), (307, https + path))
        for path, headers in ("/", {"Host": "evil.example"}), ("@evil.example", {}):
            self.assertNotIn("location", (await self.get(path, headers)).headers)
        self.assertEqual(await self.status("/ws/linbound", UPGRADE), 403)
        self.assertEqual(await self.status("/ws/linbound", UPGRADE, tls=True), 101)

    async def test_game_that_must_encrypt(self):
        """A game's own `plaintext_from` holds for its WebSocket."""
        self.serve("winter.enabled=yes", "winter.plaintext_from=none")
        self.assertEqual(await self.status("/ws/winter", UPGRADE), 403)
        self.assertEqual(await self.status("/ws/linbound", UPGRADE), 101)

    async def test_origins(self):
        """Only our own pages, and those of listed sites, may open a WebSocket."""
        self.serve("web.allowed_origins=https://friend.example")
        for origin, status in {
            f"http://127.0.0.1:{self.web.port}": 101,
            "https://friend.example": 101,
            "http://friend.example": 403,
            "http://127.0.0.1:1": 403,
            "null": 403,
            "": 403,
        }.items():
            self.assertEqual(
                await self.status("/ws/linbound", UPGRADE | {"Origin": origin}), status
            )

    async def test_rebinding(self):
        """A stranger's name that points at this machine gets neither pages nor a WebSocket."""
        self.serve("web.public_url=http://ours.example")
        for name, served in ("evil.example", False), ("ours.example", True), ("den.local", True):
            headers = {"Host": name, "Origin": f"http://{name}"}
            statuses = [
                await self.status("/site.json", headers),
                await self.status("/ws/linbound", UPGRADE | headers),
            ]
            self.assertEqual(statuses, [200, 101] if served else [403, 403])

    async def test_tunnel(self):
        """From loopback, a public host gets no plain HTTP, and one of the LAN is for guests."""
        self.serve("web.public_url=https://play.example.org")
        for host in f"{STRANGER}:8080", "[2001:db8::1]", "play.example.org":
            answer = await self.get("/site.json", {"Host": host})
            self.assertEqual(answer.headers["location"], "https://play.example.org/site.json")
            self.assertEqual(await self.status("/ws/linbound", UPGRADE | {"Host": host}), 403)
            self.assertTrue((await self.site({"Host": host}, tls=True))["secure"])
        for host in "192.168.1.20:8080", "den", "den.local", "localhost.lan":
            self.assertFalse((await self.site({"Host": host}))["secure"], host)
        for host in "localhost:8080", "a.localhost", "127.0.0.2", "[::1]:1":
            self.assertTrue((await self.site({"Host": host}))["secure"], host)

    async def test_tunnel_from_the_lan(self):
        """Where the LAN must encrypt, it cannot get round that through a forwarder here."""
        headers = UPGRADE | {"Host": "192.168.1.20"}
        for section in "daemon", "web", "linbound":
            self.serve(f"{section}.plaintext_from=loopback")
            self.assertEqual(await self.status("/ws/linbound", headers), 403)

    async def test_listed_tunnel(self):
        """An address that `plaintext_from` lists brings guests under a public host too."""
        self.serve("daemon.plaintext_from=lan, 127.0.0.1")
        self.assertFalse((await self.site({"Host": STRANGER}))["secure"])
        self.assertEqual(await self.status("/ws/linbound", UPGRADE | {"Host": STRANGER}), 101)

    async def test_unlisted_proxy(self):
        """What an unlisted proxy on this machine passes on is not taken for local."""
        self.serve()
        answer = await self.get("/site.json", forwarded(STRANGER, "https"))
        self.assertEqual(answer.status, 403)
        self.assertIn(b"trusted_proxies", answer.body)

    async def test_trusted_proxy(self):
        """A visitor is who the proxy saw, whatever the visitor claimed."""
        self.serve(PROXIED, "web.public_url=https://play.example.org")
        self.assertTrue((await self.site(forwarded(STRANGER, "https")))["secure"])
        for neighbour in "192.168.1.9", "127.0.0.1":
            self.assertFalse((await self.site(forwarded(neighbour)))["secure"])
        answer = await self.get("/", forwarded(f"192.168.1.9, {STRANGER}", "https, http"))
        self.assertEqual(answer.headers["location"], "https://play.example.org/")

    async def test_silent_proxy(self):
        """A trusted proxy that does not say who asked, or how, is refused."""
        self.serve(PROXIED)
        for headers in {}, {"X-Forwarded-For": STRANGER}, forwarded("unknown", "https"):
            self.assertEqual(await self.status("/site.json", headers), 400)

    async def test_anywhere(self):
        """`anywhere` opens plain HTTP to strangers only if `[web]` itself says so."""
        for section, status in ("daemon", 403), ("web", 101):
            self.serve(PROXIED, f"{section}.plaintext_from=anywhere")
            self.assertEqual(
                await self.status("/ws/linbound", UPGRADE | forwarded(STRANGER)), status
            )
