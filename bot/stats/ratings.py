"""A guild's ratings: a stored checkpoint, with the results since then folded in as it is read.

The checkpoint trails the log, so recording, scoring and undoing a recent match leave it alone. A change
further back marks it stale, and it serves for the moment that `refresh` takes to replay the log.
"""

import asyncio
from dataclasses import replace

from sqlalchemy import bindparam, select

from balancer.game import Game
from balancer.ratings import Ratings
from bot import timers
from bot.db.changes import RowChange
from bot.db.tables.matches import MatchRow
from bot.db.tables.ratings import CheckpointRow
from bot.guilds.scope import Guild, Tx
from bot.matches.log import Position, has_results, latest_results, results_since
from bot.matches.state import result_changed
from bot.stats.replay import Stretch

TIMER = "ratings"
# A new checkpoint is LAG results behind the log, and is moved on once it is MOST_LAG behind.
LAG, MOST_LAG = 3, 10
# Fewer results than this are folded in no time.
QUICK = 50
# Whoever corrects a result replays the log at once. The timer is for when the bot stops half-way.
_BACKSTOP_SECONDS = 60

_OWN = CheckpointRow.guild_id == bindparam("guild"), CheckpointRow.game_id == bindparam("game")
_CHECKPOINT = select(CheckpointRow).where(*_OWN)
_OUTLINE = select(
    CheckpointRow.finished_at, CheckpointRow.number, CheckpointRow.stale, CheckpointRow.settings
).where(*_OWN)
_DATA = select(CheckpointRow.data).where(*_OWN)


async def load_ratings(tx: Tx, game: Game) -> Ratings:
    """The ratings as they stand today."""
    ratings = Ratings(game)
    return await _catch_up(tx, game, ratings, await _resume(tx, game, ratings))


async def load_ratings_if_quick(tx: Tx, game: Game) -> Ratings | None:
    """For a write transaction, which must not wait for a long replay. Asks for one instead."""
    ratings = Ratings(game)
    start = await _resume(tx, game, ratings)
    if not await has_results(tx, game.id, start, QUICK):
        return await _catch_up(tx, game, ratings, start)
    await _checkpoint(tx, game.id)
    await timers.schedule(tx, TIMER, 0, 0)
    return None


async def follow_result(tx: Tx, change: RowChange[MatchRow]) -> None:
    """Mind the checkpoint when a match gains, changes or loses its result."""
    match, new = change.row, change.was("finished_at") is None
    if not result_changed(change):
        return
    finished_at = match.finished_at or change.was("finished_at")
    saved = await _outline(tx, match.game_id) or await _checkpoint(tx, match.game_id)
    own, start = (finished_at, match.number), _position(saved)
    latest = await _latest(tx, await tx.game(match.game_id), start)
    # A new last result can't be in a checkpoint that is being made.
    if not new or latest.end != own:
        (await _checkpoint(tx, match.game_id)).version += 1
    if start and own <= start:
        (await _checkpoint(tx, match.game_id)).stale = True
        await timers.schedule(tx, TIMER, 0, 0 if new else _BACKSTOP_SECONDS)
    elif new and not saved.stale and len(latest.matches) >= MOST_LAG:
        await timers.schedule(tx, TIMER, 0, 0)


async def forget_all(tx: Tx) -> None:
    """Have the ratings learned afresh, as they must be once past seats have been rewritten."""
    played = await tx.all(select(MatchRow.game_id).where(MatchRow.guild_id == tx.guild_id).distinct())
    for game_id in played:
        row = await _checkpoint(tx, game_id)
        row.stale, row.version = True, row.version + 1
    if played:
        await timers.schedule(tx, TIMER, 0, 0)


async def refresh(guild: Guild) -> None:
    """Bring every checkpoint that is stale or far behind up to date."""
    async with guild.read() as tx:
        game_ids = await tx.all(select(CheckpointRow.game_id).where(CheckpointRow.guild_id == tx.guild_id))
    for game_id in game_ids:
        while not await _try_refresh(guild, game_id):
            pass


async def _try_refresh(guild: Guild, game_id: str) -> bool:
    """Read, replay outside any transaction, and save unless the past has changed in the meantime."""
    async with guild.read() as tx:
        game, seen = await tx.game(game_id), await _find(tx, game_id)
        if seen is None:
            return True
        ratings = Ratings(game)
        start = None if seen.stale else await _resume(tx, game, ratings)
        if not seen.stale and not await has_results(tx, game_id, start, MOST_LAG):
            return True
        stretch = Stretch(game, *await results_since(tx, game_id, start))
    stretch = replace(stretch, matches=stretch.matches[:-LAG])
    await asyncio.to_thread(_fold, ratings, stretch)
    async with guild.write() as tx:
        row = await _find(tx, game_id)
        if row is None or (row.id, row.version) != (seen.id, seen.version):
            return False
        row.finished_at, row.number = stretch.end or start or (None, 0)
        row.stale, row.settings, row.data = False, ratings.settings, ratings.save()
        if not await tx.first(tx.select(CheckpointRow, CheckpointRow.stale.is_(True))):
            await timers.cancel(tx, TIMER, 0)
    return True


async def _resume(tx: Tx, game: Game, ratings: Ratings) -> Position | None:
    """Restore the checkpoint, if there is one worth having, and say where in the log it stands."""
    saved = await _outline(tx, game.id)
    if saved is None or saved.settings != ratings.settings or saved.finished_at is None:
        return None
    if saved.stale and not await has_results(tx, game.id, None, QUICK):
        return None
    ratings.restore((await tx.remembered(_DATA, guild=tx.guild_id, game=game.id))[0].data)
    return _position(saved)


async def _catch_up(tx: Tx, game: Game, ratings: Ratings, start: Position | None) -> Ratings:
    latest = await _latest(tx, game, start)
    if len(latest.matches) <= MOST_LAG:
        _fold(ratings, latest)
    else:
        await asyncio.to_thread(_fold, ratings, Stretch(game, *await results_since(tx, game.id, start)))
    ratings.advance(tx.now.date())
    return ratings


def _fold(ratings: Ratings, stretch: Stretch) -> None:
    for result in stretch.results():
        ratings.record(result)


async def _latest(tx: Tx, game: Game, start: Position | None) -> Stretch:
    """All of the results after `start`, unless there are more than MOST_LAG."""
    return Stretch(game, *await latest_results(tx, game.id, start, MOST_LAG + 1))


async def _outline(tx: Tx, game_id: str) -> CheckpointRow | None:
    """The checkpoint without its data, for reading."""
    return next(iter(await tx.remembered(_OUTLINE, guild=tx.guild_id, game=game_id)), None)


async def _find(tx: Tx, game_id: str) -> CheckpointRow | None:
    return await tx.session.scalar(_CHECKPOINT, {"guild": tx.guild_id, "game": game_id})


async def _checkpoint(tx: Tx, game_id: str) -> CheckpointRow:
    return await _find(tx, game_id) or tx.add(CheckpointRow(game_id=game_id, version=0, stale=False))


def _position(row: CheckpointRow) -> Position | None:
    return (row.finished_at, row.number) if row.finished_at else None
