"""Computer players in rooms and matches."""

from linbound.battle import hosted
from linbound.battle.terms import RoomType
from linbound.store.identity.names import name_key
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase


class ComputerTestCase(ServerTestCase):
    def alone_with(self, *teams, kind="solo", sudden_death=40):
        """Seat ann in team A and a computer in each of these."""
        self.ann = self.world.guest("ann")
        self.number = self.world.room(self.ann)
        self.ann.do(Code.ROOM_SETTINGS, kind, "highlands", "A", 2, 4, sudden_death, "double")
        return [self.ann.do(Code.ADD_COMPUTER, "hard", team).fields[0] for team in teams]

    def skip_until(self, condition):
        answered = 0
        while not condition():
            if self.ann.prompt > answered:
                answered = self.ann.prompt
                self.ann.request(Code.SKIP, response=answered)
            else:
                self.world.advance(0.25)
            self.assertLess(self.world.clock.seconds(), 5000)


class SeatingTests(ComputerTestCase):
    def test_add(self):
        """A computer is ready, sits in the smallest team unless told, and shows its strength."""
        self.alone_with()
        self.assertEqual(
            self.ann.request(Code.ADD_COMPUTER, "easy").lines,
            ["SEAT Bolt (CPU)|B|1|random|random|easy"],
        )
        self.assertEqual(
            self.ann.request(Code.ADD_COMPUTER, "hard", "B", "duck").fields[1:4], ["B", "1", "duck"]
        )

    def test_names(self):
        """A full room's computers have different names, none of which a login could be."""
        names = self.alone_with(*"AAABBBB")
        self.assertEqual((len(set(names)), {name_key(name) for name in names}), (7, {None}))
        self.assert_refused(self.ann.request(Code.ADD_COMPUTER, "easy"), Status.FULL)

    def test_refusals(self):
        """Only the owner adds one, of a known strength and mobile, to a team that exists."""
        [name] = self.alone_with("B")
        bob = self.world.guest("bob")
        bob.do(Code.JOIN_ROOM, self.number)
        self.assert_refused(bob.request(Code.ADD_COMPUTER, "easy"), Status.FORBIDDEN)
        for request in (
            (Code.ADD_COMPUTER, "x"),
            (Code.ADD_COMPUTER, "easy", "C"),
            (Code.ADD_COMPUTER, "easy", "", "x"),
            (Code.OWNER, name),
        ):
            self.assert_refused(self.ann.request(*request), Status.INVALID)

    def test_remove(self):
        """A 95 frees a computer's seat."""
        [name] = self.alone_with("B")
        self.assertEqual(self.ann.request(Code.KICK, name).lines, [f"KICK {name}", f"LEFT {name}"])
        self.assertEqual(self.ann.request(Code.ADD_COMPUTER, "easy").fields[0], name)

    def test_stays_ready_when_moved(self):
        """A computer that a 215 moves is still ready."""
        self.alone_with("A")
        self.ann.do(Code.ROOM_SETTINGS, "solo", "highlands", "A", 2, 1, 40, "double")
        self.assertEqual(self.ann.request(Code.MATCH, "start").code, Code.MATCH)

    def test_never_owns(self):
        """The room passes to a person, and goes away with the last one."""
        self.alone_with("B")
        bob = self.world.guest("bob")
        bob.do(Code.JOIN_ROOM, self.number)
        self.ann.do(Code.LEAVE_ROOM)
        self.assertEqual(bob.take().lines, ["LEFT ann", "OWNER bob"])
        bob.do(Code.LEAVE_ROOM)
        self.assertEqual(bob.request(Code.ROOMS).codes, [Status.DONE])


