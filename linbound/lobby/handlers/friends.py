"""Friends, blocks, and invitations to a room."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

from sqlalchemy import Connection as Transaction

from linbound.lobby.courier import whereabouts
from linbound.lobby.handlers.chat import find_online
from linbound.lobby.notices import refuse_under
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, SEATED, request
from linbound.lobby.ties import Related
from linbound.store import contacts
from linbound.store.standing import Sanction
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.community_events import Measure, Relation, RoomInvitation
from linbound.wire.fields import number

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

MAX_INVITED = 256


@request(Code.ADD_FRIEND, LOGGED_IN)
async def add_friend(lobby: "Lobby", player: Player, login: str) -> None:
    """Ask a player to be friends, or accept their request. A muted player can only accept."""
    own_id, mutes, now = player.account.id, player.ties.mutes, lobby.backend.wall_time()
    with lobby.community.approach(player) as allowance:
        change = await lobby.backend.transact(_befriend, own_id, login, mutes, now)
    if change.mine is Relation.FRIEND:
        allowance.give_back()  # Accepting pesters nobody.
    _publish(lobby, player, change)
    player.connection.done(change.mine)


@request(Code.REMOVE_FRIEND, LOGGED_IN)
async def remove_friend(lobby: "Lobby", player: Player, login: str) -> None:
    """End a friendship, or decline or withdraw a request."""
    _publish(lobby, player, await lobby.backend.transact(contacts.remove, player.account.id, login))


@request(Code.FRIENDS, LOGGED_IN)
async def list_friends(lobby: "Lobby", player: Player) -> None:
    """List friends, waiting requests and blocks."""
    entries = await lobby.backend.transact(contacts.list_for, player.account.id)
    for contact in await lobby.community.describe(entries):
        player.connection.send_row(contact.encode())


@request(Code.BLOCK, LOGGED_IN)
async def block(
    lobby: "Lobby", player: Player, login: str, blocked: Annotated[int, number(0, 1)] = 1
) -> None:
    """Block a player, or unblock one."""
    action = contacts.block if blocked else contacts.unblock
    _publish(lobby, player, await lobby.backend.transact(action, player.account.id, login))


@request(Code.INVITE, SEATED)
async def invite(lobby: "Lobby", player: Player, login: str) -> None:
    """Ask a player into one's room, which they can then join without its password."""
    community, room = lobby.community, player.seat.room
    community.require_voice(player)
    invitee_id, _ = await find_online(lobby, login)
    if whereabouts(lobby.logins.get(invitee_id)).room == room.number:
        raise Refusal(Status.INVALID, "That player is here already.")
    if len(room.invited) >= MAX_INVITED and invitee_id not in room.invited:
        raise Refusal(Status.FULL, "Too many players have been invited to this room.")
    with community.approach(player):
        room.invited.add(invitee_id)
        invitation = RoomInvitation(player.login, room.number, room.name)
        community.courier.invite(invitee_id, invitation, player.account.id)


def _befriend(
    transaction: Transaction, own_id: int, login: str, mutes: Mapping[str, Sanction], now: float
) -> contacts.Change:
    change = contacts.befriend(transaction, own_id, login)
    if change.mine is not Relation.FRIEND:
        refuse_under(Measure.MUTE, mutes, now)  # Which undoes the request.
    return change


def _publish(lobby: "Lobby", player: Player, change: contacts.Change) -> None:
    courier, other = lobby.community.courier, change.other
    courier.change([player.account.id], Related(other.id, other.login, change.mine))
    if change.theirs is not None:
        courier.change([other.id], Related(player.account.id, player.login, change.theirs))
