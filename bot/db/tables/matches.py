from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from bot.config.alternative import StoredAlternative
from bot.db.base import GuildOwned, TypedJson, reference, table_args
from bot.db.tables.roster import PlayerRow

_RESERVED = text("reserved")


class Status(StrEnum):
    DRAFTING = "drafting"
    READY = "ready"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOIDED = "voided"


class MatchRow(GuildOwned):
    __tablename__ = "matches"
    remembered = True
    __table_args__ = table_args(
        UniqueConstraint("guild_id", "number"),
        Index("results_in_order", "guild_id", "game_id", "finished_at"),
        Index("matches_by_status", "guild_id", "status"),
    )

    lobby_id: Mapped[int] = mapped_column(reference("lobbies"), index=True)
    # What people call it: matches count up from 1 in each guild.
    number: Mapped[int]
    game_id: Mapped[str]
    status: Mapped[str]
    # Goes up whenever the teams or the result change, so that a stale click is recognised.
    revision: Mapped[int] = mapped_column(default=0)
    drafted: Mapped[bool] = mapped_column(default=False)
    seed: Mapped[int]
    basis: Mapped[str]
    optimal: Mapped[bool] = mapped_column(default=False)
    # The line-ups that Reshuffle has passed, and how much worse this one is than the first.
    shown: Mapped[list[Any]] = mapped_column(default=list)
    worse_by: Mapped[float | None]
    alternative: Mapped[StoredAlternative | None] = mapped_column(TypedJson(StoredAlternative))
    # Team 1's chance, as shown before the match.
    win_chance: Mapped[float | None]
    map_name: Mapped[str | None]
    # The maps on offer while the players vote.
    map_choices: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")
    # Null for a team that goes by its number.
    team_one_name: Mapped[str | None]
    team_two_name: Mapped[str | None]
    # Which of the lobby's pairs of voice channels it has, from 0.
    voice_pair: Mapped[int] = mapped_column(default=0, server_default="0")
    # In a series: the most maps that it can take, and the number of its first match.
    best_of: Mapped[int | None]
    series: Mapped[int | None]
    # When play begins, where someone has said, and who is to hear of anyone who drops out before then.
    kick_off_at: Mapped[datetime | None]
    kick_off_by: Mapped[int | None]
    # Its result was taken back, so its players and sit-outs no longer follow the queue.
    reopened: Mapped[bool] = mapped_column(default=False, server_default=false())
    # 1 or 2, or 0 for a draw.
    winner: Mapped[int | None]
    score_one: Mapped[int | None]
    score_two: Mapped[int | None]
    reported_by: Mapped[int | None]
    created_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]

    @property
    def in_tournament(self) -> bool:
        """Only a tournament's teams have names."""
        return self.team_one_name is not None


class SeatRow(GuildOwned):
    """A player's part in a match. Role and rank are copied in, as the game file may change later."""

    __tablename__ = "seats"
    remembered = True
    __table_args__ = table_args(
        UniqueConstraint("match_id", "player_id"),
        Index(
            "one_open_match_per_player",
            "player_id",
            unique=True,
            sqlite_where=_RESERVED,
            postgresql_where=_RESERVED,
        ),
    )

    match_id: Mapped[int] = mapped_column(reference("matches"))
    player_id: Mapped[int] = mapped_column(reference("players"), index=True)
    # 1 or 2, or null on the bench.
    team: Mapped[int | None]
    role: Mapped[str | None]
    # In the line-up now. A player who was replaced keeps their team, in case they are credited.
    seated: Mapped[bool] = mapped_column(default=False)
    # Gets the result or, on the bench, the sit-out.
    credited: Mapped[bool] = mapped_column(default=True)
    # Kept out of other matches, while this one is open.
    reserved: Mapped[bool] = mapped_column(default=False)
    locked: Mapped[bool] = mapped_column(default=False)
    passed_over: Mapped[bool] = mapped_column(default=False)
    # Seated off what was then their favourite role.
    filled: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The team that unstacking moved them from. They then take no loss and no change of rating.
    moved_from: Mapped[int | None]
    # The winner that this player reported, where players agree on results.
    vote: Mapped[int | None]
    map_vote: Mapped[str | None]
    # Declined to be this draft's default captain.
    stepped_down: Mapped[bool] = mapped_column(default=False, server_default=false())
    rank_label: Mapped[str] = mapped_column(default="")
    # The declared rank as skill; null for a player who had none.
    declared: Mapped[float | None]
    # The same for every role, and what a role without a rank counted for.
    ranks: Mapped[dict[str, Any]] = mapped_column(default=dict)
    community_mean: Mapped[float | None]
    modifier: Mapped[float] = mapped_column(default=0)
    streak_help: Mapped[float] = mapped_column(default=0)
    # What the teams were balanced on.
    sr: Mapped[float] = mapped_column(default=0)
    form: Mapped[float] = mapped_column(default=0)
    # Which reset of the player's rating set this seat aside, counting from 1; 0 while they learn from it.
    forgotten_in: Mapped[int] = mapped_column(default=0)

    player: Mapped[PlayerRow] = relationship(lazy="joined", innerjoin=True)
