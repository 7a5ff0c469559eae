"""Run by Alembic, on the connection that upgrade() passes."""

from alembic import context

from linbound.store.schema import metadata

# Constraints get their names from the metadata's convention.
connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=metadata, transactional_ddl=True)
context.run_migrations()
