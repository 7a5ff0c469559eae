"""Sharing a worker fairly, and doing its jobs in groups."""

from twisted.internet import reactor
from twisted.internet.defer import Deferred, fail
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.runtime.workers import FairShares, GroupingWorker, Overloaded


class Queue:
    def __init__(self):
        self.jobs = []
        self.stopped = False

    def run(self, function, *args):
        if self.stopped:
            return fail(Overloaded())
        self.jobs.append(Deferred())
        return self.jobs[-1].addCallback(lambda _: function(*args))


class FairSharesTests(SynchronousTestCase):
    def setUp(self):
        self.queue, self.done = Queue(), []
        self.shares = FairShares(self.queue, most_per_key=2000)

    def submit(self, key):
        return Deferred.fromCoroutine(self.shares.run(key, self.done.append, key))

    def test_latecomer(self):
        """One key's long queue delays another key by only a few jobs."""
        for key in ["greedy"] * 100 + ["modest"]:
            self.submit(key)
        while self.queue.jobs:
            self.queue.jobs.pop(0).callback(None)
        self.assertEqual((self.done.index("modest"), len(self.done)), (4, 101))

    def test_limit(self):
        """A key with its share waiting is refused, and others are not."""
        for _ in range(2000):
            self.submit("greedy")
        self.failureResultOf(self.submit("greedy"), Overloaded)
        self.assertNoResult(self.submit("modest"))

    def test_worker_stops(self):
        """When the worker refuses work, all that waits fails, however much that is."""
        waiting = [self.submit("greedy") for _ in range(2000)][4:]
        self.queue.stopped = True
        self.queue.jobs[0].callback(None)
        for each in waiting:
            self.failureResultOf(each, Overloaded)


class GroupingWorkerTests(TestCase):
    async def test_groups(self):
        """Jobs that wait go together, up to a limit, and each gets its own answer, in order."""
        sizes, answers, most = [], [], GroupingWorker.MOST_TOGETHER

        def together(jobs):
            sizes.append(len(jobs))
            return [job() or KeyError() for job in jobs]

        worker = GroupingWorker(reactor, "test", 100, together)
        worker.start()
        for number in range(most + 3):
            worker.run(int, number).addErrback(lambda why: why.type).addCallback(answers.append)
        await worker.stop()
        self.assertEqual(sizes, [1, most, 2])
        self.assertEqual(answers, [KeyError, *range(1, most + 3)])
