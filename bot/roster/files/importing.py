"""Importing a roster: a preview that changes nothing, then Apply in one transaction."""

import asyncio
from dataclasses import dataclass

from balancer.game import Game
from bot.db.tables.roster import PlayerRow
from bot.guilds.reviews import open_review, require_review
from bot.guilds.scope import Actor, Guild, Tx
from bot.matches.log import logged_wins
from bot.roster.files.columns import NAME, Values, with_values
from bot.roster.files.reader import Issue, read_file
from bot.roster.lookup import on_roster
from bot.roster.player import RosterPlayer, name_key

_REVIEW = "import"


@dataclass(frozen=True)
class Changes:
    new: tuple[RosterPlayer, ...]
    changed: tuple[RosterPlayer, ...]
    unchanged: int


@dataclass(frozen=True)
class Preview:
    review_id: int
    changes: Changes
    issues: tuple[Issue, ...]


async def preview(guild: Guild, actor: Actor, data: bytes, game_name: str | None) -> Preview:
    async with guild.read() as tx:
        game = await tx.game(game_name)
    reading = await asyncio.to_thread(read_file, data, game)
    rows = [row.values for row in reading.rows]
    async with guild.write() as tx:
        review_id = await open_review(tx, _REVIEW, actor, {"game": game.id, "rows": rows})
        return Preview(review_id, await _compare(tx, game, rows), reading.issues)


async def apply(guild: Guild, review_id: int) -> Changes:
    async with guild.write() as tx:
        review = await require_review(tx, _REVIEW, review_id)
        changes = await _compare(tx, await tx.game(review.payload["game"]), review.payload["rows"])
        for player in (*changes.new, *changes.changed):
            write_player(await tx.get(PlayerRow, player.id) or tx.add(PlayerRow()), player)
        await tx.session.delete(review)
        return changes


async def discard(guild: Guild, review_id: int) -> None:
    async with guild.write() as tx:
        await tx.session.delete(await require_review(tx, _REVIEW, review_id))


def write_player(row: PlayerRow, player: RosterPlayer) -> None:
    row.name, row.name_key, row.notes = player.name, name_key(player.name), player.notes
    row.profiles = {family: profile.dump() for family, profile in player.profiles.items()}
    row.base_wins = dict(player.base_wins)


async def _compare(tx: Tx, game: Game, rows: list[Values]) -> Changes:
    stored = {row.name_key: RosterPlayer.from_row(row) for row in await tx.all(on_roster(tx))}
    wins = await logged_wins(tx)
    latest = {name_key(values[NAME]): values for values in rows}
    new, changed = [], []
    for key, values in latest.items():
        before = stored.get(key)
        after = with_values(
            game, before or RosterPlayer(name=values[NAME]), values, wins[before.id] if before else {}
        )
        if before is None:
            new.append(after)
        elif after != before:
            changed.append(after)
    return Changes(tuple(new), tuple(changed), len(latest) - len(new) - len(changed))
