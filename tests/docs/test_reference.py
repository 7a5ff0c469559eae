"""The tables of the protocol reference say what the code does."""

from collections import Counter
from typing import get_args, get_origin

from twisted.trial.unittest import SynchronousTestCase

import linbound.lobby.lobby  # noqa: F401 (registers every request and event)
from linbound.lobby.requests import ALWAYS, REQUESTS
from linbound.net.drops import Drop
from linbound.wire.codes import CloseReason, Status
from linbound.wire.event import EVENT_TYPES
from tests.docs.pages import rows_with


def _quoted(name):
    return f"`{name.replace('_', ' ')}`"


def _request_row(request):
    states = ", ".join(_quoted(state.name.lower()) for state in sorted(request.states))
    fields = ", ".join(_quoted(f.name) + ("" if f.required else "?") for f in request.fields)
    return f"| {request.code:d} | … | {'any' if request.states == ALWAYS else states} | {fields} |"


def _event_row(event):
    fields = [_quoted(f'"{event.tag}"')] if event.tag else []
    for name, kind in event.content_fields.items():
        if get_origin(kind) is tuple:
            group = getattr(get_args(kind)[0], "_fields", [name])
            fields.append(f"({', '.join(map(_quoted, group))})")
        else:
            fields.append(_quoted(name))
    return f"| {event.code:d} | … | {', '.join(fields)} |"


class ReferenceTests(SynchronousTestCase):
    def assert_rows(self, where, written, wanted):
        written, wanted = Counter(written), Counter(wanted)
        advice = [f"write:  {row} … |" for row in wanted - written]
        advice += [f"remove: {row} … |" for row in written - wanted]
        if advice:
            self.fail("\n".join([f"In {where}:", *advice]))

    def test_requests(self):
        """Each request has one row, with its states and its fields in order."""
        self.assert_rows(
            "the tables of requests in docs/*messages.md",
            [
                f"| {row['code']} | … | {row['states']} | {row['fields']} |"
                for row in rows_with("request", "*messages.md")
            ],
            map(_request_row, REQUESTS.values()),
        )

    def test_server_messages(self):
        """Each of the server's messages has one row, with its fields in order."""
        # Other tests declare events of their own.
        events = [each for each in EVENT_TYPES.values() if each.__module__.startswith("linbound.")]
        self.assert_rows(
            "the tables of server messages in docs/*messages.md",
            [
                f"| {row['code']} | … | {row['fields']} |"
                for row in rows_with("message", "*messages.md")
            ],
            map(_event_row, events),
        )

    def test_statuses(self):
        """Each status has one row."""
        self.assert_rows(
            "the table of statuses in docs/protocol.md",
            [f"| {row['status']} |" for row in rows_with("status", "protocol.md")],
            [f"| {status:d} |" for status in Status],
        )

    def test_close_reasons(self):
        """Each reason that a 254 can give has one row."""
        self.assert_rows(
            "the table under Closing in docs/protocol.md",
            [f"| {row['reason']} |" for row in rows_with("cause", "protocol.md")],
            [f"| `{reason}` |" for reason in CloseReason],
        )

    def test_drop_reasons(self):
        """Each reason for a drop is listed in a table of some page."""
        wanted = {f"| `{reason}` |" for reason in Drop}
        self.assert_rows(
            "a table with a `reason` column, such as that under Debugging in docs/protocol.md",
            {f"| {row['reason']} |" for row in rows_with("reason")} & wanted,
            wanted,
        )
