"""Keeps players from posing as staff and from advertising, and notes winning streaks."""

import re
from collections import Counter

from linbound.hooks import Hook

STAFF = re.compile("admin|moderator|referee", re.IGNORECASE)
LINK = re.compile(r"https?://|www\.", re.IGNORECASE)


class Manners(Hook):
    def __init__(self):
        self.streaks = Counter()

    def check_name(self, name):
        if name.kind == "player" and STAFF.search(name.text):
            return "That name looks like one of the staff's. Choose another."
        return None

    def check_chat(self, chat):
        if chat.scope in ("server", "channel") and LINK.search(chat.text):
            return "Please keep links out of public chat."
        return None

    def on_result(self, result):
        for login in result.others:
            del self.streaks[login]
        for login in set(result.winners) - set(result.computers):
            self.streaks[login] += 1
            print(f"{login} has won {self.streaks[login]} in a row")
