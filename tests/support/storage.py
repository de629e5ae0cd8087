from contextlib import aclosing

from bot.data.rows import read_guild
from bot.db.database import Database


async def stored(url, guild_id):
    """Every row of one guild, by table, read on a connection of its own."""
    async with aclosing(Database(url)) as database, database.read() as session:
        return await read_guild(session, guild_id)
