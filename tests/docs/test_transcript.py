"""docs/transcript.md shows what the server really sends."""

from twisted.trial.unittest import SynchronousTestCase

from tests.docs.transcript import COMMAND, DUMP, PAGE, parse, record, render

_ADVICE = f"docs/transcript.md is out of date: run `{COMMAND}`, then reread the text around `{{}}`"


class TranscriptTests(SynchronousTestCase):
    def setUp(self):
        self.dumps = dict(DUMP.findall(PAGE.read_text(encoding="utf-8")))
        self.scenes = record(self)
        self.assertEqual(list(self.dumps), list(self.scenes))

    def test_bytes(self):
        """The page's hex is every byte that passes between the client and a real lobby."""
        for scene, datagrams in self.scenes.items():
            self.assertEqual(parse(self.dumps[scene]), datagrams, _ADVICE.format(scene))

    def test_annotations(self):
        """The notes beside the hex say what those bytes mean."""
        for scene, datagrams in self.scenes.items():
            self.assertEqual(self.dumps[scene], render(scene, datagrams), _ADVICE.format(scene))
