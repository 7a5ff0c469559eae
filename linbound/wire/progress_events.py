"""What the server says of careers, leaderboards and the shop. Times are Unix seconds."""

from typing import NamedTuple

from linbound.wire.codes import Code
from linbound.wire.event import Event


class Career(Event, code=Code.STATISTICS, tag="career"):
    """An account's level and totals. At the top level, `points_to_next` is 0."""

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
    """A row of an account's history. Gold, points and rating are what it gained or lost."""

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


class Leader(Event, code=Code.LEADERBOARD):
    """A row of a leaderboard. Equal scores share a rank."""

    rank: int
    login: str
    level: int
    rating: int
    points: int
    wins: int
    games: int


class Rank(Event, code=Code.RANK):
    """Where an account stands among `players`, and on which page. Rank 0 is not on the board."""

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
    """A row of one's inventory. `seconds_left` is 0 for good; a withdrawn item has no slot."""

    item: str
    name: str
    slot: str
    worn: bool
    seconds_left: int
    sells_for: int


class Bought(Event, code=Code.BUY):
    """A purchase, and the gold that is left. `seconds_left` is 0 for good."""

    item: str
    price: int
    gold: int
    seconds_left: int


class Sold(Event, code=Code.SELL):
    """A sale, and the gold that one has now."""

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
