"""/sync connect, create, status and disconnect."""

import discord
from discord import ButtonStyle

from balancer.text import counted, listing
from bot.sheets import linking, status
from bot.sheets.linking import Claim, Connected, Purpose
from cogs.sync import result
from cogs.sync.review import sync_now
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, command
from cogs.ui.options import GAME
from cogs.ui.screen import ACCENT, GOOD, Screen
from cogs.ui.text import clip, code, countdown, name, plain


@command(
    "sync connect",
    "Connect a Google Sheet that has a Roster tab",
    Access.HOST,
    url="The sheet's address",
    game=GAME,
)
async def connect_command(ctx: Context, url: str, game: str | None = None) -> None:
    await ctx.reply(_steps(await linking.claim(ctx.guild, ctx.actor, Purpose.CONNECT, url, game)))


@command(
    "sync create",
    "Lay out a blank Google Sheet for the roster, and connect it",
    Access.HOST,
    url="The address of a blank sheet of yours; sheets.new makes one",
    fill="Fill it with the current roster; yes if left out",
    game=GAME,
)
async def create_command(ctx: Context, url: str, fill: bool = True, game: str | None = None) -> None:
    purpose = Purpose.CREATE_FILLED if fill else Purpose.CREATE_EMPTY
    await ctx.reply(_steps(await linking.claim(ctx.guild, ctx.actor, purpose, url, game)))


def _steps(claim: Claim) -> Screen:
    label = "Connect" if claim.purpose is Purpose.CONNECT else "Lay it out"
    embed = discord.Embed(title="Connect a Google Sheet", colour=ACCENT)
    embed.add_field(
        name="1. Share it",
        value=f"In [the sheet]({claim.url}), press **Share** and add this address as an **Editor**:\n"
        f"{code(claim.address)}",
        inline=False,
    )
    embed.add_field(
        name="2. Show that it's yours",
        value=f"Add this code to the sheet's title, or name a new tab with it:\n{code(claim.code)}\n"
        f"It works once, and expires {countdown(claim.expires_at)}.",
        inline=False,
    )
    embed.add_field(name=f"3. Press {label}", value="Then you can take the code out again.", inline=False)
    return Screen(embed=embed, rows=[[prove(claim.id).button(label, ButtonStyle.success)]])


@action("sync.prove", Access.HOST)
async def prove(ctx: Context, claim_id: int) -> None:
    connected = await linking.prove(ctx.guild, claim_id)
    lines = [f"**{name(connected.title, 100)}** holds this server's roster for {plain(connected.game_name)}."]
    lines += [plain(line) for line in _findings(connected)]
    embed = discord.Embed(title="Sheet connected", description="\n".join(lines), colour=GOOD)
    await ctx.update(Screen(embed=embed, rows=[[sync_now().button("Sync now", ButtonStyle.primary)]]))
    if connected.filled and result.needs_attention(connected.filled):
        await ctx.reply(result.screen(connected.filled))
    await ctx.log(f'Connected the sheet "{clip(connected.title, 100)}".')


def _findings(connected: Connected) -> list[str]:
    if connected.purpose is Purpose.CONNECT:
        absent = connected.absent_columns
        return [
            f"Its Roster tab has {counted(connected.players, 'player')}. Nothing has been synced yet.",
            *(
                [f"It has no column for {listing(absent, most=20, last='or')}, so the bot keeps its own."]
                if absent
                else []
            ),
        ]
    if connected.filled and not connected.filled.unwritten:
        return [f"I laid it out, and filled in {counted(connected.filled.there.added, 'player')}."]
    return ["I laid it out. The roster isn't in it yet: a sync offers to copy it."]


@command("sync status", "Show the connected sheet, the last sync and what is unsynced", Access.HOST)
async def status_command(ctx: Context) -> None:
    link = await status.status(ctx.guild)
    embed = discord.Embed(
        title="Google Sheet",
        description=f"**{name(link.title, 100)}**, for {plain(link.game_name)}\n{link.url}",
        colour=ACCENT,
    )
    embed.add_field(name="Last sync", value=countdown(link.synced_at) if link.synced_at else "Never")
    embed.add_field(
        name="Unsynced changes here", value=counted(link.unsynced, "player") if link.unsynced else "None"
    )
    embed.set_footer(text="Edits in the sheet show up when you sync.")
    await ctx.reply(Screen(embed=embed, rows=[[sync_now().button("Sync now", ButtonStyle.primary)]]))


@command("sync disconnect", "Disconnect the sheet, and keep the roster", Access.HOST)
async def disconnect_command(ctx: Context) -> None:
    link = await status.status(ctx.guild)
    question = f'Disconnect "{clip(link.title, 100)}"? The roster and the sheet both stay as they are.'
    buttons = [disconnect(link.link_id).button("Disconnect", ButtonStyle.danger), dismiss().button("Cancel")]
    if link.unsynced:
        question += f"\n⚠️ The sheet lacks the unsynced changes to {counted(link.unsynced, 'player')}."
        buttons.insert(0, sync_now().button("Sync first", ButtonStyle.primary))
    await ctx.confirm(question, *buttons)


@action("sync.disconnect", Access.HOST)
async def disconnect(ctx: Context, link_id: int) -> None:
    title = await status.disconnect(ctx.guild, link_id)
    await ctx.done(
        f'Disconnected "{clip(title, 100)}". The roster is kept, and you can stop sharing the sheet.'
    )
