"""Copying SQLite databases that may be in use."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bot.errors import UserError


def copy_database(source: Path, target: Path) -> None:
    """Replace the target's contents, in one transaction, with the source as of one moment."""
    try:
        with (
            closing(_open_existing(source)) as reader,
            closing(sqlite3.connect(target, timeout=30)) as writer,
        ):
            reader.backup(writer)
    except sqlite3.Error as error:
        raise UserError(f"Couldn't copy {source} to {target}: {error}.") from error


def check_intact(path: Path) -> None:
    try:
        with closing(_open_existing(path)) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            connection.execute("SELECT version_num FROM alembic_version")
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise UserError(f"{path} isn't a whole pugbot database: {verdict}.")


def dated(path: Path, label: str) -> Path:
    return path.with_name(f"{path.stem}-{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db")


def _open_existing(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=30)
