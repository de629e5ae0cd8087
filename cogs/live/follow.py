"""Following up a change to an open match or its queue."""

from typing import TYPE_CHECKING

from bot.guilds.scope import Guild
from bot.live.changes import CATCH_UP_TIMER
from bot.timers import Timer
from cogs.ui.handlers import on_timer

if TYPE_CHECKING:
    from cogs.client import PugBot


@on_timer(CATCH_UP_TIMER)
async def catch_up(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    """Nothing follows from a change yet."""
