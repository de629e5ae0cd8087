from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from bot.db.base import GuildOwned, reference, table_args


class DraftRow(GuildOwned):
    __tablename__ = "drafts"
    __table_args__ = table_args()

    match_id: Mapped[int] = mapped_column(reference("matches"), unique=True)
    pick_order: Mapped[str]
    due_at: Mapped[datetime | None]


class PickRow(GuildOwned):
    """How a player came to their seat. The seat itself holds the team and the role."""

    __tablename__ = "picks"
    __table_args__ = table_args()

    draft_id: Mapped[int] = mapped_column(reference("drafts"), index=True)
    seat_id: Mapped[int] = mapped_column(reference("seats"), unique=True)
    # 0 for captains. Picks that share a step are undone together.
    step: Mapped[int]
    how: Mapped[str]
    captain: Mapped[bool]
    # Arrived after the draft began.
    late: Mapped[bool]
