"""What import-linter's contracts in pyproject.toml do not cover."""

from graphlib import TopologicalSorter

import grimp
from twisted.trial.unittest import SynchronousTestCase


class ImportTests(SynchronousTestCase):
    def test_no_cycle(self):
        """No module imports itself by way of others, even inside a function or for types alone."""
        graph = grimp.build_graph("linbound", cache_dir=None)
        imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
        order = list(TopologicalSorter(imports).static_order())  # A CycleError names the modules.
        self.assertLess(order.index("linbound.server.assembly"), order.index("linbound.tap"))
