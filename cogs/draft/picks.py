"""Picking: by button, by select, or by the timer."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.drafts import picking
from bot.drafts.picking import Question
from bot.drafts.store import read_draft
from bot.paging import Page
from bot.views.draft import DraftView, draft_player, draft_view
from cogs.draft import manage
from cogs.draft.common import PER_SELECT, chosen_id, clicker, rows_of, selects, summary
from cogs.ui.common import pager
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, choice
from cogs.ui.screen import Item, Screen
from cogs.ui.text import clip, plain

# A message has five rows, and the panel keeps two for its other controls.
_ROWS = 3
_PER_ROW = 3
PAGE = _ROWS * PER_SELECT


def pick_controls(draft: DraftView, page: int = 0) -> list[Sequence[Item]]:
    """A button for each player in a small pool, and selects for a larger one."""
    if draft.turn is None:
        return []
    pool, legal, turn = draft.pool, draft.legal, (draft.match.id, draft.revision, draft.turn.number)
    if len(pool) <= _ROWS * _PER_ROW:
        styles = {True: ButtonStyle.primary, False: ButtonStyle.secondary}
        return rows_of(
            [
                pick(*turn, p.id, "").button(
                    clip(p.name, 20), styles[p.id in legal], emoji="⭐" if p.must_play else None
                )
                for p in pool
            ],
            _PER_ROW,
        )
    who = f", {draft.turn.captain.name}" if draft.turn.captain else ""
    options = []
    for p in Page(page, PAGE, len(pool)).of(pool):
        marks = ("" if p.id in legal else "🚫 ") + ("⭐ Must play · " if p.must_play else "")
        options.append(choice(p.name, p.id, marks + summary(draft.game, p)))
    return selects(lambda part: pick_chosen(*turn, part), f"Pick for Team {draft.turn.number}{who}", options)


@action("draft.pick", Access.EVERYONE)
async def pick(ctx: Context, match_id: int, revision: int, team: int, player_id: int, role: str) -> None:
    who = await clicker(ctx)
    result = await picking.pick(ctx.guild, match_id, revision, who, team, player_id, role or None)
    if isinstance(result, Question):
        await ctx.show(await _ask(ctx, result, team, player_id))
        return
    if ctx.in_private:
        await ctx.update(result)
    if who.is_host:
        await ctx.log(result)


@action("draft.choose", Access.EVERYONE)
async def pick_chosen(ctx: Context, match_id: int, revision: int, team: int, part: int) -> None:
    await pick.callback(ctx, match_id, revision, team, chosen_id(ctx), "")


async def _ask(ctx: Context, question: Question, team: int, player_id: int) -> Screen:
    state = question.state
    game, player = state.draft.problem.game, state.draft.player(player_id)
    if question.reason is None:
        ranks = draft_player(state, player_id, await ctx.audience()).ranks
        buttons = [
            pick(state.match.id, state.revision, team, player_id, role).button(
                f"{role} · {ranks[role]}" if ranks else role, ButtonStyle.primary
            )
            for role in question.roles
        ]
        return Screen(
            plain(f"Which role does {player.name} play for Team {team}?"), rows=rows_of(buttons, _PER_ROW)
        )
    if not await ctx.may(Access.HOST):
        return Screen(plain(f"{question.reason} Pick someone else, or ask a host to force it."))
    buttons = [
        manage.force(state.match.id, player_id, team, role).button(
            (f"Force as {role}" if game.has_roles else "Force")
            if role in player.roles
            else f"{role}, off-role",
            ButtonStyle.danger,
        )
        for role in question.roles
    ]
    return Screen(
        plain(f"{question.reason} Pick someone else, or force it."), rows=rows_of(buttons, _PER_ROW)
    )


@action("draft.more", Access.EVERYONE)
async def more(ctx: Context, match_id: int, page: int) -> None:
    """The part of a very large pool that the panel's selects can't hold."""
    draft = draft_view(await read_draft(ctx.guild, match_id), await ctx.audience())
    shown = Page.nearest(page, PAGE, len(draft.pool))
    rows = [*pick_controls(draft, shown.number), pager(lambda to: more(match_id, to), shown)]
    await ctx.show(Screen("The pool, by name.", rows=rows))


@action("draft.volunteer", Access.EVERYONE)
async def volunteer(ctx: Context, match_id: int) -> None:
    await ctx.reply(await picking.volunteer(ctx.guild, match_id, ctx.actor))


@action("draft.decline", Access.EVERYONE)
async def step_down(ctx: Context, match_id: int) -> None:
    await ctx.reply(await picking.step_down(ctx.guild, match_id, ctx.actor))
