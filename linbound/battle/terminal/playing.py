"""The artillery game's match in `linbound play`."""

from collections.abc import Mapping
from dataclasses import replace
from math import cos, radians, sin

from rich.console import Console, Group, RenderableType
from rich.text import Text

from linbound.battle.ballistics import MAX_POWER
from linbound.battle.terminal.aiming import Deed, GunSetting, deeds_of
from linbound.battle.terminal.drawing import draw, draw_in_words, results_table
from linbound.battle.terminal.scenes import LiveScenes, Scene
from linbound.battle.terminal.showing import can_paint
from linbound.cli.play.match import MatchPage, verdict
from linbound.cli.play.page import Command, Mistake
from linbound.cli.play.text import line
from linbound.cli.play.window import Window
from linbound.client import Client, MatchView, RoomView
from linbound.wire.event import Event
from linbound.wire.game_events import GameInfo
from linbound.wire.match_events import MobileState, Penalty, Reward, Turn, WeaponInfo

_SIDEWAYS = {"left": -1, "right": 1, "s-left": -10, "s-right": 10}
_POWER_STEPS = {"up": 10, "down": -10, "s-up": 100, "s-down": -100, "pageup": 100, "pagedown": -100}
_TABS = {"c-i": 1, "s-tab": -1}
_STRIDE = 20
_STANDING_WEAPONS = 2  # Only a choice of one of these lasts to the next turn.
_SIGHT_DOTS = 5


