"""Create the tables"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "guilds",
        sa.Column("id", INT64, autoincrement=False, nullable=False),
        sa.Column("config", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_guilds")),
    )
    op.create_table(
        "checkpoints",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("version", INT64, nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("number", INT64, nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_checkpoints_guild_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_checkpoints")),
        sa.UniqueConstraint("guild_id", "game_id", name=op.f("uq_checkpoints_guild_id_game_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("checkpoints", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_checkpoints_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "lobbies",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("channel_id", INT64, nullable=False),
        sa.Column("message_id", INT64, nullable=True),
        sa.Column("parent_id", INT64, nullable=True),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("streaks_after", INT64, nullable=False),
        sa.Column("ready_until", sa.DateTime(), nullable=True),
        sa.Column("ready_basis", sa.Text(), nullable=True),
        sa.Column("opened_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_lobbies_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["lobbies.id"], name=op.f("fk_lobbies_parent_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lobbies")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("lobbies", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lobbies_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_lobbies_parent_id"), ["parent_id"], unique=False)
        batch_op.create_index(
            "one_lobby_per_channel",
            ["guild_id", "channel_id"],
            unique=True,
            sqlite_where=sa.text("closed_at IS NULL"),
            postgresql_where=sa.text("closed_at IS NULL"),
        )

    op.create_table(
        "players",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=True),
        sa.Column("discord_id", INT64, nullable=True),
        sa.Column("claim_pending", sa.Boolean(), nullable=False),
        sa.Column("is_bot", sa.Boolean(), nullable=False),
        sa.Column("notes", sa.Text(), nullable=False),
        sa.Column("profiles", sa.JSON(), nullable=False),
        sa.Column("base_wins", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_players_guild_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_players")),
        sa.UniqueConstraint("guild_id", "discord_id", name=op.f("uq_players_guild_id_discord_id")),
        sa.UniqueConstraint("guild_id", "name_key", name=op.f("uq_players_guild_id_name_key")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("players", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_players_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "reviews",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("user_id", INT64, nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_reviews_guild_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reviews")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("reviews", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_reviews_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "sheet_links",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("spreadsheet_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("columns", sa.JSON(), nullable=False),
        sa.Column("first_sync", sa.Boolean(), nullable=False),
        sa.Column("synced_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_sheet_links_guild_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sheet_links")),
        sa.UniqueConstraint("guild_id", name=op.f("uq_sheet_links_guild_id")),
        sa.UniqueConstraint("spreadsheet_id", name=op.f("uq_sheet_links_spreadsheet_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("sheet_links", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_sheet_links_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "timers",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject_id", INT64, nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_timers_guild_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_timers")),
        sa.UniqueConstraint(
            "guild_id", "kind", "subject_id", name=op.f("uq_timers_guild_id_kind_subject_id")
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("timers", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_timers_due_at"), ["due_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_timers_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "bans",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("player_id", INT64, nullable=True),
        sa.Column("discord_id", INT64, nullable=True),
        sa.Column("until", sa.DateTime(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_bans_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_bans_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bans")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("bans", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_bans_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_bans_player_id"), ["player_id"], unique=False)

    op.create_table(
        "claims",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("player_id", INT64, nullable=False),
        sa.Column("discord_id", INT64, nullable=False),
        sa.Column("tie", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_claims_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_claims_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_claims")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("claims", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_claims_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_claims_player_id"), ["player_id"], unique=False)

    op.create_table(
        "entries",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("lobby_id", INT64, nullable=False),
        sa.Column("player_id", INT64, nullable=False),
        sa.Column("ticket", INT64, nullable=False),
        sa.Column("afk", sa.Boolean(), nullable=False),
        sa.Column("afk_until", sa.DateTime(), nullable=True),
        sa.Column("must_play", sa.Boolean(), nullable=False),
        sa.Column("lock_team", INT64, nullable=True),
        sa.Column("lock_role", sa.Text(), nullable=True),
        sa.Column("modifier", sa.Double(), nullable=True),
        sa.Column("volunteer_role", sa.Text(), nullable=True),
        sa.Column("ready", sa.Boolean(), nullable=True),
        sa.Column("active_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_entries_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["lobby_id"], ["lobbies.id"], name=op.f("fk_entries_lobby_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_entries_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entries")),
        sa.UniqueConstraint("lobby_id", "player_id", name=op.f("uq_entries_lobby_id_player_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("entries", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_entries_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_entries_player_id"), ["player_id"], unique=False)

    op.create_table(
        "matches",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("lobby_id", INT64, nullable=False),
        sa.Column("number", INT64, nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("revision", INT64, nullable=False),
        sa.Column("message_id", INT64, nullable=True),
        sa.Column("drafted", sa.Boolean(), nullable=False),
        sa.Column("seed", INT64, nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("optimal", sa.Boolean(), nullable=False),
        sa.Column("shown", sa.JSON(), nullable=False),
        sa.Column("worse_by", sa.Double(), nullable=True),
        sa.Column("win_chance", sa.Double(), nullable=True),
        sa.Column("map_name", sa.Text(), nullable=True),
        sa.Column("winner", INT64, nullable=True),
        sa.Column("score_one", INT64, nullable=True),
        sa.Column("score_two", INT64, nullable=True),
        sa.Column("reported_by", INT64, nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_matches_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["lobby_id"], ["lobbies.id"], name=op.f("fk_matches_lobby_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_matches")),
        sa.UniqueConstraint("guild_id", "number", name=op.f("uq_matches_guild_id_number")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("matches", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_matches_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_matches_lobby_id"), ["lobby_id"], unique=False)
        batch_op.create_index(
            "one_open_match_per_lobby",
            ["lobby_id"],
            unique=True,
            sqlite_where=sa.text("status IN ('drafting', 'ready')"),
            postgresql_where=sa.text("status IN ('drafting', 'ready')"),
        )
        batch_op.create_index("results_in_order", ["guild_id", "game_id", "finished_at"], unique=False)

    op.create_table(
        "sheet_records",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("player_id", INT64, nullable=True),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("name_digest", sa.Text(), nullable=False),
        sa.Column("cells", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("pending", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_sheet_records_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_sheet_records_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sheet_records")),
        sa.UniqueConstraint("player_id", name=op.f("uq_sheet_records_player_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("sheet_records", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_sheet_records_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "wishes",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("lobby_id", INT64, nullable=False),
        sa.Column("first_id", INT64, nullable=False),
        sa.Column("second_id", INT64, nullable=False),
        sa.Column("together", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["first_id"], ["players.id"], name=op.f("fk_wishes_first_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_wishes_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["lobby_id"], ["lobbies.id"], name=op.f("fk_wishes_lobby_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["second_id"], ["players.id"], name=op.f("fk_wishes_second_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_wishes")),
        sa.UniqueConstraint(
            "lobby_id", "first_id", "second_id", name=op.f("uq_wishes_lobby_id_first_id_second_id")
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("wishes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_wishes_first_id"), ["first_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_wishes_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_wishes_second_id"), ["second_id"], unique=False)

    op.create_table(
        "corrections",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("match_id", INT64, nullable=False),
        sa.Column("user_id", INT64, nullable=True),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("was", sa.Text(), nullable=False),
        sa.Column("became", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_corrections_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_corrections_match_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_corrections")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("corrections", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_corrections_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_corrections_match_id"), ["match_id"], unique=False)

    op.create_table(
        "drafts",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("match_id", INT64, nullable=False),
        sa.Column("pick_order", sa.Text(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_drafts_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_drafts_match_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drafts")),
        sa.UniqueConstraint("match_id", name=op.f("uq_drafts_match_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("drafts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_drafts_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "live_matches",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("match_id", INT64, nullable=False),
        sa.Column("teams_at", sa.DateTime(), nullable=False),
        sa.Column("reshuffles", INT64, nullable=False),
        sa.Column("offer_message_id", INT64, nullable=True),
        sa.Column("offered", sa.JSON(), nullable=False),
        sa.Column("quiet", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_live_matches_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_live_matches_match_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_live_matches")),
        sa.UniqueConstraint("match_id", name=op.f("uq_live_matches_match_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("live_matches", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_live_matches_guild_id"), ["guild_id"], unique=False)

    op.create_table(
        "live_players",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("match_id", INT64, nullable=False),
        sa.Column("player_id", INT64, nullable=False),
        sa.Column("joined_at", sa.DateTime(), nullable=True),
        sa.Column("earned_result", sa.Boolean(), nullable=False),
        sa.Column("spectating", sa.Boolean(), nullable=False),
        sa.Column("warned", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_live_players_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_live_players_match_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_live_players_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_live_players")),
        sa.UniqueConstraint("match_id", "player_id", name=op.f("uq_live_players_match_id_player_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("live_players", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_live_players_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_live_players_player_id"), ["player_id"], unique=False)

    op.create_table(
        "seats",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("match_id", INT64, nullable=False),
        sa.Column("player_id", INT64, nullable=False),
        sa.Column("team", INT64, nullable=True),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("seated", sa.Boolean(), nullable=False),
        sa.Column("credited", sa.Boolean(), nullable=False),
        sa.Column("reserved", sa.Boolean(), nullable=False),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("passed_over", sa.Boolean(), nullable=False),
        sa.Column("moved_from", INT64, nullable=True),
        sa.Column("vote", INT64, nullable=True),
        sa.Column("rank_label", sa.Text(), nullable=False),
        sa.Column("declared", sa.Double(), nullable=True),
        sa.Column("ranks", sa.JSON(), nullable=False),
        sa.Column("community_mean", sa.Double(), nullable=True),
        sa.Column("modifier", sa.Double(), nullable=False),
        sa.Column("streak_help", sa.Double(), nullable=False),
        sa.Column("sr", sa.Double(), nullable=False),
        sa.Column("form", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_seats_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_seats_match_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_seats_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seats")),
        sa.UniqueConstraint("match_id", "player_id", name=op.f("uq_seats_match_id_player_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("seats", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_seats_guild_id"), ["guild_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_seats_player_id"), ["player_id"], unique=False)
        batch_op.create_index(
            "one_open_match_per_player",
            ["player_id"],
            unique=True,
            sqlite_where=sa.text("reserved"),
            postgresql_where=sa.text("reserved"),
        )

    op.create_table(
        "picks",
        sa.Column("id", INT64, nullable=False),
        sa.Column("guild_id", INT64, nullable=False),
        sa.Column("draft_id", INT64, nullable=False),
        sa.Column("seat_id", INT64, nullable=False),
        sa.Column("step", INT64, nullable=False),
        sa.Column("how", sa.Text(), nullable=False),
        sa.Column("captain", sa.Boolean(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["draft_id"], ["drafts.id"], name=op.f("fk_picks_draft_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["guild_id"], ["guilds.id"], name=op.f("fk_picks_guild_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["seat_id"], ["seats.id"], name=op.f("fk_picks_seat_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_picks")),
        sa.UniqueConstraint("seat_id", name=op.f("uq_picks_seat_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("picks", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_picks_draft_id"), ["draft_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_picks_guild_id"), ["guild_id"], unique=False)
