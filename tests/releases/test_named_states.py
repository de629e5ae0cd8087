"""What release 1.1.0 kept in flags and side tables means the same afterwards."""

import shutil
from contextlib import aclosing
from datetime import datetime

import pytest
from sqlalchemy import MetaData, select

from bot.data.rows import write_rows
from bot.db.database import Database
from bot.db.migrate import migrate
from tests.support.release import RELEASES
from tests.support.storage import stored

pytestmark = pytest.mark.storage


async def upgraded(url, folder, change):
    """The release's fixture with `change` made to its rows, and the same rows after the upgrade."""
    async with (
        aclosing(Database(f"sqlite:///{shutil.copy(RELEASES / '1.1.0.db', folder)}")) as source,
        source.read() as session,
    ):
        schema = MetaData()
        await (await session.connection()).run_sync(schema.reflect)
        old = {
            t.name: [dict(row) for row in (await session.execute(select(t))).mappings()]
            for t in schema.sorted_tables
        }
    change(old)
    async with aclosing(Database(url)) as database:
        await migrate(database.url, ["0011"])
        async with database.write() as session:
            schema = MetaData()
            await (await session.connection()).run_sync(schema.reflect)
            for table in schema.sorted_tables:
                if table.name != "alembic_version":
                    await write_rows(session, table, old[table.name])
        await migrate(database.url)
    return old, await stored(url, old["guilds"][0]["id"])


def by_id(rows):
    return {row["id"]: row for row in rows}


async def test_seats_matches_picks_and_names(unmigrated_url, tmp_path):
    flags = {
        (1, True, True, True): "playing",
        (1, True, False, True): "standing_in",
        (2, False, True, False): "left_with_result",
        (2, False, False, False): "left",
        (None, False, True, True): "in_pool",
        (None, False, True, False): "sitting_out",
        (None, False, False, False): "watching",
    }
    names = {
        "Yuki＃１２３４": "Yuki#1234",
        "Kai＃5678": "Kai#5678 (2)",
        "Kai#5678": "Kai#5678",
        "علیرضا": "علیرضا",
    }

    def change(old):
        match = old["matches"][-1] = old["matches"][-1] | {"best_of": 3, "series": 5}
        seats = [seat for seat in old["seats"] if seat["match_id"] == match["id"]]
        for seat, values in zip(seats, flags, strict=False):
            seat.update(zip(("team", "seated", "credited", "reserved"), values, strict=True))
        marks = {"joined_at": match["created_at"], "earned_result": True, "spectating": True, "warned": False}
        owners = {key: seats[2][key] for key in ("guild_id", "match_id", "player_id")}
        old["live_players"] = [{"id": 1, **owners, **marks}]
        old["live_matches"][-1] |= {"offered": ["1 Tank"], "quiet": True, "teams_at": datetime(2027, 1, 1)}  # noqa: DTZ001
        for player, name in zip(old["players"], names, strict=False):
            player.update(name=name, name_key=name.casefold())

    old, new = await upgraded(unmigrated_url, tmp_path, change)
    match, seats = new["matches"][-1], by_id(new["seats"])
    own = [seat for seat in new["seats"] if seat["match_id"] == match["id"]]
    assert [seat["state"] for seat in own[: len(flags)]] == list(flags.values())
    assert [s["id"] for s in own if s["joined_at"] and s["earned_result"] and s["spectating"]] == [
        own[2]["id"]
    ]
    assert [m["kind"] for m in new["matches"]] == ["tournament_leg"] * 3 + ["single", "series_map"]
    assert (match["offered"], match["no_move_helps"], match["teams_at"].year) == (["1 Tank"], True, 2027)
    assert {m["id"]: m["pick_order"] for m in new["matches"] if m["pick_order"]} == {
        draft["match_id"]: draft["pick_order"] for draft in old["drafts"]
    }
    for pick in old["picks"]:
        kept = seats[pick["seat_id"]]["pick"]
        assert (kept.step, kept.how, kept.captain, kept.late) == tuple(
            pick[k] for k in ("step", "how", "captain", "late")
        )
    assert [(p["name"], p["name_key"]) for p in new["players"][:4]] == [
        (n, n.casefold()) for n in names.values()
    ]
