"""What the server says of careers, leaderboards and the shop. Times are Unix seconds."""

from typing import NamedTuple

from linbound.wire.codes import Code
from linbound.wire.event import Event

CAREER_FIGURES = "damage", "kills", "deaths", "shots", "hits"
"""The figures of a game's outcomes that `Career` has fields for."""


class Career(Event, code=Code.STATISTICS, tag="career"):
    """An account's totals.

    `points to next` is 0 at the top level, and `rated` is 0 until its first rated match.
    """

    login: str
    level: int
    points: int
    points_into_level: int
    points_to_next: int
    rating: int
    rated: bool
    games: int
    wins: int
    desertions: int
    damage: int
    kills: int
    deaths: int
    shots: int
    hits: int


class MobileRecord(Event, code=Code.STATISTICS, tag="mobile"):
    """An account's totals with one mobile."""

    mobile: str
    games: int
    wins: int
    desertions: int
    damage: int
    kills: int
    deaths: int
    shots: int
    hits: int


class PastPlayer(NamedTuple):
    """Someone who played in a past match."""

    login: str
    team: str
    won: bool
    damage: int
    computer: bool


class PastMatch(Event, code=Code.HISTORY):
    """A row of an account's history. Gold, points and rating are what it gained or lost.

    `paid percent` is 0 for an unplayed match, and under 100 after repeated wins. The players are
    listed by team, without deleted accounts. The ID opens the replay. If the room had a password,
    only the match's players and moderators are given it.
    """

    match_id: str
    finished_at: int
    map: str
    room_type: str
    team: str
    mobile: str
    won: bool
    deserted: bool
    damage: int
    kills: int
    gold: int
    points: int
    rating: int
    paid_percent: int
    rated: bool
    players: tuple[PastPlayer, ...]


class Leader(Event, code=Code.LEADERBOARD, optional=True):
    """A row of a leaderboard. Ranks count from 1, and equal scores share one."""

    rank: int
    login: str
    level: int
    rating: int
    points: int
    wins: int
    games: int
    program: bool = False


class Rank(Event, code=Code.RANK):
    """An account's rank (0 if it has none) and page, on a board of so many players and pages."""

    login: str
    board: str
    rank: int
    score: int
    page: int
    players: int
    pages: int


class ItemEffect(NamedTuple):
    """One thing that an item changes in battle. More is better."""

    effect: str
    amount: int


class Offer(Event, code=Code.CATALOGUE):
    """A row of the catalogue. A price of 0 means that the item is not sold for that period."""

    item: str
    name: str
    slot: str
    description: str
    day: int
    week: int
    month: int
    year: int
    forever: int
    effects: tuple[ItemEffect, ...]


class Owned(Event, code=Code.INVENTORY):
    """An item that you own. `seconds left` is 0 for good, and a withdrawn item has no slot."""

    item: str
    name: str
    slot: str
    worn: bool
    seconds_left: int
    sells_for: int


class Bought(Event, code=Code.BUY):
    """A purchase, and the gold that is left. `seconds left` is 0 for good."""

    item: str
    price: int
    gold: int
    seconds_left: int


class Sold(Event, code=Code.SELL):
    """A sale, and the gold that you have now."""

    item: str
    price: int
    gold: int


class Outfit(Event, code=Code.WORN):
    """The item in each slot, or nothing, and what they do together in battle."""

    head: str
    body: str
    glasses: str
    flag: str
    effects: tuple[ItemEffect, ...]
