"""Deadlines kept in the database, so that they outlive a restart."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, SQLColumnExpression, select

from bot.db.database import Database
from bot.db.tables.guilds import TimerRow
from bot.guilds.scope import Guild, Tx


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


async def schedule(tx: Tx, kind: str, subject_id: int, seconds: float) -> datetime:
    """Set a timer, in place of any of this kind for the same subject."""
    await cancel(tx, kind, subject_id)
    due_at = tx.now + timedelta(seconds=seconds)
    tx.add(TimerRow(kind=kind, subject_id=subject_id, due_at=due_at))
    tx.deadlines[kind, subject_id] = due_at
    return due_at


async def schedule_unless_set(tx: Tx, kind: str, subject_id: int, seconds: float) -> None:
    """For a timer that a run of changes mustn't keep putting off."""
    if not await is_set(tx, kind, subject_id):
        await schedule(tx, kind, subject_id, seconds)


async def cancel(tx: Tx, kind: str, subject_id: int) -> None:
    await tx.delete(TimerRow, TimerRow.kind == kind, TimerRow.subject_id == subject_id)


async def is_set(tx: Tx, kind: str, subject_id: int) -> bool:
    return bool(await tx.find(TimerRow, kind=kind, subject_id=subject_id))


async def consume(tx: Tx, timer: Timer) -> bool:
    """Take a due timer; False if it has since been fired, reset or cancelled.

    Call this in the transaction that has the timer's effect, and the effect happens exactly once.
    """
    row = await tx.get(TimerRow, timer.id)
    if row:
        await tx.session.delete(row)
        await tx.session.flush()
    return row is not None


async def earliest(database: Database, shards: Shards, limit: int) -> list[Timer]:
    query = select(TimerRow).where(shards.serve(TimerRow.guild_id)).order_by(TimerRow.due_at, TimerRow.id)
    async with database.read() as session:
        rows = await session.scalars(query.limit(limit))
        return [Timer(row.id, row.guild_id, row.kind, row.subject_id, row.due_at) for row in rows]


async def settle(guild: Guild, timer: Timer, retry_seconds: float | None) -> None:
    """Remove or put off a timer that its handler left in place, which would otherwise fire again at once."""
    async with guild.read() as tx:
        if await tx.get(TimerRow, timer.id) is None:
            return
    async with guild.write() as tx:
        if await consume(tx, timer) and retry_seconds:
            await schedule(tx, timer.kind, timer.subject_id, retry_seconds)
