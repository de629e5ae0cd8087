"""/roster link, rename and merge."""

import discord
from discord import ButtonStyle

from balancer.text import listing
from bot.roster import hosting, merging
from cogs.roster.players import account_of
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, action, command
from cogs.ui.options import ON_ROSTER, roster_names


@command(
    "roster link",
    "Link a player to a member's account, or unlink them",
    Access.HOST,
    player=ON_ROSTER,
    member="Their Discord account; leave it out to unlink",
)
async def link(ctx: Context, player: str, member: discord.User | None = None) -> None:
    if member:
        text = f"Linked {await hosting.link(ctx.guild, player, account_of(member))} to {member.display_name}."
    else:
        text = f"{await hosting.unlink(ctx.guild, player)} is no longer linked to a member."
    await ctx.redraw_all()
    await ctx.done(text)


@command(
    "roster rename",
    "Change a player's name; their history follows",
    Access.HOST,
    player=ON_ROSTER,
    name="Their new BattleTag or name",
)
async def rename(ctx: Context, player: str, name: str) -> None:
    old_name, new_name = await hosting.rename(ctx.guild, player, name)
    await ctx.redraw_all()
    await ctx.done(f"{old_name} is now {new_name}.")


@command(
    "roster merge",
    "Make one player of two; the history of both follows",
    Access.HOST,
    player=Option("The duplicate, which goes", roster_names),
    into=Option("The player who stays", roster_names),
)
async def merge_command(ctx: Context, player: str, into: str) -> None:
    plan = await merging.preview(ctx.guild, player, into)
    lines = [
        f"Merge {plan.duplicate.name} into {plan.kept.name}? Matches, wins, notes and the account move over. "
        f"Where the profiles differ, {plan.kept.name}'s stands, except against a fixed rank. "
        "This can't be undone."
    ]
    if plan.shared_matches:
        lines.append(
            f"⚠️ Both played in match {listing(map(str, plan.shared_matches))}, so they may be two people. "
            f"There, only {plan.kept.name}'s own seat will count for them."
        )
    await ctx.confirm(
        "\n".join(lines),
        merge(plan.duplicate.id, plan.kept.id).button("Merge", ButtonStyle.danger),
        dismiss().button("Cancel"),
    )


@action("roster.merge", Access.HOST)
async def merge(ctx: Context, duplicate_id: int, kept_id: int) -> None:
    merged = await merging.merge(ctx.guild, duplicate_id, kept_id)
    await ctx.redraw_all()
    await ctx.done(f"Merged {merged.duplicate.name} into {merged.kept.name}.")
