"""The requests about connections, accounts and worlds."""

from linbound.wire.codes import Code
from linbound.wire.fields import Hidden
from linbound.wire.request import ALWAYS, ANONYMOUS, Request


class Register(Request, code=Code.REGISTER, states=ALWAYS):
    """Make an account, or make a guest's account a full one."""

    login: str
    password: Hidden
    invitation_code: Hidden = ""


class LogIn(Request, code=Code.LOGIN, states=ANONYMOUS):
    """Log in by password, and get a ticket."""

    login: str
    password: Hidden
    version: str = ""


class LogInByTicket(Request, code=Code.TICKET_LOGIN, states=ANONYMOUS):
    """Log in by ticket, which stays valid."""

    login: str
    ticket: Hidden
    version: str = ""


class LogInAsGuest(Request, code=Code.GUEST_LOGIN, states=ANONYMOUS):
    """Make a guest account and log in to it."""

    name: str
    version: str = ""


class ChangePassword(Request, code=Code.CHANGE_PASSWORD):
    """Change the password, and end every ticket."""

    old_password: Hidden
    new_password: Hidden


class EndTicket(Request, code=Code.END_TICKET, states=ALWAYS):
    """Make a ticket stop working, as a device does when its user logs out."""

    login: str
    ticket: Hidden


class LookUpPlayer(Request, code=Code.PLAYER_INFO):
    """Describe an account, whether or not it is online."""

    login: str = ""


class Ping(Request, code=Code.PING, states=ALWAYS):
    """Echo the content, whatever it is."""


class RelaxAcks(Request, code=Code.RELAX_ACKS, states=ALWAYS):
    """Allow this client a second to ack chat."""


class LogOut(Request, code=Code.LOGOUT, states=ALWAYS):
    """Close this connection, whatever login the content names."""


class ListWorlds(Request, code=Code.WORLDS, states=ALWAYS):
    """List every world, this one included."""


class SendTicket(Request, code=Code.SEND_TICKET, states=ALWAYS):
    """Swap a ticket for a code that is fit for a link: it works once, soon, and on one world."""

    world: str
    login: str
    ticket: Hidden


class CollectTicket(Request, code=Code.COLLECT_TICKET, states=ANONYMOUS):
    """Swap a code back for its ticket."""

    code: Hidden
