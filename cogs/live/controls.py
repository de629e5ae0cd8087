"""The teams panel's buttons for changing an open match."""

from bot.views.match import MatchView
from cogs.live import bots, stacking, subs
from cogs.ui.screen import Item


def live_buttons(match: MatchView) -> list[Item]:
    game = match.lobby.game
    if not game.everyone_plays or match.leg:
        return [subs.start(match.id).button("Sub")]
    with_bots = [] if game.live.bot_skill is None else [bots.show(match.id).button("Bots")]
    return [stacking.unstack(match.id).button("Unstack"), *with_bots]
