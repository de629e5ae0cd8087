"""Keep rating checkpoints and corrections"""

import sqlalchemy as sa
from alembic import op

revision = "ratings"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "checkpoints",
        sa.Column("id", _ID, primary_key=True),
        sa.Column(
            "guild_id", sa.BigInteger(), sa.ForeignKey("guilds.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.UniqueConstraint("guild_id", "game_id", name="uq_checkpoints_guild_id_game_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_checkpoints_guild_id", "checkpoints", ["guild_id"])
    op.create_table(
        "corrections",
        sa.Column("id", _ID, primary_key=True),
        sa.Column(
            "guild_id", sa.BigInteger(), sa.ForeignKey("guilds.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("match_id", _ID, sa.ForeignKey("matches.id", ondelete="CASCADE"), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("was", sa.Text(), nullable=False),
        sa.Column("became", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_corrections_guild_id", "corrections", ["guild_id"])
    op.create_index("ix_corrections_match_id", "corrections", ["match_id"])


def downgrade() -> None:
    op.drop_table("corrections")
    op.drop_table("checkpoints")
