"""A guild's side of its sheet: the link, the players, and which of them are unsynced."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import or_

from balancer.game import Game
from bot.db.tables.guilds import ReviewRow
from bot.db.tables.roster import PlayerRow
from bot.db.tables.sheets import SheetLinkRow, SheetRecordRow
from bot.errors import UserError
from bot.guilds.games import games_of
from bot.guilds.scope import Tx
from bot.matches.log import logged_wins
from bot.roster.lookup import on_roster
from bot.roster.player import RosterPlayer
from bot.sheets.fields import Fields, differing
from bot.sheets.records import Records, load_records

REVIEW = "sync"


@dataclass(frozen=True)
class Roster:
    """The guild's side of a sync, at one moment."""

    game: Game
    first_sync: bool
    # Bare rows: building thousands of players is left to the thread that compares them.
    rows: Sequence[Any]
    wins: Mapping[int, Mapping[str, int]]
    records: Records

    @cached_property
    def players(self) -> Mapping[int, RosterPlayer]:
        return {row.id: RosterPlayer.from_row(row) for row in self.rows if row.name_key is not None}

    @cached_property
    def removed(self) -> Mapping[int, RosterPlayer]:
        """Those who were removed here and still have a row in the sheet."""
        return {row.id: RosterPlayer.from_row(row) for row in self.rows if row.name_key is None}


def plays(player: RosterPlayer, game: Game) -> bool:
    """Whether the player belongs in this game's sheet. One who plays only other games doesn't."""
    return game.family in player.profiles or not player.profiles


async def find_link(tx: Tx) -> SheetLinkRow | None:
    return await tx.first(tx.select(SheetLinkRow))


async def require_link(tx: Tx) -> SheetLinkRow:
    if link := await find_link(tx):
        return link
    raise UserError("No sheet is connected. Use /sync connect for one that has a roster, or /sync create.")


async def game_of(tx: Tx, link: SheetLinkRow) -> Game | None:
    """None once an admin has removed the game."""
    return games_of(await tx.config()).get(link.game_id)


async def load_roster(tx: Tx) -> Roster:
    link = await require_link(tx)
    game = await game_of(tx, link)
    if game is None:
        raise UserError("The sheet's game is no longer played here. Use /sync disconnect, and connect again.")
    synced = tx.select(SheetRecordRow).with_only_columns(SheetRecordRow.player_id)
    players = tx.select(PlayerRow, or_(PlayerRow.name_key.is_not(None), PlayerRow.id.in_(synced)))
    rows = await tx.session.execute(
        players.with_only_columns(PlayerRow.__table__).order_by(PlayerRow.name_key, PlayerRow.id)
    )
    return Roster(game, link.first_sync, rows.all(), dict(await logged_wins(tx)), await load_records(tx))


async def unsynced_ids(tx: Tx, among: Collection[PlayerRow] | None = None) -> set[int]:
    """The players, of all or of these few, with changes that a connected sheet lacks."""
    link = await find_link(tx)
    if link is None or (game := await game_of(tx, link)) is None:
        return set()
    fields, wins = Fields(game), await logged_wins(tx)
    theirs = [] if among is None else [SheetRecordRow.player_id.in_([row.id for row in among])]
    synced = {record.player_id: record.cells for record in (await load_records(tx, *theirs)).values()}

    def unsynced(player: RosterPlayer) -> bool:
        if (cells := synced.get(player.id)) is None:
            return plays(player, fields.game)
        return any(key in link.columns for key in differing(fields.of(player, wins[player.id]), cells))

    rows = await tx.all(on_roster(tx)) if among is None else among
    return {row.id for row in rows if unsynced(RosterPlayer.from_row(row))}


async def count_unsynced(tx: Tx) -> int:
    """Players who were added, changed or removed here since the last sync."""
    present = set(await tx.all(on_roster(tx).with_only_columns(PlayerRow.id)))
    in_sheet = tx.select(SheetRecordRow, SheetRecordRow.cells.is_not(None))
    synced = await tx.all(in_sheet.with_only_columns(SheetRecordRow.player_id))
    return len(await unsynced_ids(tx)) + sum(player_id not in present for player_id in synced)


async def forget_player(tx: Tx, player_id: int) -> None:
    """Erase what is kept of a player's row. The next sync still offers to take it out of the sheet."""
    await tx.delete(ReviewRow, ReviewRow.kind == REVIEW)
    if record := await tx.first(tx.select(SheetRecordRow, SheetRecordRow.player_id == player_id)):
        record.player_id, record.cells, record.pending = None, {}, {}