class ArtilleryPage(MatchPage):
    """The arrows set the gun, Tab picks what Enter does, and the field plays what happens."""

    keys = "Esc leaves.  Type to chat, or /help."

    def __init__(
        self, window: Window, client: Client, game: GameInfo, room: RoomView, match: MatchView
    ) -> None:
        super().__init__(window, client, game, room, match)
        self._login = client.login or ""
        self._unshown: list[Event] = []
        self._scenes: LiveScenes | None = None
        self._weapons: list[WeaponInfo] = []
        self._aim: GunSetting | None = None
        self._deed = 0

    async def tend(self) -> None:
        mask = await self.client.fetch_mask(*self.match.ground)
        self._weapons = [row for row in await self.client.arsenal() if isinstance(row, WeaponInfo)]
        self._scenes = LiveScenes(mask, self.match.teams)
        for event in self._unshown:
            self._scenes.add(event, self.client.reactor.seconds())
        self._unshown.clear()

    def follow(self, event: Event) -> None:
        super().follow(event)
        if isinstance(event, Reward | Penalty):  # They would crowd out the one line of commentary.
            return
        if self._scenes is None:
            self._unshown.append(event)
        else:
            self._scenes.add(event, self.client.reactor.seconds())
        if isinstance(event, Turn):
            self.set_clock(event.seconds)
            self._deed = self._deed if self._deed < _STANDING_WEAPONS else 0

    def hint(self) -> str:
        if (gun := self._gun()) is None:
            return super().hint()
        if self._chosen(gun[1]).kind == "walk":
            return "Left/Right walk.  Enter goes back to the gun.  Tab: more.  /help"
        return "Left/Right aim.  Up/Down power.  Tab: shots, walk, items.  /help"

    def frame(self) -> object:
        return super().frame(), self._scenes and id(self._scenes.at(self.client.reactor.seconds()))

    def commands(self) -> Mapping[str, Command]:
        return {
            "fire": Command(self._fire, "POWER ANGLE", "shoot; 0 is right, 90 up and 180 left"),
            "walk": Command(self._walk_by, "PIXELS", "walk right, or left if it is below 0"),
            "drop": Command(
                self._drop_at, "PERCENT", "when dead, come back this far from the left"
            ),
            "skip": Command(lambda _: self.client.skip(), "", "let the turn pass"),
            **super().commands(),
        }

    async def press(self, key: str) -> None:
        if (gun := self._gun()) is None:
            await super().press(key)
            return
        aim, state = gun
        if key in _TABS:
            self._deed = (self._deed + _TABS[key]) % len(self._deeds(state))
        elif key in _SIDEWAYS and self._chosen(state).kind == "walk":
            await self._walk_by(str(_SIDEWAYS[key] * _STRIDE))
        elif key in _SIDEWAYS:
            self._aim = aim.turned(-_SIDEWAYS[key], state)
        elif key in _POWER_STEPS:
            self._aim = aim._replace(power=max(0, min(MAX_POWER, aim.power + _POWER_STEPS[key])))

    async def enter(self) -> None:
        if (gun := self._gun()) is None:
            if self._is_shown_out:
                await super().enter()
            return
        aim, state = gun
        deed = self._chosen(state)
        if deed.kind == "fire":
            await self.client.shoot(aim.power, aim.angle, int(deed.what))
            return
        if deed.kind == "use":
            await self.client.use_item(deed.what, await self._choose_mate(deed.what))
        elif deed.kind == "switch":
            await self.client.switch_mobile()
        elif deed.kind == "skip":
            await self.client.skip()
        self._deed = 0

    def draw(self, console: Console, rows: int) -> RenderableType:
        if self._scenes is None:
            return line("Fetching the map...")
        scene = self._scenes.at(self.client.reactor.seconds())
        if scene.results is not None:
            table = [results_table(scene.results)] if scene.results.players else [line()]
            return Group(line(verdict(scene.results, self._login), "bold"), *table, *self._menu(2))
        if can_paint(console):
            shaded = console.color_system == "truecolor"
            field = draw(self._with_sight(scene), console.width, rows - 1, shaded)
        else:
            field = draw_in_words(scene)
        return Group(self._controls(), field)

    @property
    def _is_shown_out(self) -> bool:
        """Whether the result is on screen, which is some seconds after it has come."""
        now = self.client.reactor.seconds()
        return self._scenes is not None and self._scenes.at(now).results is not None

    def _gun(self) -> tuple[GunSetting, MobileState] | None:
        """The player's own, while they have one."""
        match = self.match
        state, here = match.mobiles.get(self._login), match.positions.get(self._login)
        if state is None or here is None or match.results or self._login in match.dead:
            return None
        if self._aim is None:
            foes = [
                each.x
                for each in match.living
                if match.teams[each.login] != match.teams[self._login]
            ]
            self._aim = GunSetting(500, 45 if max(foes, default=here.x) >= here.x else 135)
        return self._aim.turned(0, state), state

    def _deeds(self, state: MobileState) -> list[Deed]:
        return deeds_of(state, self._weapons)

    def _chosen(self, state: MobileState) -> Deed:
        deeds = self._deeds(state)
        return deeds[self._deed if self._deed < len(deeds) else 0]

    def _controls(self) -> Text:
        turn = self.match.turn
        if turn is not None and turn.login == self._login:
            row = line(f" Your turn {self.clock()} ", "bold black on green")
        else:
            row = line(f" {turn.login} {self.clock()} " if turn else " ... ", "dim")
        if (gun := self._gun()) is None:
            if respawn := self.match.respawns.get(self._login):
                return row.append(f"  You come back in {respawn.turns} turns. /drop says where.")
            return row.append("  You are out." if self.is_player else "  You are watching.")
        aim, state = gun
        row.append("  angle ").append(f"{aim.angle:<3}", "bold")
        row.append("  power ").append(f"{aim.power:<4}", "bold")
        return row.append("  Enter: ").append_text(line(self._chosen(state).label, "bold yellow"))

    def _with_sight(self, scene: Scene) -> Scene:
        """Turn the player's gun, and dot a line from it that grows with the power."""
        if (gun := self._gun()) is None or scene.trail or self._login not in scene.mobiles:
            return scene
        (power, angle), own = gun[0], scene.mobiles[self._login]
        reach = scene.mask.width * (0.04 + 0.2 * power / MAX_POWER)
        steps = [reach * dot / _SIGHT_DOTS for dot in range(1, _SIGHT_DOTS + 1)]
        across, up = cos(radians(angle)), sin(radians(angle))
        sight = tuple(
            (round(own.x + step * across), round(own.y - 20 - step * up)) for step in steps
        )
        mobiles = {**scene.mobiles, self._login: replace(own, angle=angle)}
        return replace(scene, mobiles=mobiles, sight=sight)

    async def _choose_mate(self, item: str) -> str:
        if item != "team_teleport":
            return ""
        teams = self.match.teams
        names = [
            each.login for each in self.match.living if teams[each.login] == teams[self._login]
        ]
        mates = [(name, "", name) for name in names if name != self._login]
        return await self.window.choose("Change places with", mates) if mates else ""

    async def _fire(self, rest: str) -> None:
        aim = GunSetting(*_numbers(rest, 2, "/fire 600 45"))
        gun = self._gun()
        deed = gun and self._chosen(gun[1])
        await self.client.shoot(*aim, int(deed.what) if deed and deed.kind == "fire" else 1)
        self._aim = aim

    async def _walk_by(self, rest: str) -> None:
        (pixels,) = _numbers(rest, 1, "/walk -40")
        here = self.match.positions.get(self._login)
        await self.client.walk(pixels + (here.x if here else 0))

    async def _drop_at(self, rest: str) -> None:
        (percent,) = _numbers(rest.rstrip("%"), 1, "/drop 50")
        width = (await self.client.terrain()).width
        await self.client.choose_drop((width - 1) * percent // 100)


def _numbers(rest: str, count: int, example: str) -> list[int]:
    words = rest.split()
    if len(words) != count or not all(word.removeprefix("-").isdecimal() for word in words):
        raise Mistake(f"Use whole numbers, as in {example}")
    return list(map(int, words))
