"""The daemon's end of the control socket."""

import json
from contextlib import aclosing
from typing import Any

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.protocol import Factory, connectionDone
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from linbound.ops.admin.commands import Commands
from linbound.ops.admin.control import CommandFailed, encode

ROWS_PER_TURN = 100


class Session(LineOnlyReceiver):
    """One command. A long answer is spread over many turns of the reactor."""

    delimiter = b"\n"
    transport: Any
    _log = Logger(namespace="linbound")

    def __init__(self, sessions: "Sessions") -> None:
        self._sessions = sessions
        self._work: Deferred[None] | None = None
        self.ended: Deferred[None] = Deferred()

    def connectionMade(self) -> None:
        self._sessions.open.add(self)

    def lineReceived(self, line: bytes) -> None:
        if self._work is None:
            self._work = Deferred.fromCoroutine(self._answer(line))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.connected = False
        self._sessions.open.remove(self)
        if self._work is None:
            self.ended.callback(None)
        else:
            self._work.chainDeferred(self.ended)

    async def _answer(self, line: bytes) -> None:
        problem = None
        try:
            await self._send_rows(*_read(line))
        except CommandFailed as error:
            problem = str(error)
        except Exception:
            self._log.failure("An admin command failed")
            problem = "The daemon could not do that; see its log."
        self.transport.write(encode(error=problem))
        self.transport.loseConnection()

    async def _send_rows(self, command: str, arguments: dict[str, Any]) -> None:
        sent = 0
        async with aclosing(self._sessions.commands.perform(command, arguments)) as rows:
            async for row in rows:
                self.transport.write(encode(row=row))
                if (sent := sent + 1) % ROWS_PER_TURN == 0:
                    await deferLater(self._sessions.reactor, 0)
                if not self.connected:
                    return


class Sessions(Factory):
    """Whoever can open the socket is the host."""

    noisy = False

    def __init__(self, reactor: Any, commands: Commands) -> None:
        self.reactor = reactor
        self.commands = commands
        self.open: set[Session] = set()

    def buildProtocol(self, addr: object) -> Session:
        return Session(self)

    async def close(self) -> None:
        """Hang up, and wait for the commands under way."""
        sessions = list(self.open)
        for session in sessions:
            session.transport.abortConnection()
        await DeferredList([session.ended for session in sessions])


def _read(line: bytes) -> tuple[str, dict[str, Any]]:
    try:
        request = json.loads(line)
        return str(request["command"]), dict(request.get("arguments", {}))
    except (ValueError, KeyError, TypeError):
        raise CommandFailed("A request is a line of JSON with a command.") from None
