"""The way back from the teams panel to the draft that made it."""

from bot.drafts import lifecycle
from bot.guilds.scope import Guild
from bot.matches.view import MatchView
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action
from cogs.ui.screen import Item


async def buttons(guild: Guild, match: MatchView) -> list[Item]:
    drafted = match.drafted and await lifecycle.can_reopen(guild, match.id)
    return [reopen(match.id, match.revision).button("Edit draft")] if drafted else []


@action("draft.reopen", Access.HOST)
async def reopen(ctx: Context, match_id: int, revision: int) -> None:
    change = await lifecycle.reopen(ctx.guild, match_id, revision)
    await ctx.redraw_all()
    await ctx.log(change.text)
