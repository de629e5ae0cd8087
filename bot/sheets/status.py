"""A guild's link: how it stands, and ending it."""

import asyncio
from dataclasses import dataclass
from datetime import datetime

from bot.db.tables.guilds import ReviewRow
from bot.db.tables.sheets import SheetLinkRow, SheetRecordRow
from bot.errors import UserError
from bot.guilds.scope import Guild
from bot.sheets import state, syncing
from bot.sheets.google.account import key_file
from bot.sheets.google.address import url_of


@dataclass(frozen=True)
class Status:
    link_id: int
    title: str
    url: str
    game_name: str
    synced_at: datetime | None
    unsynced: int


async def status(guild: Guild) -> Status:
    """From the database alone. A link can still be seen, and ended, after the bot's key is gone."""
    async with guild.read() as tx:
        link = await state.find_link(tx)
        if link is None:
            key_file(guild.settings)
        link = link or await state.require_link(tx)
        roster = await state.load_roster(tx) if await state.game_of(tx, link) else None
    unsynced = await asyncio.to_thread(roster.count_unsynced, link.columns) if roster else 0
    game_name = roster.game.name if roster else link.game_id
    return Status(link.id, link.title, url_of(link.spreadsheet_id), game_name, link.synced_at, unsynced)


async def disconnect(guild: Guild, link_id: int) -> str:
    """Returns the sheet's title. The roster and the sheet stay as they are."""
    async with syncing.turn(guild), guild.write() as tx:
        link = await tx.get(SheetLinkRow, link_id)
        if link is None:
            raise UserError("That sheet is already disconnected. /sync status shows how things stand.")
        await tx.delete(SheetRecordRow)
        await tx.delete(ReviewRow, ReviewRow.kind == state.REVIEW)
        await tx.session.delete(link)
        return link.title
