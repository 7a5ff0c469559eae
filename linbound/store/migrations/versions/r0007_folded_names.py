"""One key for all the ways to type an account's or a guild's name.

Of names that now fold to one key, one has it and the others keep their own. A lookup tries the
unfolded key first, so every spelling still finds what it found before.
"""

import re
from unicodedata import normalize

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def _fold(key: str) -> str:
    """As `identity.names.fold` was at this revision."""
    folded = key.casefold().replace("ı", "i").replace("\u02bc", "'")
    return normalize("NFC", re.sub("i\u0307+", "i", folded))


def upgrade() -> None:
    connection = op.get_bind()
    for name in "accounts", "guilds":
        table = sa.table(name, sa.column("id"), sa.column("key"))
        rows = connection.execute(sa.select(table).order_by(table.c.id)).all()
        taken = {key for _, key in rows}
        for row_id, key in rows:
            if (folded := _fold(key)) not in taken:
                taken.add(folded)
                connection.execute(table.update().where(table.c.id == row_id).values(key=folded))
