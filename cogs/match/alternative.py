"""The host's offer to close a wide gap by letting one player in out of turn."""

from discord import ButtonStyle

from balancer.cautions import plural
from bot.views.match import MatchView
from bot.workflows.alternative import take_alternative
from cogs.match.teams import asks_first
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action
from cogs.ui.screen import Item
from cogs.ui.text import clip, name, plain


def alternative_price(match: MatchView) -> str:
    if not (offer := match.alternative):
        return ""
    game, squad = match.lobby.game, plural(offer.role)
    gain = plain(f"{squad[0].upper()}{squad[1:]} {game.number(offer.gap)} {game.unit} apart")
    price = "waits one more match" if offer.has_waited else "sits out and keeps their turn"
    return f"{gain} with **{name(offer.incoming)}** in, but **{name(offer.outgoing)}** {price}."


def alternative_button(match: MatchView) -> list[Item]:
    if not (offer := match.alternative):
        return []
    label = f"Play {clip(offer.incoming, 16)} for {clip(offer.outgoing, 16)}"
    return [take(match.id, match.revision).button(label)]


@action("match.alternative", Access.HOST)
async def take(ctx: Context, match_id: int, revision: int, sure: bool = False) -> None:
    anyway = take(match_id, revision, True).button("Make new teams", ButtonStyle.danger)
    if sure or not await asks_first(ctx, match_id, "The new ones replace them.", anyway):
        match = await take_alternative(ctx.guild, match_id, revision)
        await ctx.done_on_panel(f"Match {match.number} has the closer teams, with one player in out of turn.")
