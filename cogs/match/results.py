"""The result buttons. A host's word settles a match, and anyone else's is a vote."""

from bot.matches.kinds import Reporters
from bot.matches.score import Score, describe
from bot.matches.state import CANCEL
from bot.matches.store import MatchRef
from bot.views.match import MatchView, read_match
from bot.workflows import results, votes
from cogs.match import teams
from cogs.match.corrections import score_select
from cogs.match.voice import move_teams
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action
from cogs.ui.screen import Screen
from cogs.ui.text import plain


@action("result.report", Access.EVERYONE)
async def report(ctx: Context, match_id: int, revision: int, verdict: int) -> None:
    if not await ctx.may(Access.HOST):
        await _vote(ctx, match_id, revision, verdict)
    elif verdict == CANCEL:
        await teams.cancel.callback(ctx, match_id)
    else:
        match = await results.record(ctx.guild, match_id, revision, verdict, ctx.actor)
        await ctx.log(recorded_in_words(match, verdict, None))


def recorded_in_words(match: MatchRef, winner: int, score: Score | None) -> str:
    return f"Recorded match {match.number}: {describe(winner, score, match.team_names)}."


async def _vote(ctx: Context, match_id: int, revision: int, choice: int) -> None:
    vote = await votes.vote(ctx.guild, match_id, revision, choice, ctx.actor)
    if vote.among is Reporters.CAPTAINS and vote.verdict is None:
        await ctx.reply("Noted. The result counts once the other captain agrees.")
    elif vote.among is Reporters.CAPTAINS:
        await ctx.done(f"Both captains agree, so match {vote.match.number} is recorded.")
    elif vote.verdict is not None:
        await _settled_by_players(ctx, await read_match(ctx.guild, match_id), vote.verdict)
    elif choice == CANCEL:
        await ctx.reply("Noted. The match is cancelled once a majority of its players agree.")
    else:
        await ctx.reply(
            "Noted. The result counts once a player from the other team agrees, or a majority does."
        )


async def _settled_by_players(ctx: Context, match: MatchView, verdict: int) -> None:
    if verdict == CANCEL:
        await ctx.done(f"The players agree, so match {match.number} is cancelled.")
    else:
        news = f"The players agree, so match {match.number} is recorded: {match.result}."
        await ctx.reply(Screen(plain(news), rows=[[score_select(match)]]))
        await ctx.log(news)
    playing_on = any(match.lobby.match_of(seat.player.id) for seat in match.seats if seat.state.seated)
    if match.voice and match.voice.lobby and not playing_on:
        await move_teams(ctx, match, back=True)
