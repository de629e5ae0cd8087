"""An aiosqlite connection that doesn't go to its thread for work that can't block.

aiosqlite makes four trips to its thread for one query, which under load cost more than everything else
that the bot does. Writes, commits and long queries still go there, so the event loop never waits on them.
"""

import sqlite3
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import aiosqlite

# Steps of SQLite's virtual machine, about a millisecond's worth, after which a query moves to the thread.
_QUICK_STEPS = 20_000
_NEVER_BLOCKS = ("cursor", "fetchall")


class _FetchingCursor(sqlite3.Cursor):
    """Fetches as it executes, so that a query is one piece of work."""

    _rows: Iterator[Any] = iter(())

    def execute(self, sql: str, parameters: Any = (), /) -> "_FetchingCursor":
        super().execute(sql, parameters)
        self._rows = iter(super().fetchall())
        return self

    def fetchall(self) -> list[Any]:
        return list(self._rows)

    def fetchmany(self, size: int | None = None) -> list[Any]:
        return list(islice(self._rows, size or self.arraysize))

    def fetchone(self) -> Any:
        return next(self._rows, None)


class _Sqlite(sqlite3.Connection):
    def cursor(self, factory: Any = _FetchingCursor) -> Any:
        return super().cursor(factory)


class QuickConnection(aiosqlite.Connection):
    def __init__(self, path: str) -> None:
        super().__init__(
            lambda: sqlite3.connect(path, factory=_Sqlite, check_same_thread=False, isolation_level=None), 64
        )
        # As SQLAlchemy does for its own connections, so that one left open can't hold up the exit.
        self._thread.daemon = True
        self._has_written = False

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        name, on_cursor = fn.__name__, isinstance(getattr(fn, "__self__", None), sqlite3.Cursor)
        sql = args[0] if name == "execute" else ""
        if name in _NEVER_BLOCKS or sql == "BEGIN" or (name == "close" and on_cursor):
            return fn(*args, **kwargs)
        if name == "rollback" and not self._has_written:
            return fn()
        if sql.startswith("SELECT"):
            # In WAL mode a reader waits for no lock, and an interrupted SELECT leaves its transaction whole.
            self._conn.set_progress_handler(lambda: 1, _QUICK_STEPS)
            try:
                return fn(*args, **kwargs)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                    raise
            finally:
                self._conn.set_progress_handler(None, 0)
        self._has_written = True
        result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        self._has_written = name not in ("commit", "rollback")
        return result
