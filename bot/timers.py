"""Deadlines kept in the database, so that they outlive a restart."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from bot.db.database import Database
from bot.db.tables.guilds import TimerRow
from bot.guilds.scope import Tx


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


async def schedule(tx: Tx, kind: str, subject_id: int, seconds: float) -> datetime:
    """Set a timer, in place of any of this kind for the same subject."""
    await cancel(tx, kind, subject_id)
    due_at = tx.now + timedelta(seconds=seconds)
    tx.add(TimerRow(kind=kind, subject_id=subject_id, due_at=due_at))
    tx.deadlines.append(due_at)
    return due_at


async def cancel(tx: Tx, kind: str, subject_id: int) -> None:
    await tx.delete(TimerRow, TimerRow.kind == kind, TimerRow.subject_id == subject_id)


async def is_set(tx: Tx, kind: str, subject_id: int) -> bool:
    return bool(await tx.first(tx.select(TimerRow, TimerRow.kind == kind, TimerRow.subject_id == subject_id)))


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
    shard = TimerRow.guild_id // 2**22 % shards.count
    query = select(TimerRow).where(shard.in_(shards.ids)).order_by(TimerRow.due_at, TimerRow.id).limit(limit)
    async with database.read() as session:
        return [Timer(r.id, r.guild_id, r.kind, r.subject_id, r.due_at) for r in await session.scalars(query)]
