"""Give matches a kind and seats a state, with checks, and move their side tables into them"""

import re
import unicodedata
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
KEEP_IDS: dict[str, Any] = {"table_kwargs": {"sqlite_autoincrement": True}}
MATCH_CHECKS = {
    "status": "status IN ('drafting', 'ready', 'unreported', 'finished', 'cancelled', 'voided')",
    "kind": "kind IN ('single', 'series_map', 'tournament_leg')",
    "series": "(kind = 'series_map') = (series IS NOT NULL) AND (series IS NULL) = (best_of IS NULL)",
    "team_names": "(kind = 'tournament_leg') = (team_one_name IS NOT NULL)",
    "result": "(status IN ('finished', 'voided')) = (winner IS NOT NULL) AND winner IN (0, 1, 2)",
    "finished": "winner IS NULL OR finished_at IS NOT NULL",
    "score": "(score_one IS NULL) = (score_two IS NULL) AND (score_one IS NULL OR winner IS NOT NULL)",
    "draft": "status != 'drafting' OR pick_order IS NOT NULL",
}
SEAT_CHECKS = {
    "state": "state IN ('playing', 'standing_in', 'left_with_result', 'left', "
    "'in_pool', 'sitting_out', 'watching')",
    "team": "(state IN ('in_pool', 'sitting_out', 'watching')) = (team IS NULL) AND team IN (1, 2)",
    "reserved": "NOT reserved OR state IN ('playing', 'standing_in', 'in_pool')",
}


def upgrade() -> None:
    # SQLite rebuilds a table to alter it, which would forget the ids of its deleted rows.
    on_sqlite = op.get_bind().dialect.name == "sqlite"
    kept = "SELECT name, seq FROM sqlite_sequence WHERE name IN ('matches', 'seats')"
    counters = op.get_bind().execute(sa.text(kept)).all() if on_sqlite else []
    _fill_matches()
    _fill_seats()
    _move_picks()
    for table in ("picks", "drafts", "live_players", "live_matches"):
        op.drop_table(table)
    _constrain("matches", ["kind", "teams_at", "offered", "no_move_helps"], ["drafted"], MATCH_CHECKS)
    _constrain(
        "seats", ["state", "earned_result", "spectating", "warned"], ["seated", "credited"], SEAT_CHECKS
    )
    for name, last in counters:
        op.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name").bindparams(name=name))
        op.execute(
            sa.text("INSERT INTO sqlite_sequence VALUES (:name, :last)").bindparams(name=name, last=last)
        )
    op.add_column("panels", sa.Column("release", sa.Text()))
    _narrow_wide_tags()


def _add(table: str, **columns: sa.types.TypeEngine[Any]) -> None:
    for name, kind in columns.items():
        op.add_column(table, sa.Column(name, kind))


def _constrain(table: str, required: list[str], dropped: list[str], checks: dict[str, str]) -> None:
    with op.batch_alter_table(table, **KEEP_IDS) as batch:
        for column in required:
            batch.alter_column(column, nullable=False)
        for column in dropped:
            batch.drop_column(column)
        for name, condition in checks.items():
            batch.create_check_constraint(op.f(f"ck_{table}_{name}"), condition)


def _fill_matches() -> None:
    _add("matches", kind=sa.Text(), pick_order=sa.Text(), pick_due_at=sa.DateTime(), teams_at=sa.DateTime())
    _add("matches", offered=sa.JSON(), no_move_helps=sa.Boolean())
    draft, live = (f"FROM {table} WHERE match_id = matches.id" for table in ("drafts", "live_matches"))
    op.execute(
        "UPDATE matches SET kind = CASE WHEN team_one_name IS NOT NULL THEN 'tournament_leg' "
        "WHEN series IS NOT NULL THEN 'series_map' ELSE 'single' END, "
        f"pick_order = (SELECT pick_order {draft}), pick_due_at = (SELECT due_at {draft}), "
        f"teams_at = COALESCE((SELECT teams_at {live}), created_at), "
        f"offered = COALESCE((SELECT offered {live}), '[]'), "
        f"no_move_helps = COALESCE((SELECT quiet {live}), false)"
    )


def _fill_seats() -> None:
    _add("seats", state=sa.Text(), joined_at=sa.DateTime(), pick=sa.JSON())
    _add("seats", earned_result=sa.Boolean(), spectating=sa.Boolean(), warned=sa.Boolean())
    live = "FROM live_players p WHERE p.match_id = seats.match_id AND p.player_id = seats.player_id"
    flags = (
        f"{flag} = COALESCE((SELECT p.{flag} {live}), false)"
        for flag in ("earned_result", "spectating", "warned")
    )
    op.execute(
        "UPDATE seats SET state = CASE WHEN team IS NULL THEN "
        "CASE WHEN reserved THEN 'in_pool' WHEN credited THEN 'sitting_out' ELSE 'watching' END "
        "WHEN seated THEN CASE WHEN credited THEN 'playing' ELSE 'standing_in' END "
        "WHEN credited THEN 'left_with_result' ELSE 'left' END, "
        f"reserved = reserved AND (seated OR team IS NULL), "
        f"joined_at = (SELECT p.joined_at {live}), {', '.join(flags)}"
    )


def _move_picks() -> None:
    seats = sa.table("seats", sa.column("id", INT64), sa.column("pick", sa.JSON()))
    picks = [
        {
            "seat": seat,
            "stored": {
                "step": step,
                "place": place,
                "how": how,
                "captain": bool(captain),
                "late": bool(late),
            },
        }
        for seat, step, place, how, captain, late in op.get_bind().execute(
            sa.text("SELECT seat_id, step, id, how, captain, late FROM picks")
        )
    ]
    if picks:
        each = seats.update().where(seats.c.id == sa.bindparam("seat")).values(pick=sa.bindparam("stored"))
        op.get_bind().execute(each, picks)


def _narrow_wide_tags() -> None:
    """The first release kept a tag's full-width characters, and so could hold one tag twice."""
    players = (
        op.get_bind()
        .execute(
            sa.text("SELECT id, guild_id, name, name_key FROM players WHERE name_key IS NOT NULL ORDER BY id")
        )
        .all()
    )
    taken = {(player.guild_id, player.name_key) for player in players}
    for player in players:
        narrow = re.sub(r"[#＃] ?\d+$|＃", lambda tag: unicodedata.normalize("NFKC", tag[0]), player.name)
        if narrow == player.name:
            continue
        narrow = re.sub(r"^(.+?) ?# ?(\d{3,7})$", r"\1#\2", narrow)
        taken.remove((player.guild_id, player.name_key))
        names = (narrow if number == 1 else f"{narrow[:56]} ({number})" for number in count(1))
        name = next(name for name in names if (player.guild_id, name.casefold()) not in taken)
        taken.add((player.guild_id, name.casefold()))
        rename = sa.text("UPDATE players SET name = :name, name_key = :key WHERE id = :id")
        op.get_bind().execute(rename, {"name": name, "key": name.casefold(), "id": player.id})
