"""/roster add, edit and remove."""

from dataclasses import replace

import discord
from discord import ButtonStyle

from balancer.text import listing
from bot.errors import UserError
from bot.roster import erasing, hosting
from cogs.profile import options
from cogs.profile.access import viewer
from cogs.profile.commands import edit_or_open
from cogs.profile.delete import ban_kept, consequences
from cogs.profile.editor import show
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, command
from cogs.ui.options import ON_ROSTER


def account_of(member: discord.User) -> int:
    if member.bot:
        raise UserError(f"{member.display_name} is a bot. Choose a person.")
    return member.id


def still_playing(number: int | None) -> str:
    return f" They are still in match {number}: /match sub replaces them." if number else ""


@command(
    "roster add",
    "Add a player, or bring back one who was removed",
    Access.HOST,
    name="Their BattleTag or name",
    member="Their Discord account; leave it out for a guest",
    game=options.GAME,
    roles=options.ROLES,
    rank=options.RANK,
    heroes=options.ADD_HEROES,
)
async def add(
    ctx: Context,
    name: str,
    member: discord.User | None = None,
    game: str | None = None,
    roles: str | None = None,
    rank: str | None = None,
    heroes: str | None = None,
) -> None:
    card, returned = await hosting.add(
        ctx.guild,
        await viewer(ctx),
        name,
        account_of(member) if member else None,
        (await options.game_of(ctx, game)).id,
        options.typed_edit(roles, rank, add_heroes=heroes),
    )
    name = card.player.name
    text = (
        f"{name} is back on the roster, with their history." if returned else f"Added {name} to the roster."
    )
    await show(ctx, card, text)
    await ctx.log(text)


@command(
    "roster edit",
    "Change a player's profile; with no other options, opens the editor",
    Access.HOST,
    player=ON_ROSTER,
    game=options.GAME,
    roles=options.ROLES,
    rank_for=options.RANK_FOR,
    rank=options.RANK,
    fixed="True stops the player from changing that rank",
    add_heroes=options.ADD_HEROES,
    remove_heroes=options.REMOVE_HEROES,
    one_trick=options.ONE_TRICK,
    modifier="Added to their rank when balancing; only hosts see it",
    notes="Replaces the notes, which only hosts see",
)
async def edit(
    ctx: Context,
    player: str,
    game: str | None = None,
    roles: str | None = None,
    rank_for: str | None = None,
    rank: str | None = None,
    fixed: bool | None = None,
    add_heroes: str | None = None,
    remove_heroes: str | None = None,
    one_trick: str | None = None,
    modifier: float | None = None,
    notes: str | None = None,
) -> None:
    change = options.typed_edit(roles, rank, rank_for, add_heroes, remove_heroes, one_trick, fixed)
    typed_modifier = None if modifier is None else f"{modifier:g}"
    await edit_or_open(ctx, player, game, replace(change, modifier=typed_modifier, notes=notes))


@command(
    "roster remove",
    "Take a player off the roster; past matches keep them",
    Access.HOST,
    player=ON_ROSTER,
    erase="True also erases their name and data for good, even if they were removed before",
)
async def remove(ctx: Context, player: str, erase: bool = False) -> None:
    if erase:
        player_id, plan = await erasing.preview_player(ctx.guild, player)
        await ctx.confirm(
            "\n".join([f"Erase {listing(plan.names)}? {consequences('their')}", *ban_kept(plan)]),
            erase_player(player_id).button("Erase", ButtonStyle.danger),
            dismiss().button("Cancel"),
        )
        return
    removal = await hosting.remove(ctx.guild, player)
    await ctx.redraw_all()
    await ctx.done(
        f"Removed {removal.name} from the roster. Past matches keep them, and /roster add brings them back."
        + still_playing(removal.playing_in)
    )


@action("roster.erase", Access.HOST)
async def erase_player(ctx: Context, player_id: int) -> None:
    erased = await erasing.erase_player(ctx.guild, player_id)
    await ctx.redraw_all()
    await ctx.done(" ".join(["Erased a player.", *ban_kept(erased)]))
