"""The client's methods for playing any game but the artillery game."""

import json
from itertools import count
from typing import Any

from linbound.client.session import ClientSession, sends
from linbound.net.dialing import Dial
from linbound.net.timers import PendingCall
from linbound.wire.envelope import encode_payload
from linbound.wire.requests import games

_STEER_REPEAT_SECONDS = 0.15


class GameRequests(ClientSession):
    """Playing a game other than the artillery game."""

    list_games = sends(games.ListGames)

    def __init__(self, reactor: Any, dial: Dial, timeout: float = 10) -> None:
        super().__init__(reactor, dial, timeout)
        self._steer_numbers = count(1)
        self._steer_repeat = PendingCall(reactor)

    async def set_option(self, name: str, value: object) -> None:
        """Choose a value for one of the game's options, in the room that one owns."""
        await self.send(games.SetOption(name, str(value)))

    async def act(self, verb: str, /, **arguments: object) -> None:
        """Use one of the game's verbs. In a turn-based game, `match` then shows what it did."""
        match = self.match
        # A program that plays several seats may move before the view of its turn has reached it.
        seen = match.number if match and (match.moves or not match.waiting) else None
        await self.send(_action(verb, arguments, seen or 0))

    def steer(self, verb: str, /, **arguments: object) -> None:
        """Say what one's input now is, in a real-time match. There is no answer.

        It is repeated until the next call, so it must be a state, such as a key that is held.
        """
        if self.match is not None:
            self._send_input(self.match.id, _action(verb, arguments).content())

    async def wait_for_view(self) -> bool:
        """Wait for a newer view and return True, or for the match to end and return False."""
        seen = self.match and self.match.number
        await self.until(lambda: not self._is_playing or (self.match and self.match.number) != seen)
        return self._is_playing

    def drop(self) -> None:
        self._steer_repeat.cancel()
        super().drop()

    def _send_input(self, match_id: str, content: bytes) -> None:
        payload = encode_payload(games.Act.code, content, response_id=next(self._steer_numbers))
        self._steer_repeat.cancel()
        if self.ended is None and self.match and self.match.id == match_id and self._is_playing:
            if not self._is_reconnecting:
                self.connection.send_unnumbered(payload)
            self._steer_repeat.start(_STEER_REPEAT_SECONDS, self._send_input, match_id, content)


def _action(verb: str, arguments: dict[str, object], view: int = 0) -> games.Act:
    texts = {name: str(value) for name, value in arguments.items()}
    return games.Act(verb, json.dumps(texts, ensure_ascii=False, separators=(",", ":")), view)
