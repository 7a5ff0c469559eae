"""Starts and stops the hooks and webhooks."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, gatherResults

from linbound.config.webhook import WebhookSettings
from linbound.ops.hooks.connecting import connect_hooks, connect_news, tell_hooks
from linbound.ops.hooks.posts import News
from linbound.ops.hooks.process import HookProcess
from linbound.plugins import HOOKS, find_plugins
from linbound.server.service import LinBoundService

if TYPE_CHECKING:
    from linbound.ops.hooks.webhook import Webhook


class HookService(Service):
    """Start it after the server, and `close` it once that has stopped and told its last result."""

    def __init__(
        self,
        reactor: Any,
        settings: WebhookSettings,
        linbound: LinBoundService,
        site: Callable[[], str],
    ) -> None:
        self._reactor = reactor
        self._settings = settings
        self._linbound = linbound
        self._site = site
        self.hooks = [HookProcess(reactor, each.name, each.value) for each in find_plugins(HOOKS)]
        self._webhooks: dict[str, Webhook] = {}

    def startService(self) -> None:
        super().startService()
        server, settings = self._linbound.server, self._settings
        for url in {settings.url, settings.reports_url} - {""}:
            from linbound.ops.hooks.webhook import Webhook  # Most daemons need no HTTP client.

            self._webhooks[url] = Webhook(self._reactor, url, settings.key, time.time)
        for hook in self.hooks:
            hook.start()
        if self.hooks:
            connect_hooks(server, self.hooks)
        if self.hooks or self._webhooks:
            connect_news(server, self._linbound.games, self._site, self._tell)

    async def close(self) -> None:
        webhooks = [Deferred.fromCoroutine(each.stop()) for each in self._webhooks.values()]
        await gatherResults([*webhooks, *(hook.stop() for hook in self.hooks)])

    def _tell(self, news: News) -> None:
        tell_hooks(self.hooks, news)
        if url := self._settings.url_for(f"{type(news).__name__.lower()}s"):
            self._webhooks[url].post(news)
