"""Leaving the roster. The row stays behind, so that past matches are whole."""

from collections.abc import Iterable

from sqlalchemy import Select, or_, select

from bot.db.tables.claims import ClaimRow, Tie
from bot.db.tables.lobbies import EntryRow, WishRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Tx


async def remove_player(tx: Tx, row: PlayerRow) -> None:
    await remove_players(tx, [row])


async def remove_players(tx: Tx, rows: Iterable[PlayerRow]) -> None:
    """Take players off the roster and out of every queue, which frees their names and accounts."""
    for row in rows:
        if row.discord_id and not row.claim_pending:
            tx.add(ClaimRow(player_id=row.id, discord_id=row.discord_id, tie=Tie.FORMER))
        row.name_key, row.discord_id, row.claim_pending = None, None, False
    await tx.session.flush()
    removed = select(PlayerRow.id).where(
        PlayerRow.guild_id == tx.guild_id, PlayerRow.name_key.is_(None), ~PlayerRow.is_bot
    )
    await leave_queues(tx, removed)
    await tx.delete(ClaimRow, ClaimRow.player_id.in_(removed), ClaimRow.tie == Tie.ASKED)


async def leave_queues(tx: Tx, player_ids: Select[int] | list[int]) -> None:
    await tx.delete(EntryRow, EntryRow.player_id.in_(player_ids))
    await tx.delete(WishRow, or_(WishRow.first_id.in_(player_ids), WishRow.second_id.in_(player_ids)))
