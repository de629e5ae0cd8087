"""Sharing Google's quota between guilds. A read follows every write, so counting reads bounds both."""

import math
from datetime import datetime, timedelta
from weakref import WeakKeyDictionary

from bot.db.database import Database
from bot.errors import UserError
from bot.guilds.scope import Guild

READS_A_MINUTE = 60
GUILD_SHARE = 16
_MINUTE = timedelta(minutes=1)
# When each recent read stops counting, and whose it was. A bot is known by its database.
_recent: WeakKeyDictionary[Database, list[tuple[datetime, int]]] = WeakKeyDictionary()


def reserve(guild: Guild, reads: int) -> None:
    now = guild.clock()
    recent = _recent[guild.database] = [read for read in _recent.get(guild.database, []) if read[0] > now]
    own = [read for read in recent if read[1] == guild.id]
    for used, limit, whose in (
        (own, GUILD_SHARE, "This server's share of"),
        (recent, READS_A_MINUTE, "All of"),
    ):
        if (excess := len(used) + reads - limit) > 0:
            wait = math.ceil((used[excess - 1][0] - now).total_seconds())
            raise UserError(f"{whose} the bot's Google quota is used up for now. Try again in {wait} s.")
    recent += [(now + _MINUTE, guild.id)] * reads
