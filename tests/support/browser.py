"""Headless Chromium for trial tests.

Playwright runs on an asyncio loop in a thread of its own. Its objects come wrapped, so that a test
awaits them as Playwright's async API describes while the reactor serves the daemon:

    page = await open_page(self, web_url(daemon))
    await page.get_by_role("button", name="Play").click()
    await expect(page.locator("h1")).to_have_text("Lobby")
    self.assertEqual(page.errors, [])
"""

import atexit
import inspect
import shlex
from functools import cache

from playwright import async_api
from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.logger import Logger

from tests.support.asyncio_thread import block_on, from_asyncio
from tests.support.daemons import require_tool, scratch_folder

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
TIMEOUT_SECONDS = 30

_CHROMIUM = "chromium-headless-shell"
_CONTEXT = {"ignore_https_errors": True, "reduced_motion": "reduce"}
_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--no-proxy-server",
    # No name resolves but these, so nothing can leave the machine.
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND,"
    " EXCLUDE localhost, EXCLUDE 127.0.0.*",
]

_log = Logger()

async_api.expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


def web_url(daemon, path="/"):
    """The address of a page of a daemon that was started with `web.enabled=yes`."""
    return f"http://127.0.0.1:{daemon.getServiceNamed('web').port}{path}"


class _Wrapped:
    """A Playwright object whose coroutines are Deferreds."""

    def __init__(self, target):
        self._target = target

    def __getattr__(self, name):
        return _wrap(getattr(self._target, name))

    def __call__(self, *args, **kwargs):
        kwargs = {name: _unwrap(value) for name, value in kwargs.items()}
        return _wrap(self._target(*map(_unwrap, args), **kwargs))


def _unwrap(value):
    return value._target if isinstance(value, _Wrapped) else value


def _wrap(value):
    if inspect.iscoroutine(value):
        return from_asyncio(value).addCallback(lambda result: _wrap(result))
    if isinstance(value, list):
        return [_wrap(each) for each in value]
    if inspect.ismethod(value) or type(value).__module__.startswith("playwright"):
        return _Wrapped(value)
    return value


def expect(subject):
    """Playwright's assertions, which wait until they hold."""
    return _Wrapped(async_api.expect(subject._target))


async def until(page, expression, argument=None):
    """Wait for a script to give a true value, and return it.

    Playwright's `wait_for_function` needs `eval`, which the Content-Security-Policy forbids.
    """
    deadline = reactor.seconds() + TIMEOUT_SECONDS
    while not (value := await page.evaluate(expression, argument)):
        if reactor.seconds() > deadline:
            raise AssertionError(f"never true: {expression}\nconsole: {page.errors}")
        await deferLater(reactor, 0.03)
    return value


@cache
def _playwright():
    playwright = block_on(async_api.async_playwright().start())
    atexit.register(lambda: block_on(playwright.stop()))
    return playwright


@cache
def _shared_browser():
    """A browser takes longer to start than most tests to run, so one serves the whole process."""
    path = require_tool(_CHROMIUM)
    return _wrap(block_on(_playwright().chromium.launch(executable_path=path, args=_ARGUMENTS)))


async def launch_in(test, namespace):
    """A browser in a Namespace, which is closed when the test ends."""
    command = shlex.join([*namespace.prefix, require_tool(_CHROMIUM)])
    path = scratch_folder(test) / "chromium"
    path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    path.chmod(0o700)
    arguments = [*_ARGUMENTS[:-1], f"{_ARGUMENTS[-1]}, EXCLUDE 192.168.*"]
    browser = await _wrap(_playwright()).chromium.launch(executable_path=path, args=arguments)
    test.addCleanup(browser.close)
    return browser


async def open_page(test, url, init_script=None, browser=None, **options):
    """Open a page with storage of its own. The options, such as `**PHONE`, are `new_context`'s.

    `page.errors` collects console errors and uncaught exceptions, which `test.log` also has.
    """
    browser = browser or _shared_browser()
    context = await browser.new_context(**{**DESKTOP, **_CONTEXT, **options})
    test.addCleanup(context.close)
    page = await context.new_page()
    page.errors = errors = []

    def note(error):
        errors.append(error)
        _log.info("The page reports: {error}", error=error)

    async def listen(target):
        target.set_default_timeout(TIMEOUT_SECONDS * 1000)
        target.on("console", lambda line: line.type == "error" and note(line.text))
        target.on("pageerror", lambda error: note(error.stack or error.message))

    await from_asyncio(listen(page._target))
    if init_script:
        await page.add_init_script(init_script)
    await page.goto(url)
    return page
