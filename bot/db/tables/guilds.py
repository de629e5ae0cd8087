from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from bot.config.guild import GuildConfig
from bot.db.base import Base, GuildOwned, TypedJson, table_args


class GuildRow(Base):
    __tablename__ = "guilds"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    config: Mapped[GuildConfig] = mapped_column(TypedJson(GuildConfig))
    # Every write adds one, so a search can tell that nothing has changed since its snapshot.
    version: Mapped[int] = mapped_column(server_default="0")


class TimerRow(GuildOwned):
    __tablename__ = "timers"
    __table_args__ = table_args(UniqueConstraint("guild_id", "kind", "subject_id"))

    kind: Mapped[str]
    subject_id: Mapped[int]
    due_at: Mapped[datetime] = mapped_column(index=True)


class ReviewRow(GuildOwned):
    """A change that waits for a host's Apply, stored so that it outlives a restart."""

    __tablename__ = "reviews"
    __table_args__ = table_args()

    kind: Mapped[str]
    user_id: Mapped[int]
    payload: Mapped[dict[str, Any]]
    created_at: Mapped[datetime]
