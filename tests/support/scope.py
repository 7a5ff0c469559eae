"""What test helpers ask of a test case, for use outside one."""

from contextlib import ExitStack
from unittest.mock import patch


class Scope(ExitStack):
    """Stands in for `test`, and cleans up at the end of its `with`."""

    enterContext = ExitStack.enter_context
    addCleanup = ExitStack.callback

    def patch(self, owner, name, value):
        self.enter_context(patch.object(owner, name, value))
