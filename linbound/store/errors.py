"""What the store raises."""


class StoreError(Exception):
    """The database failed. The message is one line and holds no secret."""


class Unconfirmed(StoreError):
    """The connection broke during a commit, so the work is either all stored or not at all."""


class NameTaken(Exception):
    """Another account has this name, or one that looks like it."""


class NotAGuest(Exception):
    """The account already has a password, or is gone."""
