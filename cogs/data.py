"""/setup export and /setup erase."""

import asyncio
import gzip
from typing import TYPE_CHECKING

from bot.data import retention
from bot.data.transfer import export_guild
from bot.errors import UserError
from bot.guilds.scope import Guild
from bot.timers import Timer
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import FILES, Access, action, command, on_timer
from cogs.ui.screen import Screen, Upload

if TYPE_CHECKING:
    from cogs.client import PugBot

_UPLOAD_LIMIT = 10 * 1024 * 1024
_WORD = "ERASE"


@command("setup export", "Download everything stored about this server, as JSON", Access.ADMIN, limit=FILES)
async def export_command(ctx: Context) -> None:
    upload = Upload(f"pugbot-{ctx.guild.id}.json", await export_guild(ctx.guild))
    if len(upload.data) > _UPLOAD_LIMIT:
        upload = Upload(f"{upload.name}.gz", await asyncio.to_thread(gzip.compress, upload.data, 6))
    if len(upload.data) > _UPLOAD_LIMIT:
        raise UserError(
            f"That is too much for Discord. Ask the bot's owner to run: pugbot export {ctx.guild.id}"
        )
    await ctx.reply(Screen("This holds hosts' notes and every rank, so share it with care.", files=[upload]))
    await ctx.log("Exported the server's data.")


@command("setup erase", "Erase everything stored about this server", Access.ADMIN, opens_form=True)
async def erase_command(ctx: Context) -> None:
    hint = "The roster, every match and all settings go for good. /setup export keeps a copy."
    await ctx.show_form(
        erase().form(
            "Erase this server's data", [Field("word", f"Type {_WORD} to confirm", hint, required=True)]
        )
    )


@action("setup.erase", Access.ADMIN)
async def erase(ctx: Context) -> None:
    if ctx.answer("word").upper() != _WORD:
        raise UserError(f"Nothing was erased. Type {_WORD} to confirm.")
    await retention.erase(ctx.guild)
    await ctx.done("Erased everything stored about this server.")


@on_timer(retention.ERASE_TIMER)
async def grace_ran_out(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    if bot.get_guild(guild.id) is None:
        await retention.erase(guild, timer)
