"""A match's life, as pure functions."""

from enum import StrEnum

from bot.errors import UserError

DRAW = 0


class Status(StrEnum):
    DRAFTING = "drafting"
    READY = "ready"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOIDED = "voided"


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


OPEN = (Status.DRAFTING, Status.READY)

_NEXT = {
    Status.DRAFTING: {Status.READY, Status.CANCELLED},
    Status.READY: {Status.DRAFTING, Status.FINISHED, Status.CANCELLED},
    Status.FINISHED: {Status.READY, Status.VOIDED},
    Status.VOIDED: {Status.FINISHED},
    Status.CANCELLED: set(),
}
_REFUSALS = {
    Status.DRAFTING: "is still being drafted. Finish the picks first",
    Status.READY: "has its teams and no result yet. /teams shows it",
    Status.FINISHED: "already has a result. Use Undo or /match correct to change it",
    Status.CANCELLED: "was cancelled. Press Balance for new teams",
    Status.VOIDED: "was voided. /match correct gives it a result again",
}


def refusal(number: int, status: str) -> UserError:
    return UserError(f"Match {number} {_REFUSALS[Status(status)]}.")


def advance(number: int, status: str, to: Status) -> Status:
    if to not in _NEXT[Status(status)]:
        raise refusal(number, status)
    return to


def outcome(team: int, winner: int, *, moved: bool) -> Outcome | None:
    """What a result means for a credited player. A forced move never costs a loss."""
    if winner == DRAW:
        return Outcome.DRAW
    if team == winner:
        return Outcome.WIN
    return None if moved else Outcome.LOSS
