"""/lobby split."""

from typing import cast

import discord

from balancer.split import Deal
from balancer.text import counted
from bot.errors import UserError
from bot.lobbies.split import split_lobby
from cogs.ui.context import Context
from cogs.ui.handlers import SEARCHES, Access, Option, command
from cogs.ui.screen import Screen, mentions
from cogs.ui.text import fit, name

_DEALS = [("Evenly mixed", "mixed"), ("High here, low there", "high-low")]


@command(
    "lobby split",
    "Deal the players between this lobby and a new one",
    Access.HOST,
    limit=SEARCHES,
    channel="Where the second lobby opens",
    deal=Option("How to deal the players; evenly mixed if left out", choices=_DEALS),
)
async def split_command(ctx: Context, channel: discord.TextChannel, deal: str = "mixed") -> None:
    rights = channel.permissions_for(channel.guild.me)
    if not (rights.view_channel and rights.send_messages and rights.embed_links):
        raise UserError(f"I need View Channel, Send Messages and Embed Links in #{channel.name} first.")
    lobby_id = await ctx.lobby_id()
    split = await split_lobby(ctx.guild, lobby_id, channel.id, cast(Deal, deal))
    ctx.redraw(lobby_id)
    await ctx.post(split.lobby_id)
    names = fit([name(player, 16) for player in split.moved], 700, ", ")
    accounts = split.moved_accounts[:50]
    await ctx.bot.panels.announce(
        ctx.channel_id, Screen(f"Playing in {channel.mention}: {names}\n{mentions(accounts)}", ping=accounts)
    )
    await ctx.done(f"Moved {counted(len(split.moved), 'player')} to a second lobby in #{channel.name}.")
