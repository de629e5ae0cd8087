"""Starting one player's rating afresh.

A reset marks their past seats, and a replay takes those for a stranger's. So the player is new to the
model, and what their matches taught about everyone else stands.
"""

from collections.abc import Sequence

from sqlalchemy import func, select, update

from bot.db.tables.matches import SeatRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.matches.log import ALL_TIME, counted_seats
from bot.roster.lookup import require_player
from bot.roster.ranks import family_of
from bot.stats import ratings


async def matches_learned_from(guild: Guild, player_id: int, game_id: str) -> int:
    async with guild.read() as tx:
        return len(await _matches_that_teach(tx, player_id, game_id))


async def reset_rating(guild: Guild, player_id: int, game_id: str) -> str:
    """In every game that shares this one's ranks. Returns the player's name."""
    async with guild.write() as tx:
        name = (await require_player(tx, player_id)).name
        if not (matches := await _matches_that_teach(tx, player_id, game_id)):
            raise UserError(f"{name} counts for their rank already. Nothing has been learned since.")
        last = await tx.first(select(func.max(SeatRow.forgotten_in)).where(SeatRow.player_id == player_id))
        await tx.session.execute(
            update(SeatRow)
            .where(SeatRow.player_id == player_id, SeatRow.match_id.in_(matches))
            .values(forgotten_in=(last or 0) + 1)
        )
        await ratings.forget_all(tx)
    await ratings.refresh(guild)
    return name


async def _matches_that_teach(tx: Tx, player_id: int, game_id: str) -> Sequence[int]:
    own = SeatRow.player_id == player_id, SeatRow.team.is_not(None), SeatRow.forgotten_in == 0
    return [
        seat.match_id
        for game in family_of(await tx.config(), await tx.game(game_id))
        for seat in await tx.rows(counted_seats(tx, game.id, ALL_TIME, SeatRow.match_id).where(*own))
    ]
