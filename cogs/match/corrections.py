"""Changing a recorded result: its score, Undo, /match correct and /match void."""

from discord import ButtonStyle

from bot.guilds.scope import Guild
from bot.matches import corrections
from bot.matches.corrections import Change, NightMovedOn
from bot.matches.score import parse_score
from bot.matches.state import DRAW
from bot.matches.view import MatchView
from bot.stats import ratings
from bot.timers import Timer
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import Access, Limit, Option, action, choice, command, on_timer
from cogs.ui.options import TEAMS
from cogs.ui.screen import Item

WINNER = Option("Who won", choices=[*TEAMS, ("Draw", DRAW)])
SCORE = Option("The score, such as 4-2")
_NUMBER = "The match's number, as /history shows it"
_OTHER, _NONE = "other", "none"
# Each may replay the guild's whole log.
_REPLAYS = Limit("replays", 20, 60)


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


@action("result.score", Access.HOST, limit=_REPLAYS, opens_form=True)
async def pick_score(ctx: Context, match_id: int, revision: int) -> None:
    chosen = "".join(ctx.values)
    if chosen == _OTHER:
        field = Field("score", "Score", "Such as 12-9, either way round", required=True, max_length=20)
        await ctx.show_form(type_score(match_id, revision).form("The score", [field]))
    else:
        await ctx.acknowledge()
        await _set_score(ctx, match_id, revision, None if chosen == _NONE else chosen)


@action("result.typed_score", Access.HOST, limit=_REPLAYS)
async def type_score(ctx: Context, match_id: int, revision: int) -> None:
    await _set_score(ctx, match_id, revision, ctx.answer("score"))


async def _set_score(ctx: Context, match_id: int, revision: int, text: str | None) -> None:
    change = await corrections.set_score(ctx.guild, match_id, revision, parse_score(text), ctx.actor)
    ctx.redraw(change.match)
    await ctx.log(f"Set the score of match {change.match.number}: {change.became}.")


@action("result.undo", Access.HOST, limit=_REPLAYS)
async def undo(ctx: Context, match_id: int, revision: int) -> None:
    await _undo(ctx, match_id, revision)


@command("undo", "Take back the last result", Access.HOST, limit=_REPLAYS)
async def undo_command(ctx: Context) -> None:
    await _undo(ctx, await corrections.last_result(ctx.guild, ctx.channel_id), None)


async def _undo(ctx: Context, match_id: int, revision: int | None) -> None:
    try:
        change = await corrections.undo(ctx.guild, match_id, revision, ctx.actor)
    except NightMovedOn as past:
        others = (winner for winner in (1, 2, DRAW) if winner != past.winner)
        await ctx.confirm(
            f"{past} What should it be?",
            *(
                correct_to(past.number, winner).button(f"Team {winner} won" if winner else "Draw")
                for winner in others
            ),
            void_it(past.number).button("Void it", ButtonStyle.danger),
            dismiss().button("Leave it"),
        )
    else:
        await _announce(
            ctx, change, f"Took back the result of match {change.match.number}. It is open again."
        )


@action("result.correct", Access.HOST, limit=_REPLAYS)
async def correct_to(ctx: Context, number: int, winner: int) -> None:
    await correct.callback(ctx, number, winner)


@action("result.void", Access.HOST, limit=_REPLAYS)
async def void_it(ctx: Context, number: int) -> None:
    await void.callback(ctx, number)


@command(
    "match correct",
    "Change the result of any past match",
    Access.HOST,
    limit=_REPLAYS,
    match=_NUMBER,
    team=WINNER,
    score=SCORE,
)
async def correct(ctx: Context, match: int, team: int, score: str | None = None) -> None:
    change = await corrections.correct(ctx.guild, match, team, parse_score(score), ctx.actor)
    text = f"Corrected match {match}: {change.became} (was: {change.was}). Wins and ratings follow."
    await _announce(ctx, change, text)


@command("match void", "Make a past match count for nothing", Access.HOST, limit=_REPLAYS, match=_NUMBER)
async def void(ctx: Context, match: int) -> None:
    change = await corrections.void(ctx.guild, match, ctx.actor)
    text = f"Voided match {match} (was: {change.was}). /match correct gives it a result again."
    await _announce(ctx, change, text)


async def _announce(ctx: Context, change: Change, text: str) -> None:
    ctx.redraw(change.match)
    await ctx.redraw_all()
    await ctx.done(text)


@on_timer(ratings.TIMER)
async def refresh_ratings(bot: object, guild: Guild, timer: Timer) -> None:
    await ratings.refresh(guild)
