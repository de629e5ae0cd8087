"""Deadlines kept in the database, so that they outlive a restart."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, SQLColumnExpression, bindparam, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from bot.db.database import Database
from bot.db.tables.guilds import TimerRow
from bot.guilds.scope import Guild, TimerGone, Tx


@dataclass(frozen=True)
class Timer:
    id: int
    guild_id: int
    kind: str
    subject_id: int
    due_at: datetime


@dataclass(frozen=True)
class Shards:
    """The part of Discord that this process serves."""

    count: int
    ids: Sequence[int]

    def serve(self, guild_id: SQLColumnExpression[int]) -> ColumnElement[bool]:
        return (guild_id // 2**22 % self.count).in_(self.ids)


@dataclass(frozen=True)
class Deadline:
    """A timer that a transaction wants set."""

    due_at: datetime
    replaces: bool


_DELETE = delete(TimerRow).where(
    TimerRow.guild_id == bindparam("guild"),
    TimerRow.kind == bindparam("of"),
    TimerRow.subject_id == bindparam("subject"),
)
_INSERT = {
    "sqlite": sqlite.insert(TimerRow).on_conflict_do_nothing(),
    "postgresql": postgresql.insert(TimerRow).on_conflict_do_nothing(),
}


def schedule(tx: Tx, kind: str, subject_id: int, seconds: float) -> datetime:
    """Set a timer, in place of any of this kind for the same subject."""
    return schedule_at(tx, kind, subject_id, tx.now + timedelta(seconds=seconds))


def schedule_at(tx: Tx, kind: str, subject_id: int, due_at: datetime) -> datetime:
    tx.timers[kind, subject_id] = Deadline(due_at, replaces=True)
    return due_at


def schedule_unless_set(tx: Tx, kind: str, subject_id: int, seconds: float) -> None:
    """For a timer that a run of changes mustn't keep putting off."""
    key = kind, subject_id
    if not tx.timers.get(key):
        tx.timers[key] = Deadline(tx.now + timedelta(seconds=seconds), replaces=key in tx.timers)


def cancel(tx: Tx, kind: str, subject_id: int) -> None:
    tx.timers[kind, subject_id] = None


def was_just_scheduled(tx: Tx, kind: str, subject_id: int) -> bool:
    deadline = tx.timers.get((kind, subject_id))
    return deadline is not None and deadline.replaces


async def is_set(tx: Tx, kind: str, subject_id: int) -> bool:
    if (kind, subject_id) in tx.timers:
        return tx.timers[kind, subject_id] is not None
    return bool(await tx.first(tx.select(TimerRow, TimerRow.kind == kind, TimerRow.subject_id == subject_id)))


async def store(tx: Tx) -> None:
    """Write all that the transaction has asked for, in at most two statements."""
    old, new = [], []
    for (kind, subject_id), deadline in tx.timers.items():
        if deadline is None or deadline.replaces:
            old.append({"guild": tx.guild_id, "of": kind, "subject": subject_id})
        if deadline:
            new.append(
                {"guild_id": tx.guild_id, "kind": kind, "subject_id": subject_id, "due_at": deadline.due_at}
            )
    for statement, rows in ((_DELETE, old), (_INSERT[tx.dialect], new)):
        if rows:
            await (await tx.session.connection()).execute(statement, rows)


async def earliest(database: Database, shards: Shards, limit: int) -> list[Timer]:
    query = select(TimerRow).where(shards.serve(TimerRow.guild_id)).order_by(TimerRow.due_at, TimerRow.id)
    async with database.read() as session:
        rows = await session.scalars(query.limit(limit))
        return [Timer(row.id, row.guild_id, row.kind, row.subject_id, row.due_at) for row in rows]


async def settle(guild: Guild, timer: Timer, retry_seconds: float | None) -> None:
    """Remove or put off a timer whose handler wrote nothing, as it would otherwise fire again at once."""
    async with guild.read() as tx:
        # A write would make a new record of a guild that has been erased.
        if await tx.get(TimerRow, timer.id) is None:
            return
    with suppress(TimerGone):
        async with guild.write() as tx:
            if retry_seconds:
                schedule(tx, timer.kind, timer.subject_id, retry_seconds)
