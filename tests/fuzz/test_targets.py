"""Every fuzz target takes its seeds, and those seeds cut short, without the fuzzer."""

from twisted.logger import Logger
from twisted.trial.unittest import SynchronousTestCase

from fuzz.target import Target
from fuzz.targets import TARGETS


class TargetTests(SynchronousTestCase):
    def test_logged_failure(self):
        """A fault that the daemon would only log is a finding."""

        def carry_on(data):
            with Logger().failuresHandled("A handler raised"):
                raise KeyError(data)

        self.assertRaises(KeyError, Target(carry_on, ()).run, b"")
        self.flushLoggedErrors(KeyError)


def _test_of(target):
    def test(self):
        self.assertTrue(target.seeds)
        for seed in target.seeds:
            target.run(seed)
            target.run(seed[: len(seed) // 2])

    return test


for _name, _target in TARGETS.items():
    setattr(TargetTests, f"test_{_name}", _test_of(_target))
