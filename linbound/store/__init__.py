"""Everything that is kept on disk, and the only SQL.

A transaction must hold on SQLite and on PostgreSQL, where it runs at READ COMMITTED:

- Lock before you read what you will depend on: `accounts.lock` or `people.lock` for accounts, and
  `locks.take` where there is no row. For several reads that must agree, begin with
  `locks.one_snapshot`.
- Change nothing but the database, because the function is called again after a deadlock, or after
  the failure of a commit that it shared.
- Sort text with `ordering.Bytewise`, or the order follows the server's language.

In tests, put `OnPostgres` before a `StoreTestCase` to run it on both databases.
"""
