"""/roster import and export."""

import discord
from discord import ButtonStyle

from bot.roster.files import exporting, importing
from cogs.ui.context import Context
from cogs.ui.handlers import FILES, Access, action, command
from cogs.ui.options import GAME
from cogs.ui.screen import ACCENT, Screen, Upload
from cogs.ui.text import fit, plain


@command(
    "roster import",
    "Preview a roster file, then apply it",
    Access.HOST,
    limit=FILES,
    file="The roster file",
    game=GAME,
)
async def import_command(ctx: Context, file: discord.Attachment, game: str | None = None) -> None:
    preview = await importing.preview(ctx.guild, ctx.actor, await file.read(), game)
    embed = discord.Embed(title="Import preview", description=_counts(preview.changes), colour=ACCENT)
    if preview.issues:
        embed.add_field(name="Problems", value=fit([plain(str(issue)) for issue in preview.issues]))
    buttons = [
        apply(preview.review_id).button("Apply", ButtonStyle.success),
        discard(preview.review_id).button("Cancel"),
    ]
    await ctx.reply(Screen(embed=embed, rows=[buttons]))


@action("import.apply", Access.HOST)
async def apply(ctx: Context, review_id: int) -> None:
    changes = await importing.apply(ctx.guild, review_id)
    await ctx.redraw_all()
    await ctx.done(f"Imported the roster: {_counts(changes)}.")


@action("import.cancel", Access.HOST)
async def discard(ctx: Context, review_id: int) -> None:
    await importing.discard(ctx.guild, review_id)
    await ctx.update("Nothing was imported.")


def _counts(changes: importing.Changes) -> str:
    return f"{len(changes.new)} new, {len(changes.changed)} changed, {changes.unchanged} unchanged"


@command("roster export", "Download the roster as CSV, with wins", Access.HOST, limit=FILES, game=GAME)
async def export_command(ctx: Context, game: str | None = None) -> None:
    await ctx.reply(
        Screen("Here is the roster.", files=[Upload("roster.csv", await exporting.export(ctx.guild, game))])
    )
