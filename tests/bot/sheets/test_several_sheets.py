"""One sheet for each family of games."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.server import Server, labels, text
from tests.support.sheets import ASH, NOTES, RANK, Linked

RELEASE = Path(__file__).parents[2] / "fixtures" / "releases" / "1.0.0.db"


@pytest.fixture
async def football(sheet, google):
    await sheet.server.import_roster(f"name,position,rating\nKeeper,GK,8\n{ASH},GK,7", game="football")
    linked = Linked(sheet.server, google.book(title="Thursdays"), game="football")
    await linked.connect("sync create", game="football")
    return linked


@pytest.mark.storage
async def test_each_sheet_syncs_its_own_family_and_shares_names_and_notes(sheet, football):
    assert list(football.tab.records()) == [ASH, "Keeper"]
    football.tab[ASH, "Rating"], football.tab[ASH, NOTES] = 9, "left foot"
    sheet.tab[ASH, RANK] = "Master 1"
    await football.sync()
    await sheet.sync()
    assert (sheet.tab[ASH, NOTES], (await sheet.here("football"))[ASH]["Rating"]) == ("left foot", "9")

    await sheet.remove(ASH)
    for linked in (sheet, football):
        await linked.sync()
        assert ASH not in linked.tab.records()
        assert await linked.review() == "Everything is up to date."


async def test_status_lists_both_and_one_can_be_disconnected(sheet, football):
    server = sheet.server
    await sheet.edit(ASH, {RANK: "Master 1"})
    status = await server.run("sync status")
    assert [field.value.rpartition(": ")[2] for field in status.response.embeds[0].fields] == [
        "1 player",
        "none",
    ]
    assert labels(status.response) == ["Sync Stadium 5v5", "Sync Football"]
    assert "Master 1" in await sheet.press("Sync Stadium 5v5")
    await server.run("sync disconnect", game="football")
    assert "Thursdays" in await sheet.press("Disconnect")
    assert "1 changed" in text(await server.press("Apply"))
    assert "No sheet is connected for Football" in await football.review()


async def test_the_host_menu_shows_unsynced_changes_to_its_own_games_sheet(sheet, football):
    server = sheet.server
    await sheet.edit(ASH, {RANK: "Master 1"})
    await server.run("lobby open", game="football")
    assert "Unsynced" not in await sheet.press("Host menu")
    await server.run("roster rename", player="Keeper", name="Gloves")
    assert re.search(r"Thursdays .* lacks changes to 1 player", await sheet.press("Host menu"))
    await sheet.press("Sync now")
    await sheet.press("Apply")
    assert "Gloves" in football.tab.records()
    assert "Unsynced" not in await sheet.press("Host menu")


async def test_a_family_has_one_sheet_and_a_sheet_one_family(sheet, google):
    run = sheet.server.run
    assert "disconnect first" in text(await run("sync create", url=google.book().url, game="regular_6v6"))
    assert "another game's roster" in text(await run("sync connect", url=sheet.book.url, game="football"))


async def test_a_player_with_no_profile_belongs_to_the_sheet_that_has_them(sheet, google):
    dawn = Linked(sheet.server, google.book([["Name", "Rank"], ["Gota", ""]]), game="nuclear_dawn")
    await dawn.connect(game="nuclear_dawn")
    await dawn.sync()
    assert "Gota" in await sheet.here()
    assert await sheet.review() == "Everything is up to date."


async def test_a_new_sheets_blank_notes_leave_those_from_another(sheet, google):
    dawn = Linked(sheet.server, google.book([["Name", "Rank", NOTES], [ASH, 9]]), game="nuclear_dawn")
    await dawn.connect(game="nuclear_dawn")
    await dawn.sync()
    assert dawn.tab[ASH, NOTES] == (await sheet.here())[ASH][NOTES] == "early"


class TestAfterAnUpgrade:
    @pytest.fixture
    def stored(self, tmp_path):
        with closing(sqlite3.connect(shutil.copy(RELEASE, tmp_path / "old.db"))) as old, old:
            link = old.execute("SELECT guild_id, spreadsheet_id, id FROM sheet_links").fetchone()
            review = json.dumps(
                dict.fromkeys(["title", "first_sync", "repeated", "differences", "choices", "problems"], "")
            )
            old.execute("INSERT INTO reviews VALUES (900, ?, 'sync', 1, ?, '2026-01-01')", (link[0], review))
        return link

    @pytest.fixture
    def database_url(self, stored, tmp_path):
        return f"sqlite:///{tmp_path}/old.db"

    async def test_the_link_its_records_and_its_review_carry_over(self, env, google, stored):
        server = Server(env, guild_id=stored[0])
        book = google.books[stored[1]] = google.book([["BattleTag", "Roles"]])
        for button in (f"pug:sync.link:{stored[2]}", "pug:sync.apply:900"):
            review = text(await server.press("Forged", on=await server.forge(button)))
            # Only the last synced state can tell that these were in the sheet.
            assert book.title in review
            assert "Deleted in the sheet: **16**" in review
