"""The webhook, against a mock on loopback."""

import hmac
import json
from base64 import b64encode

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.task import Clock
from twisted.logger import formatEvent
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from linbound.config import load
from linbound.config.template import effective_settings
from linbound.hooks import Report
from linbound.ops.hooks import webhook
from linbound.ops.hooks.posts import encode_post
from linbound.ops.hooks.webhook import RETRY_SECONDS, Webhook
from linbound.wire.codes import Code
from tests.config.support import ConfigTestCase
from tests.ops.hooks.test_process import LoggingTestCase
from tests.support.daemons import connect_client, start_daemon, start_match
from tests.support.waiting import until

KEY = b"0123456789abcdef01234567"


def report(number, reason="rude"):
    return Report(number, "ann", "bob", reason)


class Endpoint(Resource):
    isLeaf = True

    def __init__(self, test):
        super().__init__()
        self.requests = DeferredQueue()
        site = Site(self, timeout=None)
        site.log = lambda request: None
        port = reactor.listenTCP(0, site, interface="127.0.0.1")
        test.addCleanup(port.stopListening)
        test.addCleanup(until, lambda: not self.open)
        self.open = set()
        self.url = f"http://127.0.0.1:{port.getHost().port}/hook/SECRET"

    def render_POST(self, request):
        request.body = request.content.read()
        request.post = json.loads(request.body)
        self.open.add(request)
        request.notifyFinish().addBoth(lambda _: self.open.remove(request))
        self.requests.put(request)
        return NOT_DONE_YET

    async def answer(self, status=204, **headers):
        request = await self.requests.get()
        request.setResponseCode(status)
        for name, value in headers.items():
            request.setHeader(name.replace("_", "-"), value)
        request.finish()
        return request


class DeliveryTests(LoggingTestCase):
    def setUp(self):
        super().setUp()
        self.endpoint, self.clock = Endpoint(self), Clock()

    def start(self):
        self.webhook = Webhook(reactor, self.endpoint.url, KEY, lambda: 1_800_000_000)
        self.webhook._reactor = self.clock

    def tearDown(self):
        self.assertNotIn("SECRET", "".join(map(formatEvent, self.events)))

    async def pause(self, seconds):
        due = self.clock.seconds() + seconds
        await until(lambda: [each.getTime() for each in self.clock.getDelayedCalls()] == [due])
        self.clock.advance(seconds)

    async def test_retries_are_bounded(self):
        """Each has the same ID, and a 429 may ask for a longer pause."""
        self.start()
        for number in 1, 2:
            self.webhook.post(report(number))
        tries = [await self.endpoint.answer(429, Retry_After="2.5")]
        for seconds in 2.5, *RETRY_SECONDS[1:]:
            await self.pause(seconds)
            tries.append(await self.endpoint.answer(503))
        self.assertEqual(len({each.getHeader("webhook-id") for each in tries}), 1)
        self.assertEqual((await self.endpoint.answer()).post["data"]["number"], 2)
        await self.logs("dropped a post: it answered 503")
        await self.webhook.stop()

    async def test_refusal_and_redirect_are_final(self):
        self.start()
        for number, status in enumerate((404, 307, 200)):
            self.webhook.post(report(number))
            request = await self.endpoint.answer(status, Location=self.endpoint.url)
            self.assertEqual(request.post["data"]["number"], number)
        await self.webhook.stop()

    async def test_silent_endpoint(self):
        """An attempt times out, the queue keeps the newest, and a stop does not wait for long."""
        self.patch(webhook, "MOST_WAITING", 2)
        self.start()
        for number in range(6):
            self.webhook.post(report(number))
        await self.endpoint.requests.get()
        await self.pause(webhook.TIMEOUT_SECONDS)
        await self.pause(RETRY_SECONDS[0])
        numbers = [(await self.endpoint.answer()).post["data"]["number"] for _ in range(2)]
        self.assertEqual(numbers, [0, 4])
        await self.endpoint.requests.get()
        stopping = Deferred.fromCoroutine(self.webhook.stop())
        self.clock.advance(webhook.GOODBYE_SECONDS)
        self.successResultOf(stopping)
        self.assertEqual(self.clock.getDelayedCalls(), [])

    async def test_daemon(self):
        """A result is signed and links to its replay, and a report goes to its own address."""
        url, secret = self.endpoint.url, f"whsec_{b64encode(KEY).decode()}"
        settings = f"webhook.url={url}", f"webhook.reports_url={url}2", f"webhook.secret={secret}"
        port = start_daemon(self, "web.enabled=yes", *settings).linbound.listeners.port
        ann, bob = [await connect_client(self, port, name) for name in ("ann", "bob")]
        await start_match(ann, bob)
        await bob.leave_room()
        request = await self.endpoint.answer()
        self.assertRegex(
            request.post["content"],
            r"^LinBound on highlands: ann beat bob.\nhttp://127.0.0.1:\d+/#replay=\w+$",
        )
        signed = "{}.{}.".format(*map(request.getHeader, ("webhook-id", "webhook-timestamp")))
        digest = b64encode(hmac.digest(KEY, signed.encode() + request.body, "sha256"))
        self.assertEqual(request.getHeader(b"webhook-signature"), b"v1," + digest)
        await ann.request(Code.REPORT, "bob", "left")
        request = await self.endpoint.answer()
        self.assertEqual((request.path, request.post["type"]), (b"/hook/SECRET2", "report"))
        self.assertNotIn(b"ann", request.body)


class PostTests(SynchronousTestCase):
    def shown(self, text):
        post = json.loads(encode_post(report(1, text), 0))
        self.assertEqual((post["allowed_mentions"], post["mrkdwn"]), ({"parse": []}, False))
        self.assertEqual(post["data"]["reason"], text)
        return [
            post[each].partition(": ")[2].replace("\u200b", "!") for each in ("content", "text")
        ]

    def test_text_stays_text(self):
        """Here ! stands for a space of no width."""
        for typed, discord, slack in [
            ("@everyone", "@!everyone", "@!everyone"),
            ("<@1> <!here> &lt;", r"\<@!1\> \<!here\> &lt;", "&lt;@!1&gt; &lt;!here&gt; &amp;lt;"),
            ("[a](https://b.c)", r"\[a\](https:!//b.!c)", "[a](https:!//b.!c)"),
            ("\\*a* `b` ||c||", r"\\\*a\* \`b\` \|\|c\|\|", "\\*a* `b` ||c||"),
            (":tada:\n# big\u202e", r":!tada: \# big ", ":!tada: # big "),
        ]:
            self.assertEqual(self.shown(typed), [discord, slack])

    def test_length(self):
        self.assertLess(len(self.shown("*" * 5000)[0]), 1900)


class SettingsTests(ConfigTestCase):
    def test_secrets_are_never_shown(self):
        path = self.write("[webhook]\nurl = https://example.org/SECRET\nsecret = SECRET")
        configuration = load(path, ())
        self.assertNotIn("SECRET", effective_settings(configuration) + repr(configuration))
        for line in "url = example.org/SECRET", "url = http://a:SECRET@b/", "secret = whsec_SECRET":
            self.assertNotIn("SECRET", self.refusal(self.write(f"[webhook]\n{line}")))

    def test_events(self):
        settings = self.read("[webhook]\nurl = HTTPS://example.org\nevents = Results").webhook
        urls = [settings.url_for(each) for each in ("results", "reports")]
        self.assertEqual(urls, ["https://example.org/", ""])
