"""Importing a roster: a preview that changes nothing, then Apply in one transaction."""

import asyncio
import base64
import zlib
from dataclasses import dataclass
from typing import Any

from balancer.game import Game
from bot import timers
from bot.db.tables.guilds import ReviewRow
from bot.db.tables.roster import PlayerRow
from bot.errors import UserError
from bot.guilds.games import find_game, games_of
from bot.guilds.reviews import open_review, require_review
from bot.guilds.scope import Actor, Guild, Tx
from bot.matches.log import logged_wins
from bot.roster.files import extras, stored
from bot.roster.files.changes import Changes, compare, describe, effects
from bot.roster.files.reader import Reading, likely_game, read_file
from bot.roster.membership import remove_players
from bot.roster.player import RosterPlayer

# The kind of the review, and of the timer that drops a forgotten one with the people's data in it.
IMPORT = "import"
_KEEP_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Preview:
    review_id: int
    game: Game
    # The guild's usual game, where the file plainly belongs to another.
    instead_of: Game | None
    reading: Reading
    changes: Changes
    # A line for each changed player.
    differences: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def is_settled(self) -> bool:
        return not any(question.required for question in self.reading.questions)


async def preview(guild: Guild, actor: Actor, data: bytes, game_name: str | None) -> Preview:
    config = await guild.config()
    asked = game = find_game(config, game_name)
    if game_name is None:
        game = await asyncio.to_thread(likely_game, data, asked, games_of(config).values())
    reading = await asyncio.to_thread(read_file, data, game)
    payload: dict[str, Any] = {
        "file": await asyncio.to_thread(lambda: base64.b64encode(zlib.compress(data, 1)).decode()),
        "game": game.id,
        "instead_of": None if game is asked else asked.id,
        "answers": {},
    }
    async with guild.write() as tx:
        review_id = await open_review(tx, IMPORT, actor, payload)
        await timers.schedule(tx, IMPORT, review_id, _KEEP_SECONDS)
    return await _preview(guild, review_id, payload, game, reading)


async def answer(guild: Guild, review_id: int, question: str, chosen: str) -> Preview:
    async with guild.write() as tx:
        review = await require_review(tx, IMPORT, review_id)
        review.payload = {**review.payload, "answers": {**review.payload["answers"], question: chosen}}
    return await reopen(guild, review_id)


async def reopen(guild: Guild, review_id: int) -> Preview:
    """The preview again, against the roster as it is now."""
    return await _preview(guild, review_id, *await _reread(guild, review_id))


async def apply(guild: Guild, review_id: int, *, removing: int | None = None) -> Changes:
    """Merge the file in. To replace the roster, give the number of removals that the host agreed to."""
    payload, game, reading = await _reread(guild, review_id)
    if any(question.required for question in reading.questions):
        raise UserError("Answer the preview's questions about the columns first.")
    if not reading.rows:
        raise UserError("Every row was rejected, so there is nothing to import. Mend the file and try again.")

    def plan(roster: stored.Snapshot, marks: set[tuple[int, int]]) -> tuple[Changes, list[dict[str, Any]]]:
        changes = compare(game, reading, stored.players_in(roster), marks, replacing=removing is not None)
        return changes, stored.records_of([*changes.new, *(change.after for change in changes.changed)])

    # The slow part comes before the write lock, and is done again under it only if the roster has moved.
    async with guild.read() as tx:
        seen = await _state(tx, reading)
    changes, records = await asyncio.to_thread(plan, *seen)
    async with guild.write() as tx:
        review = await require_review(tx, IMPORT, review_id)
        if review.payload["answers"] != payload["answers"]:
            raise UserError("An answer in the preview has just changed. Check it, and press Apply again.")
        if (now := await _state(tx, reading)) != seen:
            changes, records = await asyncio.to_thread(plan, *now)
        if removing is not None:
            if len(changes.absent) != removing:
                raise UserError("The roster has changed, so nothing was done. Go back, and replace it again.")
            await remove_players(tx, await stored.rows_by_id(tx, [player.id for player in changes.absent]))
        await stored.save(tx, records)
        await _close(tx, review_id)
    return changes


async def discard(guild: Guild, review_id: int) -> None:
    async with guild.write() as tx:
        await require_review(tx, IMPORT, review_id)
        await _close(tx, review_id)


async def expire(guild: Guild, timer: timers.Timer) -> None:
    async with guild.write() as tx:
        if await timers.consume(tx, timer):
            await _close(tx, timer.subject_id)


def write_player(row: PlayerRow, player: RosterPlayer) -> None:
    for field, value in stored.fields_of(player).items():
        setattr(row, field, value)


async def _close(tx: Tx, review_id: int) -> None:
    await tx.delete(ReviewRow, ReviewRow.id == review_id, ReviewRow.kind == IMPORT)
    await timers.cancel(tx, IMPORT, review_id)


async def _reread(guild: Guild, review_id: int) -> tuple[dict[str, Any], Game, Reading]:
    async with guild.read() as tx:
        payload = (await require_review(tx, IMPORT, review_id)).payload
        game = await tx.game(payload["game"])
    reading = await asyncio.to_thread(
        lambda: read_file(zlib.decompress(base64.b64decode(payload["file"])), game, payload["answers"])
    )
    return payload, game, reading


async def _state(tx: Tx, reading: Reading) -> tuple[stored.Snapshot, set[tuple[int, int]]]:
    """All that the outcome of an import depends on."""
    marks = {(row.values.get(extras.LOGGED_WINS) or {}).get(extras.LOG_MARK, -1) for row in reading.rows}
    return await stored.snapshot(tx), await stored.own_marks(tx, marks - {-1})


async def _preview(
    guild: Guild, review_id: int, payload: dict[str, Any], game: Game, reading: Reading
) -> Preview:
    async with guild.read() as tx:
        roster, marks = await _state(tx, reading)
        wins = await logged_wins(tx)
        instead_of = await tx.game(payload["instead_of"]) if payload["instead_of"] else None

    def build() -> Preview:
        changes = compare(game, reading, stored.players_in(roster), marks)
        notes = (*reading.notes, *effects(game, changes, wins))
        return Preview(
            review_id, game, instead_of, reading, changes, tuple(describe(game, changes.changed)), notes
        )

    return await asyncio.to_thread(build)
