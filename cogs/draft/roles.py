"""Changing a picked player's role, for their captain or a host."""

from bot.drafts import editing
from bot.drafts.editing import RoleChange, role_changes
from bot.drafts.store import read_draft
from bot.errors import UserError
from cogs.draft.common import PER_SELECT, by_name, chosen_id, clicker, selects
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, choice
from cogs.ui.screen import Screen
from cogs.ui.text import plain

_SELECTS = 5


@action("draft.roles", Access.EVERYONE)
async def offer_players(ctx: Context, match_id: int) -> None:
    state = await read_draft(ctx.guild, match_id)
    draft, teams = state.draft, state.teams_led_by(await clicker(ctx))
    if not teams:
        raise UserError("Only the captains and hosts can change roles.")
    picks = {p.player_id: p for p in draft.picks if p.team in teams and role_changes(draft, p)}
    if not picks:
        raise UserError("Nobody picked so far has another role to move to.")
    options = [
        choice(player.name, player.id, f"Team {picks[player.id].team} · {picks[player.id].role}")
        for player in by_name([draft.player(player_id) for player_id in picks])
    ]
    rows = selects(lambda part: offer_roles(match_id, part), "Whose role", options)
    await ctx.reply(Screen("Choose whose role to change.", rows=rows[:_SELECTS]))


@action("draft.roles.who", Access.EVERYONE)
async def offer_roles(ctx: Context, match_id: int, part: int) -> None:
    state, player_id = await read_draft(ctx.guild, match_id), chosen_id(ctx)
    pick = state.require_seated(player_id)
    options = [
        choice(
            change.role + (f", swapping with {state.name(change.partner_id)}" if change.partner_id else ""),
            f"{change.partner_id or 0}:{change.role}",
        )
        for change in role_changes(state.draft, pick)
    ]
    if not options:
        raise UserError(f"{state.name(player_id)} has no other role to move to.")
    select = change_role(match_id, player_id).select("New role", options[:PER_SELECT])
    await ctx.update(Screen(plain(f"{state.name(player_id)} plays {pick.role}."), rows=[[select]]))


@action("draft.roles.set", Access.EVERYONE)
async def change_role(ctx: Context, match_id: int, player_id: int) -> None:
    partner, _, role = "".join(ctx.values).partition(":")
    wanted = RoleChange(role, int(partner) or None if partner.isdecimal() else None)
    who = await clicker(ctx)
    news = await editing.change_role(ctx.guild, match_id, who, player_id, wanted)
    await (ctx.done if who.is_host else ctx.update)(news)
