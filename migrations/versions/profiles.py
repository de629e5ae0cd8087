"""Keep claims that wait, claims that were rejected, and the accounts of removed players."""

import sqlalchemy as sa
from alembic import op

revision = "profiles"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "claims",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column(
            "guild_id", sa.BigInteger(), sa.ForeignKey("guilds.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column(
            "player_id", sa.BigInteger(), sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("discord_id", sa.BigInteger(), nullable=False),
        sa.Column("tie", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_claims_guild_id", "claims", ["guild_id"])
    op.create_index("ix_claims_player_id", "claims", ["player_id"])
