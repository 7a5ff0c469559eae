"""The parts of a test case that tests/support needs, for use outside a test."""

from contextlib import ExitStack
from unittest.mock import patch


class Scope(ExitStack):
    """Stands in for `test`, and cleans up at the end of its `with`."""

    enterContext = ExitStack.enter_context
    addCleanup = ExitStack.callback

    def patch(self, owner, name, value):
        self.enter_context(patch.object(owner, name, value))
