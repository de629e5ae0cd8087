"""A match's life, as pure functions."""

from datetime import datetime, timedelta
from enum import StrEnum

from bot.db.tables.matches import OPEN as OPEN
from bot.db.tables.matches import MatchRow
from bot.db.tables.matches import SeatState as SeatState
from bot.db.tables.matches import Status as Status
from bot.errors import UserError

DRAW = 0
# A player's vote to drop the match, in place of a winner.
CANCEL = -1
# The bot can't see the game. Unless told otherwise, play begins this long after the teams were made.
WARM_UP = timedelta(minutes=5)


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


_NEXT = {
    Status.DRAFTING: {Status.READY, Status.CANCELLED},
    Status.READY: {Status.DRAFTING, Status.UNREPORTED, Status.FINISHED, Status.CANCELLED},
    Status.UNREPORTED: {Status.FINISHED, Status.CANCELLED},
    Status.FINISHED: {Status.READY, Status.VOIDED},
    Status.VOIDED: {Status.FINISHED},
    Status.CANCELLED: set(),
}
_REFUSALS = {
    Status.DRAFTING: "Match {number} is still being drafted. Finish the picks first.",
    Status.READY: "Match {number} has its teams and no result yet. /teams shows it.",
    Status.UNREPORTED: "Match {number} was played, and has no result yet.",
    Status.FINISHED: "Match {number} already has a result. Use Undo or /match correct to change it.",
    Status.CANCELLED: "Match {number} was cancelled. Press Balance for new teams.",
    Status.VOIDED: "Match {number} was voided. /match correct gives it a result again.",
}


def refusal(match: MatchRow) -> UserError:
    """Why a match in its status can't do what was asked."""
    return UserError(_REFUSALS[match.status].format(number=match.number))


def move_to(match: MatchRow, status: Status) -> None:
    """Change the status, and reserve or release the players to suit. `Lobby` also says that it happened."""
    if status not in _NEXT[match.status]:
        raise refusal(match)
    match.status = status
    match.revision += 1
    for seat in match.seats.values():
        seat.become(seat.state, match_is_open=status in OPEN)
        seat.vote = None


def has_begun(match: MatchRow, now: datetime) -> bool:
    return match.status is Status.READY and now >= (match.kick_off_at or match.teams_at + WARM_UP)


def awaits_kick_off(match: MatchRow, now: datetime) -> bool:
    return match.kick_off_at is not None and now < match.kick_off_at
