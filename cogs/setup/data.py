"""/setup export and /setup erase."""

from bot.data import retention
from bot.errors import UserError
from cogs.ui.context import Context, TimerContext
from cogs.ui.handlers import Access, action, on_timer

UPLOAD_LIMIT = 10 * 1024 * 1024
WORD = "ERASE"


@action("setup.erase", Access.ADMIN)
async def erase(ctx: Context) -> None:
    if ctx.answer("word").upper() != WORD:
        raise UserError(f"Nothing was erased. Type {WORD} to confirm.")
    await retention.erase(ctx.guild)
    await ctx.done("Erased everything stored about this server.")


@on_timer(retention.ERASE_TIMER)
async def grace_ran_out(ctx: TimerContext) -> None:
    if not ctx.bot.presence.is_in(ctx.guild.id):
        await retention.erase(ctx.guild)
