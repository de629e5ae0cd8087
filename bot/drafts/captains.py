"""Who captained a match."""

from sqlalchemy import select

from bot.db.tables.drafts import PickRow
from bot.db.tables.matches import SeatRow
from bot.guilds.scope import Tx


async def captain_ids(tx: Tx, match_id: int) -> set[int]:
    """Player ids; none for a match that wasn't drafted."""
    query = select(SeatRow.player_id).join(PickRow)
    return set(
        await tx.all(
            query.where(SeatRow.guild_id == tx.guild_id, SeatRow.match_id == match_id, PickRow.captain)
        )
    )
