"""Plays the visit that docs/transcript.md shows. Run as a module, it rewrites the page's dumps."""

import re
import sys
from itertools import zip_longest
from textwrap import wrap
from unittest import TextTestRunner

from twisted.trial.unittest import SynchronousTestCase

from linbound.wire.codes import Code
from linbound.wire.envelope import HEADER_SIZE, decode_datagram
from tests.docs.pages import DOCS
from tests.support.world import PASSWORD, Client, World, message, messages_in

PAGE = DOCS / "transcript.md"
COMMAND = ".venv/bin/python -m tests.docs.transcript"
DUMP = re.compile(r"^```text (?P<scene>\w+)\n(?P<dump>.*?)^```$", re.MULTILINE | re.DOTALL)

_BYTE_BY_BYTE = {"hello", "register"}
_BYTES_PER_LINE = 16
_HEX_WIDTH = 3 * _BYTES_PER_LINE
_NOTE_WIDTH = 50


def _visit(world, ann):
    """Play each scene, and then yield its name."""
    ann.hello()
    yield "hello"
    ann.do(Code.REGISTER, "ann", PASSWORD)
    yield "register"
    ann.do(Code.LOGIN, "ann", PASSWORD, 1)
    yield "login"
    [number] = ann.do(Code.CREATE_ROOM, "Attic", "").fields
    yield "room"
    bob = world.guest("bob")
    bob.do(Code.JOIN_ROOM, number)
    bob.do(Code.SEAT, "B", 1)
    yield "opponent"
    ann.do(Code.MATCH, "start")
    assert ann.prompt, "the page has ann play first: choose a seed with which she does"
    yield "start"
    ann.do(Code.SHOT, 150, 45, response=ann.prompt)
    yield "shot"
    bob.do(Code.LEAVE_ROOM)
    yield "results"


def record(test):
    """Each scene's datagrams to and from ann, as (from_client, datagram)."""
    world = World(test, seed=1)
    ann = Client(world, world.peer())
    world.transcript, scenes = [], {}
    for scene in _visit(world, ann):
        scenes[scene] = [(sent, data) for peer, sent, data in world.transcript if peer is ann.peer]
        world.transcript.clear()
    return scenes


def render(scene, datagrams):
    """A scene's dump: hex on the left, its meaning on the right."""
    blocks = []
    for from_client, data in datagrams:
        parts = _each_field(data) if scene in _BYTE_BY_BYTE else _each_message(data)
        lines = [f"{'client' if from_client else 'server'} sends {len(data)} bytes"]
        for raw, note in parts:
            lines += _side_by_side(raw, note)
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def parse(dump):
    """The (from_client, datagram) pairs that a dump's hex spells."""
    datagrams = []
    for block in dump.split("\n\n"):
        title, *lines = block.splitlines()
        data = bytes.fromhex(" ".join(line[:_HEX_WIDTH] for line in lines))
        datagrams.append((title.startswith("client"), data))
    return datagrams


def _each_field(data):
    _, ack, ack_bits, _ = decode_datagram(data)
    fields = [(2, "magic"), (16, "token"), (4, f"ack {ack}"), (4, f"ack bits {ack_bits}")]
    for each in messages_in(data):
        texts = {"sender": each.sender, "recipient": each.recipient, "content": each.content}
        fields += [
            (4, f"ID {each.id}"),
            (4, f"response ID {each.response_id}"),
            (1, f"code {each.code}"),
            (4, "lengths: " + ", ".join(f"{name} {len(raw)}" for name, raw in texts.items())),
            *((len(raw), f"{name}: {_readable(raw)}") for name, raw in texts.items() if raw),
        ]
    for size, note in fields:
        yield data[:size], note
        data = data[size:]


def _each_message(data):
    yield data[:HEADER_SIZE], f"header, ack {decode_datagram(data)[1]}"
    for each in messages_in(data):
        sender = each.sender.decode()
        note = f"#{each.id}" + (f" re #{each.response_id}" if each.response_id else "")
        note += f" code {each.code}" + (f" from {sender}" if sender not in ("", "SERVER") else "")
        note += f": {_readable(each.content)}" if each.content else ""
        options = {"to": each.recipient, "sender": each.sender, "response": each.response_id}
        yield message(each.id, each.code, each.content, **options), note


def _readable(raw):
    text = re.sub(" {2,}", lambda spaces: f"({len(spaces[0])} spaces)", raw.decode())
    return text.replace("\x03", "|")


def _side_by_side(raw, note):
    left = [raw[at : at + _BYTES_PER_LINE].hex(" ") for at in range(0, len(raw), _BYTES_PER_LINE)]
    right = [line.replace("| ", "|") for line in wrap(note.replace("|", "| "), _NOTE_WIDTH)]
    return [f"{a:{_HEX_WIDTH}} {b}".rstrip() for a, b in zip_longest(left, right, fillvalue="")]


class _Rewrite(SynchronousTestCase):
    """A World needs a test to clean up after it."""

    def runTest(self):
        scenes = record(self)

        def fresh(old):
            return f"```text {old['scene']}\n{render(old['scene'], scenes[old['scene']])}```"

        PAGE.write_text(DUMP.sub(fresh, PAGE.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    sys.exit(not TextTestRunner().run(_Rewrite()).wasSuccessful())
