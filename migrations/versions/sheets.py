"""Keep links to Google Sheets, and their last synced state"""

import sqlalchemy as sa
from alembic import op

revision = "sheets"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "sheet_links",
        sa.Column("id", _ID, primary_key=True),
        sa.Column(
            "guild_id", sa.BigInteger(), sa.ForeignKey("guilds.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("spreadsheet_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("columns", sa.JSON(), nullable=False),
        sa.Column("first_sync", sa.Boolean(), nullable=False),
        sa.Column("synced_at", sa.DateTime(), nullable=True),
        sa.UniqueConstraint("guild_id", name="uq_sheet_links_guild_id"),
        sa.UniqueConstraint("spreadsheet_id", name="uq_sheet_links_spreadsheet_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sheet_links_guild_id", "sheet_links", ["guild_id"])
    op.create_table(
        "sheet_records",
        sa.Column("id", _ID, primary_key=True),
        sa.Column(
            "guild_id", sa.BigInteger(), sa.ForeignKey("guilds.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("player_id", _ID, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=True),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("name_digest", sa.Text(), nullable=False),
        sa.Column("cells", sa.JSON(), nullable=True),
        sa.Column("pending", sa.JSON(), nullable=False),
        sa.UniqueConstraint("player_id", name="uq_sheet_records_player_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sheet_records_guild_id", "sheet_records", ["guild_id"])
