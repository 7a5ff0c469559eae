"""The bot's settings, and a homeserver that is not well."""

import gc
import re

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred
from twisted.trial.unittest import TestCase
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from linbound.config import ConfigError
from linbound.config.matrix import MatrixSettings
from linbound.matrix.homeserver import Homeserver, RateLimited, Unavailable
from tests.matrix.support import watch_log
from tests.support.daemons import connect_client, free_tcp_port, scratch_folder, start_daemon
from tests.support.waiting import until

TOKEN = "syt_very_secret"


class Canned(Resource):
    """Gives every request the same answer, or none."""

    isLeaf = True

    def __init__(self, test, status, body=b"", **headers):
        super().__init__()
        self.answer, self.requests = (status, body, headers), []
        port = reactor.listenTCP(0, Site(self, timeout=None), interface="127.0.0.1")
        test.addCleanup(port.stopListening)
        self.url = f"http://127.0.0.1:{port.getHost().port}"

    def render(self, request):
        self.requests.append(request)
        status, body, headers = self.answer
        if status is None:
            return NOT_DONE_YET
        request.setResponseCode(status)
        for name, value in headers.items():
            request.setHeader(name.replace("_", "-"), value)
        return body


class ServiceTests(TestCase):
    timeout = 30

    def start(self, url, token=TOKEN, encoding="utf-8"):
        path = scratch_folder(self) / "token"
        if token is not None:
            path.write_text(token, encoding)
        settings = "enabled=yes", f"homeserver={url}", f"access_token_file={path}"
        return start_daemon(self, *(f"matrix.{each}" for each in settings))

    async def test_down(self):
        """With the homeserver down the log says so, and players of other services get in."""
        log, url = watch_log(self), f"http://127.0.0.1:{free_tcp_port()}"
        daemon = self.start(url)
        await connect_client(self, daemon.linbound.listeners.port, guest="visitor")
        for delay in 1, 2:
            line = f"again in {delay} s: the homeserver {url} cannot be reached: .*refused"
            await until(lambda line=line: re.search(line, "\n".join(log)))

    async def test_token_is_not_repeated(self):
        """Not even a homeserver that quotes the token gets it into the log."""
        log = watch_log(self)
        self.start(Canned(self, 401, b'{"error": "bad %s\\u001b"}' % TOKEN.encode()).url)
        await until(lambda: any(line.endswith(r"401: bad ***\x1b") for line in log))

    async def test_stop_while_waiting(self):
        """A homeserver that never answers does not hold up a stop, and is hung up on."""
        server = Canned(self, None)
        daemon = self.start(server.url)
        hung_up = (await until(lambda: server.requests))[0].notifyFinish()
        await daemon.stopService()
        await self.assertFailure(hung_up, Exception)

    async def test_stop_while_closing(self):
        """A stop that comes while idle connections are being closed logs no error."""
        server = Canned(self, 200, b'{"user_id": "@games:home.org"}')
        homeserver = Homeserver(reactor, server.url)
        await homeserver.whoami()
        channel = server.requests[0].transport
        closing = Deferred.fromCoroutine(homeserver.close())
        closing.cancel()
        await self.assertFailure(closing, CancelledError)
        await until(lambda: not channel.connected)
        del closing
        gc.collect()
        self.assertEqual(self.flushLoggedErrors(), [])

    def test_mistakes(self):
        """A missing or unfit homeserver or token stops the start, and says which."""
        url = "http://127.0.0.1:9"
        for arguments, cause in [
            ([""], r"\[matrix\] homeserver: give the URL"),
            (["example.org"], "must be a URL"),
            ([f"{url}/?access_token={TOKEN}"], "must be a URL"),
            ([url, None], "No such file or directory; `linbound matrix login`"),
            ([url, ""], "must hold only the token"),
            ([url, TOKEN, "utf-16"], "in UTF-8"),
        ]:
            message = str(self.assertRaises(ConfigError, self.start, *arguments))
            self.assertRegex(message, cause)
            self.assertNotIn(TOKEN, message)

    def test_allow(self):
        """By default only the bot's neighbours may invite it; a list replaces them."""
        users = "@ann:home.org", "@bob:away.org", "@cy:away.org", "@di:home.org.evil", "@e:x:8448"
        for allow, admitted in [
            ("", users[:1]),
            ("@bob:away.org, X:8448,", (users[1], users[4])),
            ("*", users),
        ]:
            admits = MatrixSettings(allow=allow).admits
            self.assertEqual(
                tuple(user for user in users if admits(user, "@bot:home.org")), admitted
            )
        self.assertRaises(ValueError, MatrixSettings, allow="@ann:a.org @bob:b.org")


class HomeserverTests(TestCase):
    async def error_from(self, server, kind):
        homeserver = Homeserver(reactor, server.url, TOKEN)
        try:
            with self.assertRaises(kind) as raised:
                await homeserver.whoami()
        finally:
            await homeserver.close()
        return raised.exception

    async def test_not_a_homeserver(self):
        """A proxy's error or some other site's page is a failure that may pass."""
        for answer in (502, b"<html>"), (404, b"{}"), (200, b"<html>"), (200, b"[]"):
            await self.error_from(Canned(self, *answer), Unavailable)

    async def test_redirect(self):
        """A redirect is not followed."""
        elsewhere = Canned(self, 200)
        await self.error_from(Canned(self, 307, Location=elsewhere.url), Unavailable)
        self.assertEqual(elsewhere.requests, [])

    async def test_retry_after(self):
        """The pause is read from the body, or else from the header."""
        for body, seconds in (b'{"retry_after_ms": 2500}', 2.5), (b"", 3):
            limit = await self.error_from(Canned(self, 429, body, Retry_After="3"), RateLimited)
            self.assertEqual(limit.seconds, seconds)
