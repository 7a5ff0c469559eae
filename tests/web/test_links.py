"""The address that a host is given to share with the LAN."""

import json
from http import HTTPStatus
from ipaddress import ip_address
from types import SimpleNamespace

from ifaddr import IP
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase

from linbound.web import links
from tests.support.daemons import start_daemon
from tests.web.support import fetch

LAPTOP = {
    "lo": ["127.0.0.1"],
    "docker0": ["172.17.0.1"],
    "wlan0": ["169.254.3.4", "203.0.113.7", "192.168.1.20"],
}


class LanLinkTests(TestCase):
    def serve(self, adapters, *settings):
        """The adapters are only named in links; nothing is sent to them."""
        found = [
            SimpleNamespace(name=name, ips=[IP(each, 24, name) for each in addresses])
            for name, addresses in adapters.items()
        ]
        self.patch(links.ifaddr, "get_adapters", lambda: found)
        with capturedLogs() as events:
            self.daemon = start_daemon(self, "web.enabled=yes", "daemon.interface=all", *settings)
        self.log = [formatEvent(event) for event in events]
        self.web = self.daemon.getServiceNamed("web")

    async def shared(self, headers=None, tls=False):
        answer = await fetch(self, self.daemon, "/site.json", headers, tls=tls)
        return json.loads(answer.body)["share_url"]

    async def test_lan(self):
        """The log, the lobby and the QR code give the LAN address of a real adapter."""
        self.serve(LAPTOP)
        url = f"http://192.168.1.20:{self.web.port}/"
        self.assertIn(f"To play, open http://127.0.0.1:{self.web.port}/", self.log)
        self.assertIn(f"To play from another device, open {url}", self.log)
        self.assertEqual(await self.shared(), url)
        self.assertEqual((await fetch(self, self.daemon, "/qr.svg")).body, links.qr_code(url))
        self.assertNotIn(ip_address("169.254.3.4"), links.own_addresses())

    async def test_mapped(self):
        """Through a mapped address or port, links and QR codes keep what the visitor used."""
        self.serve(LAPTOP)
        for scheme, host in (
            ("http", "192.168.1.20:8080"),
            ("http", "den.local"),
            ("https", "192.168.1.20:8443"),
            ("https", f"192.168.1.1:{self.web.tls_port}"),
            ("https", f"203.0.113.7:{self.web.tls_port}"),
            ("https", "play.example.org:8443"),
        ):
            headers, tls, url = {"Host": host}, scheme == "https", f"{scheme}://{host}/"
            self.assertEqual(await self.shared(headers, tls), url)
            code = await fetch(self, self.daemon, "/qr.svg?room=3", headers, tls=tls)
            self.assertEqual(code.body, links.qr_code(f"{url}#room=3"))

    async def test_neighbour_on_https(self):
        """A neighbour who came straight to HTTPS passes on the address that needs no warning."""
        self.serve(LAPTOP)
        shared = await self.shared({"Host": f"192.168.1.20:{self.web.tls_port}"}, tls=True)
        self.assertEqual(shared, f"http://192.168.1.20:{self.web.port}/")

    async def test_secret_links(self):
        """A link on which a password is typed is to HTTPS, even where the LAN may go without."""
        self.serve(LAPTOP)
        code = await fetch(self, self.daemon, "/qr.svg", {"Link-Fragment": "#password=a_B-9"})
        url = f"https://192.168.1.20:{self.web.tls_port}"
        self.assertEqual(
            (code.body, self.web.secure_url), (links.qr_code(f"{url}/#password=a_B-9"), url)
        )
        other = await fetch(self, self.daemon, "/qr.svg", {"Link-Fragment": "elsewhere"})
        self.assertEqual(other.status, HTTPStatus.BAD_REQUEST)

    async def test_members_only(self):
        """Members have logged in over HTTPS, so every link leads there, whoever shows it."""
        self.serve(LAPTOP, "community.registration=invitation")
        url = f"https://192.168.1.20:{self.web.tls_port}"
        self.assertEqual(self.web.url, url)
        self.assertIn(f"To play, open http://127.0.0.1:{self.web.port}/", self.log)
        for headers, tls in (
            (None, False),
            ({"Host": f"192.168.1.20:{self.web.port}"}, False),
            ({"Host": f"192.168.1.20:{self.web.tls_port}"}, True),
        ):
            code = await fetch(self, self.daemon, "/qr.svg?tournaments=1", headers, tls=tls)
            self.assertEqual(code.body, links.qr_code(f"{url}/#tournaments=1"))

    async def test_must_encrypt(self):
        """Where the LAN may not use plain HTTP, its link is to HTTPS."""
        self.serve(LAPTOP, "daemon.plaintext_from=loopback")
        self.assertEqual(await self.shared(), f"https://192.168.1.20:{self.web.tls_port}/")

    async def test_no_network(self):
        """With only loopback, no other device is promised a link."""
        self.serve({"lo": ["127.0.0.1"]})
        self.assertEqual(await self.shared(), f"http://127.0.0.1:{self.web.port}/")
        self.assertNotIn("another device", "".join(self.log))
