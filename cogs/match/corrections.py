"""Changing a recorded result: its score, Undo, /match correct and /match void."""

from discord import ButtonStyle

from bot.matches.score import parse_score
from bot.matches.state import DRAW
from bot.tournaments.running import after_correction
from bot.views.match import MatchView
from bot.workflows import corrections, votes
from bot.workflows.corrections import NightMovedOn
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import Access, Limit, action, choice
from cogs.ui.screen import Item

WINNER = "Who won"
SCORE = "The score, such as 4-2"
MATCH_NUMBER = "The match's number, as /history shows it"
_OTHER, _NONE = "other", "none"
# Each may replay the guild's whole log.
REPLAYS = Limit("replays", 20, 60)


def score_select(match: MatchView) -> Item:
    """The usual scores at one click, and a form for any other."""
    if match.winner == DRAW:
        usual = [f"{each}–{each}" for each in range(7)]
    else:
        usual = [f"{won}–{lost}" for won in range(1, 6) for lost in range(won)]
    options = [choice("Another score…", _OTHER), *(choice(score, score) for score in usual)]
    if match.score:
        return pick_score(match.id, match.revision).select(
            "Change the score", [*options, choice("No score", _NONE)]
        )
    return pick_score(match.id, match.revision).select("Add the score (optional)", options)


@action("result.score", Access.EVERYONE, limit=REPLAYS)
async def pick_score(ctx: Context, match_id: int, revision: int) -> None:
    await _require_scorer(ctx, match_id)
    chosen = "".join(ctx.values)
    if chosen == _OTHER:
        field = Field("score", "Score", "Such as 12-9, either way round", required=True, max_length=20)
        await ctx.show_form(type_score(match_id, revision).form("The score", [field]))
    else:
        await _set_score(ctx, match_id, revision, None if chosen == _NONE else chosen)


@action("result.typed_score", Access.EVERYONE, limit=REPLAYS)
async def type_score(ctx: Context, match_id: int, revision: int) -> None:
    await _require_scorer(ctx, match_id)
    await _set_score(ctx, match_id, revision, ctx.answer("score"))


async def _require_scorer(ctx: Context, match_id: int) -> None:
    if not await ctx.may(Access.HOST):
        await votes.require_may_score(ctx.guild, match_id, ctx.actor)


async def _set_score(ctx: Context, match_id: int, revision: int, text: str | None) -> None:
    change = await corrections.set_score(ctx.guild, match_id, revision, parse_score(text), ctx.actor)
    await ctx.done_on_panel(f"Set the score of match {change.match.number}: {change.became}.")


@action("result.undo", Access.HOST, limit=REPLAYS, instead="If the result is wrong, tell a host.")
async def undo(ctx: Context, match_id: int, revision: int) -> None:
    await undo_result(ctx, match_id, revision)


async def undo_result(ctx: Context, match_id: int, revision: int | None) -> None:
    try:
        change = await corrections.undo(ctx.guild, match_id, revision, ctx.actor)
    except NightMovedOn as past:
        others = (winner for winner in (1, 2, DRAW) if winner != past.winner)
        await ctx.confirm(
            f"{past} What should it be?",
            *(
                correct_to(past.number, winner).button(
                    f"{past.team_names[winner - 1]} won" if winner else "Draw"
                )
                for winner in others
            ),
            void_it(past.number).button("Void it", ButtonStyle.danger),
            dismiss().button("Leave it"),
        )
    else:
        await ctx.done(f"Took back the result of match {change.match.number}. It is open again.")


@action("result.correct", Access.HOST, limit=REPLAYS)
async def correct_to(ctx: Context, number: int, winner: int) -> None:
    await correct_result(ctx, number, winner, None)


@action("result.void", Access.HOST, limit=REPLAYS)
async def void_it(ctx: Context, number: int) -> None:
    change = await corrections.void(ctx.guild, number, ctx.actor)
    sequel = await after_correction(ctx.guild, change.match.id) or "/match correct gives it a result again."
    await ctx.done(f"Voided match {number} (was: {change.was}). {sequel}")


async def correct_result(ctx: Context, number: int, winner: int, score: str | None) -> None:
    change = await corrections.correct(ctx.guild, number, winner, parse_score(score), ctx.actor)
    news = f"Corrected match {number}: {change.became} (was: {change.was}). Wins and ratings follow."
    await ctx.done(f"{news} {await after_correction(ctx.guild, change.match.id)}".strip())
