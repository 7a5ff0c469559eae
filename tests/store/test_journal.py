import errno
import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from twisted.trial.unittest import SynchronousTestCase

from linbound.store import journal
from linbound.store.backups import scratch_in
from linbound.store.journal import Contents, Journal, RoomUpdate


class JournalTests(SynchronousTestCase):
    def setUp(self):
        self.state = Path(self.enterContext(TemporaryDirectory()))
        self.journal = self.open()

    def open(self):
        opened = Journal(self.state)
        self.addCleanup(opened.close)
        self.found = opened.load()
        return opened

    def reread(self):
        self.open()
        return self.found

    def files(self):
        return sorted((self.state / journal.FOLDER).iterdir())

    def test_any_history_reads_back_and_stays_small(self):
        self.patch(journal, "_LEAST_TO_COMPACT", 2000)
        self.patch(os, "fsync", lambda file: None)
        random, expected, jobs = Random(1), Contents(), []
        self.journal = self.open()
        for step in range(1500):
            number = random.randint(1, 6)
            log = expected.rooms[number].log if number in expected.rooms else b""
            state = random.randbytes(random.randint(0, 20))
            update = RoomUpdate(number, state, random.randint(0, len(log)), random.randbytes(9))
            self.journal.append([update])
            expected.apply(update)
            if step % 7 == 0:  # Appends go on while the thread works.
                for job in jobs:
                    job()
                jobs = [self.journal.upkeep()]
            if random.random() < 0.02:
                self.journal, jobs = self.open(), []
                self.assertEqual(self.found, expected)
        self.assertLess(sum(each.stat().st_size for each in self.files()), 6000)

    def test_torn_end_loses_only_the_last_record(self):
        self.journal.append([RoomUpdate(1, b"first", 0, b"log")])
        [file] = self.files()
        size = file.stat().st_size
        self.journal.append([RoomUpdate(1, b"second", 3, b"more")])
        whole = file.read_bytes()
        for end in range(size, len(whole)):
            for data in whole[:end], whole[:end].ljust(len(whole) + 50, b"\0"):
                file.write_bytes(data)
                self.assertEqual(self.reread().rooms, {1: (b"first", b"log")})

    def test_full_disk_leaves_no_half_record(self):
        self.journal.append([RoomUpdate(1, b"first")])
        write = os.write

        def write_some(file, data):
            write(file, data[:10])
            raise OSError(errno.ENOSPC, "full")

        patch = self.patch(os, "write", write_some)
        self.assertRaises(OSError, self.journal.append, [RoomUpdate(2, b"lost")])
        patch.restore()
        self.journal.append([RoomUpdate(3, b"third")])
        self.assertEqual(list(self.reread().rooms), [1, 3])

    def test_what_a_killed_compaction_left_is_removed(self):
        self.journal.append([RoomUpdate(1, b"room")])
        [file] = self.files()
        with scratch_in(file.parent) as scratch:
            pass
        scratch.mkdir()
        self.open().upkeep()()
        self.assertFalse(scratch.exists())

    def test_forgetting_keeps_the_last_number(self):
        self.journal.append([RoomUpdate(7, b"room")])
        self.open().forget_rooms()
        self.assertEqual(self.reread(), Contents({}, 7))

    def test_file_of_another_format_is_set_aside(self):
        self.journal.append([RoomUpdate(1, b"room")])
        [file] = self.files()
        file.write_bytes(b"linbound rooms 2 whole\n...")
        later = self.open()
        self.assertEqual(self.found, Contents(unreadable=[file]))
        later.upkeep()()
        self.assertEqual([each.suffix for each in self.files()], [".unreadable", ".journal"])
