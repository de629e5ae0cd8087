from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from bot.db.base import GuildOwned, reference, table_args


class PanelRow(GuildOwned):
    """A message that is kept in step with the database."""

    __tablename__ = "panels"
    __table_args__ = table_args(
        UniqueConstraint("guild_id", "kind", "subject_id"), Index("panels_that_follow", "guild_id", "follows")
    )

    kind: Mapped[str]
    subject_id: Mapped[int]
    lobby_id: Mapped[int | None] = mapped_column(reference("lobbies"), index=True)
    # Where it is to be posted.
    channel_id: Mapped[int]
    # Where it is showing.
    message_channel_id: Mapped[int | None]
    message_id: Mapped[int | None]
    follows: Mapped[int]
    # It is out of date while `version` is ahead of `drawn`.
    version: Mapped[int]
    drawn: Mapped[int]
    # The release that last drew it. Another release's buttons may mean nothing to this one.
    release: Mapped[str | None]
    # Set while a new message is due. Discord posts one message for a nonce, however often it is sent.
    nonce: Mapped[int | None]
    # Whom that message may notify. Null leaves it to the panel.
    ping: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
