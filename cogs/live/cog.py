"""/stacked and /unstack."""

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from balancer.text import counted, listing
from bot.live import stacking
from cogs.live.stacking import tilt_in_words, unstack
from cogs.ui.context import Context
from cogs.ui.handlers import SEARCHES, Access
from cogs.ui.options import OPEN_MATCH
from cogs.ui.screen import ACCENT, GOOD, Screen
from cogs.ui.slash import allow
from cogs.ui.text import plain, team_title


class LiveCog(commands.Cog):
    @app_commands.command(description="See each team's skill and the gap between them")
    @app_commands.describe(match=OPEN_MATCH)
    @allow(Access.EVERYONE)
    async def stacked(self, ctx: Context, match: int | None = None) -> None:
        report = await stacking.read_report(ctx.guild, await ctx.match_id(match), await ctx.audience())
        game, figures = report.game, report.figures
        embed = discord.Embed(
            title=f"Match {report.match.number} is {'even' if report.even else 'uneven'}",
            description=plain(tilt_in_words(report)),
            colour=GOOD if report.even else ACCENT,
        )
        for side in (0, 1):
            bots = [counted(report.bots[side], "bot")] if report.bots[side] else []
            lines = [listing([counted(report.heads[side], "player"), *bots])]
            if figures:
                figure = f"**{game.number(figures.strengths[side])}** {plain(game.unit)}"
                lines.insert(0, f"{'Total' if game.everyone_plays else 'Mean'} {figure}")
            embed.add_field(
                name=team_title(side + 1, report.match.team_name(side + 1)), value="\n".join(lines)
            )
        skill = [f"{game.number(figures.margin)} {game.unit}"] if figures else []
        margin = listing([*skill, counted(report.head_margin, "player")])
        embed.set_footer(text=f"Margin: {margin}. The watch is {'on' if report.watched else 'off'}.")
        offer = not report.even and report.can_unstack and await ctx.may(Access.HOST)
        buttons = [unstack(report.match.id).button("Unstack", ButtonStyle.primary)] if offer else []
        await ctx.reply(Screen(embed=embed, rows=[buttons]))

    @app_commands.command(description="Even the teams now, with the fewest moves")
    @app_commands.describe(match=OPEN_MATCH)
    @allow(Access.HOST, limit=SEARCHES)
    async def unstack(self, ctx: Context, match: int | None = None) -> None:
        await unstack.callback(ctx, await ctx.match_id(match))
