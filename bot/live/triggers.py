"""Which changes an open match has to catch up with.

The match catches up through a timer that is due at once. So a burst of joins is handled in one go, and a
change that was committed just before a restart is still followed up. Most changes leave a match with
nothing to do, and set no timer.
"""

from bot import panels, timers
from bot.db.tables.matches import MatchRow
from bot.drafts.store import DRAFT_LEAVER_TIMER
from bot.guilds.scope import Tx
from bot.live.stacking import withdraw_warning
from bot.live.watch import CHECK_TIMER
from bot.lobbies.lobby import Lobby
from bot.matches.state import Status

CATCH_UP_TIMER = "live.catch_up"


def follow_queue(tx: Tx, lobby: Lobby) -> None:
    for match in lobby.matches:
        if _has_lost_someone(lobby, match):
            # Its panel marks those who have gone.
            panels.outdate(tx, panels.MATCH, match.id)
            if match.status is Status.DRAFTING:
                timers.schedule(tx, DRAFT_LEAVER_TIMER, match.id, 0)
        follow_teams(tx, lobby, match)


def follow_teams(tx: Tx, lobby: Lobby, match: MatchRow) -> None:
    game = lobby.game
    # Latecomers get a side, or the watch is on.
    any_change_matters = game.everyone_plays or lobby.options.watches(game)
    has_open_seat = len(match.seated) < game.players_needed or _has_lost_someone(lobby, match)
    if match.status is Status.READY and (any_change_matters or has_open_seat or match.offered):
        timers.schedule(tx, CATCH_UP_TIMER, match.id, 0)


def forget_old_teams(tx: Tx, match: MatchRow) -> None:
    """A draft can be reopened, and what was offered or warned of before then no longer holds."""
    timers.cancel(tx, CHECK_TIMER, match.id)
    withdraw_warning(tx, match)
    match.offered, match.no_move_helps = [], False


def _has_lost_someone(lobby: Lobby, match: MatchRow) -> bool:
    return not all(lobby.is_present(seat.player_id) for seat in match.people_seated)
