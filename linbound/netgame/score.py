"""Works out from one board after another who has destroyed whom. The protocol does not say."""

from collections import Counter

from linbound.netgame import rules
from linbound.netgame.codec import TILE_OF, TileKind


class Scoreboard:
    """Give `follow` the board of every turn."""

    def __init__(self) -> None:
        self.kills: Counter[int] = Counter()
        self.deaths: Counter[int] = Counter()
        self._board = rules.new_board(())
        self._shooters: dict[int, int] = {}  # By the positions of their rockets.

    def follow(self, board: bytes) -> None:
        before, self._board = self._board, board
        flown = {_ahead(before, at): shooter for at, shooter in self._shooters.items()}
        standing = {at: TILE_OF[tile].number for at, tile in enumerate(before) if _is_player(tile)}
        aimed = {_ahead(before, at): player for at, player in standing.items()}
        for at, player in standing.items():
            if rules.locate(board, player) is not None:
                continue
            self.deaths[player] += 1
            # Rockets move first, and then players shoot or walk.
            place = at if board[at] == rules.EXPLOSION else _ahead(before, at)
            others = (
                other
                for there, other in standing.items()
                if _ahead(before, there) == place and there != at
            )
            shooter = flown.get(place, next(others, None))
            if shooter is not None and shooter != player:
                self.kills[shooter] += 1
        self._shooters = {
            at: shooter
            for at, shooter in (aimed | flown).items()
            if TILE_OF[board[at]].kind is TileKind.ROCKET and board[at] != rules.EXPLOSION
        }

    def ranking(self) -> list[int]:
        """Most kills first, then fewest deaths."""
        players = rules.players(self._board) | self.kills.keys() | self.deaths.keys()
        return sorted(players, key=lambda each: (-self.kills[each], self.deaths[each], each))


def _is_player(tile: int) -> bool:
    return TILE_OF[tile].kind is TileKind.PLAYER


def _ahead(board: bytes, position: int) -> int:
    return rules.AHEAD[TILE_OF[board[position]].direction][position]
