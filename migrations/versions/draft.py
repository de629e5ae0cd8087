"""Add drafts and their picks"""

import sqlalchemy as sa
from alembic import op

revision = "draft"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _reference(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=name, ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "drafts",
        sa.Column("id", _ID, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("match_id", _ID, nullable=False),
        sa.Column("pick_order", sa.Text(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        _reference("drafts", "guild_id", "guilds"),
        _reference("drafts", "match_id", "matches"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drafts")),
        sa.UniqueConstraint("match_id", name=op.f("uq_drafts_match_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "picks",
        sa.Column("id", _ID, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("draft_id", _ID, nullable=False),
        sa.Column("seat_id", _ID, nullable=False),
        sa.Column("step", sa.BigInteger(), nullable=False),
        sa.Column("how", sa.Text(), nullable=False),
        sa.Column("captain", sa.Boolean(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        _reference("picks", "guild_id", "guilds"),
        _reference("picks", "draft_id", "drafts"),
        _reference("picks", "seat_id", "seats"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_picks")),
        sa.UniqueConstraint("seat_id", name=op.f("uq_picks_seat_id")),
        sqlite_autoincrement=True,
    )
    for table, column in (("drafts", "guild_id"), ("picks", "guild_id"), ("picks", "draft_id")):
        op.create_index(op.f(f"ix_{table}_{column}"), table, [column])
