"""Keep track of what happens in an open match"""

import sqlalchemy as sa
from alembic import op

revision = "live"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "live_matches",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        _reference("guild_id", "guilds"),
        _reference("match_id", "matches"),
        sa.Column("teams_at", sa.DateTime(), nullable=False),
        sa.Column("reshuffles", sa.BigInteger(), nullable=False),
        sa.Column("offer_message_id", sa.BigInteger()),
        sa.Column("offered", sa.JSON(), nullable=False),
        sa.Column("quiet", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("match_id"),
        sa.Index("ix_live_matches_guild_id", "guild_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "live_players",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        _reference("guild_id", "guilds"),
        _reference("match_id", "matches"),
        _reference("player_id", "players"),
        sa.Column("joined_at", sa.DateTime()),
        sa.Column("earned_result", sa.Boolean(), nullable=False),
        sa.Column("spectating", sa.Boolean(), nullable=False),
        sa.Column("warned", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("match_id", "player_id"),
        sa.Index("ix_live_players_guild_id", "guild_id"),
        sa.Index("ix_live_players_player_id", "player_id"),
        sqlite_autoincrement=True,
    )


def _reference(name: str, table: str) -> sa.Column[int]:
    kind = sa.BigInteger() if table == "guilds" else sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    return sa.Column(name, kind, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False)
