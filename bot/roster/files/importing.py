"""Importing a roster: a preview that changes nothing, then Apply in one transaction."""

import asyncio
import base64
import json
import zlib
from collections.abc import Sequence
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
from bot.roster.files.rows import Row
from bot.roster.files.table import Answers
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


async def preview(guild: Guild, actor: Actor, data: bytes, game_name: str | None) -> Preview:
    config = await guild.config()
    asked = game = find_game(config, game_name)
    if game_name is None:
        game = await asyncio.to_thread(likely_game, data, asked, games_of(config).values())
    reading, parsed = await asyncio.to_thread(_read, data, game, {})
    payload = {
        "file": await asyncio.to_thread(_pack, data),
        "game": game.id,
        "instead_of": None if game is asked else asked.id,
        **parsed,
    }
    async with guild.write() as tx:
        review_id = await open_review(tx, IMPORT, actor, payload)
        await timers.schedule(tx, IMPORT, review_id, _KEEP_SECONDS)
    return await _preview(guild, review_id, payload, game, reading)


async def reopen(guild: Guild, review_id: int, answers: Answers | None = None) -> Preview:
    """The preview again, against the roster as it is now and with any further answers."""
    async with guild.read() as tx:
        payload = (await require_review(tx, IMPORT, review_id)).payload
        game = await tx.game(payload["game"])
    data = await asyncio.to_thread(_unpack, payload["file"])
    reading, parsed = await asyncio.to_thread(_read, data, game, {**payload["answers"], **(answers or {})})
    async with guild.write() as tx:
        (await require_review(tx, IMPORT, review_id)).payload = {**payload, **parsed}
    return await _preview(guild, review_id, payload, game, reading)


async def apply(guild: Guild, review_id: int, *, removing: int | None = None) -> Changes:
    """Merge the file in. To replace the roster, give the number of removals that the host agreed to."""
    async with guild.read() as tx:
        payload = (await require_review(tx, IMPORT, review_id)).payload
        game = await tx.game(payload["game"])
    if not payload["settled"]:
        raise UserError("Answer the preview's questions about the columns first.")
    rows = await asyncio.to_thread(lambda: [Row(*row) for row in json.loads(_unpack(payload["rows"]))])
    if not rows:
        raise UserError("Every row was rejected, so there is nothing to import. Mend the file and try again.")

    def plan(state: stored.State) -> tuple[Changes, list[dict[str, Any]]]:
        changes = compare(game, rows, payload["rejected"], state, replacing=removing is not None)
        return changes, stored.records_of([*changes.new, *(change.after for change in changes.changed)])

    # The slow part comes before the write lock, and is done again under it only if the roster has moved.
    async with guild.read() as tx:
        seen = await _state(tx, rows)
    changes, records = await asyncio.to_thread(plan, seen)
    async with guild.write() as tx:
        if (await require_review(tx, IMPORT, review_id)).payload["answers"] != payload["answers"]:
            raise UserError("An answer in the preview has just changed. Check it, and press Apply again.")
        if (now := await _state(tx, rows)) != seen:
            changes, records = await asyncio.to_thread(plan, now)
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


def _read(data: bytes, game: Game, answers: Answers) -> tuple[Reading, dict[str, Any]]:
    """The reading, and what Apply needs of it: so Apply stores what was shown, and parses nothing again."""
    reading = read_file(data, game, answers)
    return reading, {
        "answers": answers,
        "settled": reading.is_settled,
        "rows": _pack(json.dumps([(row.number, row.values) for row in reading.rows]).encode()),
        "rejected": reading.rejected,
    }


def _pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _unpack(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))


async def _state(tx: Tx, rows: Sequence[Row]) -> stored.State:
    marks = {logged.get(extras.LOG_MARK, 0) for row in rows if (logged := row.values.get(extras.LOGGED_WINS))}
    return stored.State(
        await stored.snapshot(tx), await stored.removed(tx), await stored.own_marks(tx, marks)
    )


async def _preview(
    guild: Guild, review_id: int, payload: dict[str, Any], game: Game, reading: Reading
) -> Preview:
    async with guild.read() as tx:
        state = await _state(tx, reading.rows)
        wins = await logged_wins(tx)
        instead_of = await tx.game(payload["instead_of"]) if payload["instead_of"] else None

    def build() -> Preview:
        changes = compare(game, reading.rows, reading.rejected, state)
        notes = (*reading.notes, *effects(game, changes, wins))
        return Preview(
            review_id, game, instead_of, reading, changes, tuple(describe(game, changes.changed)), notes
        )

    return await asyncio.to_thread(build)
