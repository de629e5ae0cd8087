"""An upgrade in the middle of a night. The fixture is 1.0.0's database, and its messages as it sent them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot import panels
from tests.support.network import limited_requests
from tests.support.server import Server, field, labels, text

POSTED = Path(__file__).parents[1] / "fixtures" / "posted"
SENT = json.loads((POSTED / "1.0.0.json").read_text(encoding="utf-8"))
# The fixture's own id came from the simulator, which now gives it to one of the bot's commands.
GUILD_ID = 4242


async def upgraded(env, database_url, lobby_id):
    """Stop the bot, put the old database and its messages in place, and start it again."""
    server = Server(env, guild_id=GUILD_ID)
    await env.settle()
    channel = env.bot.get_channel(server.channel.id)
    await env.bot.app.close()
    path = shutil.copy(POSTED / "1.0.0.db", database_url.removeprefix("sqlite:///"))
    with closing(sqlite3.connect(path)) as old, old:
        owned = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE%guild_id%'"
        for (table,) in old.execute(owned).fetchall():
            old.execute(f"UPDATE {table} SET guild_id = ?", (GUILD_ID,))
        old.execute("UPDATE guilds SET id = ?", (GUILD_ID,))
        # The simulator chooses its own ids for channels and messages.
        for (other,) in old.execute("SELECT id FROM lobbies").fetchall():
            where = (
                channel
                if other == lobby_id
                else env.bot.get_channel(server.guild.create_text_channel("other").id)
            )
            old.execute("UPDATE lobbies SET channel_id = ? WHERE id = ?", (where.id, other))
            for table, column in (("lobbies", "id"), ("matches", "lobby_id")):
                for (row,) in old.execute(f"SELECT id FROM {table} WHERE {column} = ?", (other,)).fetchall():
                    message = await where.send("as the old release drew it")
                    old.execute(f"UPDATE {table} SET message_id = ? WHERE id = ?", (message.id, row))
    await server.restart()
    return server


async def test_the_open_panels_are_redrawn_in_place_and_the_match_goes_on(env, database_url):
    server = await upgraded(env, database_url, 1)
    assert [bool(message.embeds) for message in server.channel.history()] == [True] * 3
    await server.press("Team 1 won")
    assert server.panel("Match 2").embeds[0].title == "Match 2 · Team 1 won"
    await server.press("Balance next")
    assert server.panel("Match 4")


async def test_a_draft_goes_on_with_its_picks(env, database_url):
    server = await upgraded(env, database_url, 2)
    (old,) = (message for message in SENT["messages"] if "draft" in message["title"])
    pool = {
        c["label"] for row in old["components"] for c in row["components"] if "draft.pick" in c["custom_id"]
    }
    assert pool <= set(labels(server.panel("draft")))
    await server.press("D9")
    assert "D9" in field(server.panel("draft"), "Team 1")


async def test_a_button_that_is_gone_says_where_to_go(env, database_url):
    server = await upgraded(env, database_url, 1)
    old = next(message for message in SENT["messages"] if "Match 2" in message["title"])
    button = next(c for row in old["components"] for c in row["components"] if c.get("label") == "Team 1 won")
    assert "/queue and /teams" in text(
        await server.press("Forged", on=await server.forge(button["custom_id"]))
    )


@pytest.mark.parametrize(("release", "edits"), [(panels.RELEASE, []), ("99.0.0", ["PATCH"])])
async def test_only_a_new_release_redraws_the_panels_in_use(server, monkeypatch, release, edits):
    await server.open_night()
    await server.env.bot.panels.drain()
    monkeypatch.setattr(panels, "RELEASE", release)
    before = len(server.env.http_requests)
    await server.restart()
    assert limited_requests(server, before) == edits
