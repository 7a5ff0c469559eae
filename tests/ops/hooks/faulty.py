"""A hook that does as it is told by a line of chat."""

import os

from linbound.hooks import Hook


class Faulty(Hook):
    def check_chat(self, chat):
        while chat.text == "spin":
            pass
        if chat.text == "crash":
            os._exit(1)
        if chat.text == "raise":
            raise SystemExit("no good")
        return True if chat.text == "true" else f"not {chat.text}"

    def on_logon(self, login):
        pass