class PlayingTests(ComputerTestCase):
    def test_every_room_type(self):
        """Computers finish a match of each type, earn nothing, and are ready for the next."""
        for kind in RoomType:
            self.rebuild("battle.pace=0")
            names = self.alone_with("A", "B", "B", kind=kind, sudden_death=4)
            self.ann.do(Code.MATCH, "start")
            self.skip_until(lambda: self.ann.heard.only(Code.RESULTS))
            fields = self.ann.heard.only(Code.RESULTS)[0].fields
            self.assertEqual(fields[::6], ["ann", *names])
            self.assertEqual({*fields[10::6], *fields[11::6]}, {"0"})
            account = self.world.account("ann")
            self.assertEqual((account.games, account.skill, self.world.log), (1, None, []))
            self.assertEqual(self.ann.request(Code.MATCH, "start").code, Code.MATCH)

    def test_pace(self):
        """A computer takes a moment over its turn, and at no pace all of it."""
        for pace in 1, 100:
            self.rebuild(f"battle.pace={pace}")
            [name] = self.alone_with("B")
            self.ann.do(Code.MATCH, "start")
            self.skip_until(lambda name=name: self.ann.heard.only(Code.TURN)[-1].fields[0] == name)
            began = self.world.clock.seconds()
            self.skip_until(lambda: self.ann.heard.only(Code.SHOT))
            self.assertTrue(0.5 <= self.world.clock.seconds() - began < 12)

    def test_thinks_in_slices(self):
        """Each turn of the reactor runs one slice of thought."""
        slices = []

        def endless(*arguments):
            while len(slices) < 50:
                slices.append("thought")
                self.world.clock.callLater(0, slices.append, "other work")
                yield None

        self.patch(hosted, "plan_turn", endless)
        self.alone_with("B")
        self.ann.do(Code.MATCH, "start")
        self.skip_until(lambda: slices)
        self.assertEqual(set(slices[1::2]), {"other work"})

    def test_fault(self):
        """A computer that cannot plan skips its turn, and the match goes on."""
        self.patch(hosted, "plan_turn", lambda *arguments: (1 / 0 for _ in "x"))
        [name] = self.alone_with("B")
        self.ann.do(Code.MATCH, "start")
        self.skip_until(lambda: name.encode() in [m.sender for m in self.ann.heard.only(Code.SKIP)])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertEqual(self.ann.heard.only(Code.RESULTS), [])

    def test_last_person_leaves(self):
        """The match ends at once as the leaver's loss; a spectator sees that, and is let go."""
        for kind in RoomType:
            self.rebuild()
            self.alone_with("A", "B", "B", kind=kind)
            self.ann.do(Code.MATCH, "start")
            eve = self.world.guest("eve")
            eve.do(Code.SPECTATE, self.number)
            self.ann.do(Code.LEAVE_ROOM)
            *_, results, dismissal = eve.take()
            self.assertEqual(results.fields[2::6], ["0", "0", "1", "1"])
            self.assertEqual((dismissal.code, dismissal.fields), (Code.LEFT, ["eve"]))
            account = self.world.account("ann")
            self.assertEqual((account.games, account.wins, len(self.world.server.rooms)), (1, 0, 0))
            self.assertEqual(eve.request(Code.CREATE_ROOM, "mine").code, Status.DONE)

    def test_leaving_dead_but_ahead(self):
        """One who leads on points and is dead for good does not win by leaving."""
        self.patch(hosted, "plan_turn", lambda *arguments: iter(()))
        self.alone_with("B", kind="points", sudden_death=1)
        self.ann.do(Code.MATCH, "start")
        rules = self.world.server.rooms.get(int(self.number)).match.match.battle
        rules.standings.count_target("A", 5)
        rules.players["ann"].vehicle.life = 1
        self.skip_until(lambda: self.ann.heard.only(Code.DEATH))
        self.assertEqual(self.ann.heard.only(Code.RESULTS), [])
        self.ann.do(Code.LEAVE_ROOM)
        account = self.world.account("ann")
        self.assertEqual((account.games, account.wins), (1, 0))

    def test_last_person_sleeps(self):
        """No turn begins after the only person has deserted by timing out."""
        self.patch(hosted, "plan_turn", lambda *arguments: iter(()))
        self.alone_with("A", "B", "B")
        self.ann.do(Code.MATCH, "start")
        self.world.advance(150)
        codes = self.ann.heard.codes
        self.assertIn(Code.RESULTS, codes)
        self.assertNotIn(Code.TURN, codes[codes.index(Code.PENALTY) :])

    def test_shutdown(self):
        """A shutdown in a computer's turn leaves no timer."""
        [name] = self.alone_with("B")
        self.ann.do(Code.MATCH, "start")
        self.skip_until(lambda: self.ann.heard.only(Code.TURN)[-1].fields[0] == name)
        self.world.shut_down()
        self.assertEqual(self.world.clock.getDelayedCalls(), [])
