"""Keep what this release stores and offers, for every later one: `python -m tests.support.release`."""

import asyncio
import csv
import gzip
import io
import json
import tempfile
import tomllib
from pathlib import Path

import simcord

from bot.data.backup import back_up
from bot.data.transfer import export_guild
from bot.lobbies.meaning import lobby_id_in
from bot.settings import Settings
from cogs.client import create_bot
from tests.support import tournaments
from tests.support.drafts import football_csv
from tests.support.interface import interface
from tests.support.server import Server, private, roster_csv
from tests.support.storage import stored

ROOT = Path(__file__).parents[2]
RELEASES = ROOT / "tests" / "fixtures" / "releases"
OWN_MAP, SPREAD_WEIGHT = "Harbour Road", 140


async def table(result):
    data = await private(result).message.attachments[0].read()
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


async def downloads(server, games):
    """Everything that a host can download, as rows by column."""
    found = {game: await table(await server.run("roster export", game=game)) for game in games}
    await server.run("history")
    return found | {"history": await table(await server.press("Export CSV"))}


async def row_counts(url, guild_id):
    """Timers and panels are left out, as opening a database sets them going."""
    data = await stored(url, guild_id)
    return {name: len(rows) for name, rows in data.items() if rows and name not in ("timers", "panels")}


async def populate(server):
    """A server that has used every feature, and has a match open in its first channel."""
    home = server.channel
    await server.run("setup map", name=OWN_MAP, type="Push", game="stadium_5v5")
    await server.run("setup weights", game="stadium_5v5", factor="spread", weight=SPREAD_WEIGHT)

    server.channel = server.guild.create_text_channel("cup")
    await tournaments.begin(server, "single_elimination")
    while open_matches := tournaments.open_panels(server):
        await tournaments.wins(server, next(iter(open_matches))[0])
    await server.run("match correct", match=3, team=2, score="3-1")
    await server.run("lobby close")
    await server.run("season start", name="Winter")
    await server.press("Start")

    server.channel = server.guild.create_text_channel("football")
    await server.import_roster(football_csv(["Midfielder"] * 8).replace("P", "F"), game="football")
    await server.run(
        "event create", when="in 300 days", game="football", cap=2, weekly=True, time_zone="Oslo"
    )
    for number in range(3):
        await server.press("Sign up", by=await server.linked(f"F{number}"))

    server.channel = home
    await server.import_roster(roster_csv(22), game="regular_5v5")
    await server.run("roster ban", player="P20", reason="Left two matches")
    await server.run("roster remove", player="P19")
    await server.run("lobby open", game="regular_5v5")
    for number in range(12):
        await server.run("lobby add", player=f"P{number}")
    await server.run("lobby together", player="P0", other="P1")
    await server.run("lobby options", ping_when_short=2, idle_minutes=0)
    await server.press("Ping me", by=await server.sign_up("Wren", tag="P21#1021"))
    await server.run("draft")
    await server.press("Fill remaining")
    await server.run("win", team=0, score="2-2")
    await server.run("balance")


async def keep(version, folder):
    url = f"sqlite:///{folder}/pugbot.db"
    bot = create_bot(Settings(database_url=url, google_key_file=None))
    async with simcord.run(bot, settle_timeout=25) as env:
        server = Server(env)
        await env.settle()
        await populate(server)
        expected = {
            "guild_id": server.guild.id,
            "lobby_id": await lobby_id_in(server.scope, server.channel.id),
            "teams": server.teams(),
            "own_map": OWN_MAP,
            "spread_weight": SPREAD_WEIGHT,
            "downloads": await downloads(server, ["regular_5v5", "football"]),
            "rows": await row_counts(url, server.guild.id),
        }
        # This refuses to overwrite, and so keeps a release's fixtures frozen.
        await back_up(bot.app.database, RELEASES / f"{version}.db")
        files = {
            "json.gz": gzip.compress(await export_guild(server.scope)),
            "expected.json": json.dumps(expected, indent=1).encode(),
            "interface.json": json.dumps(interface(bot), indent=1, sort_keys=True).encode(),
        }
    await bot.app.close()
    return files


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    with tempfile.TemporaryDirectory() as scratch:
        for suffix, content in asyncio.run(keep(version, scratch)).items():
            (RELEASES / f"{version}.{suffix}").write_bytes(content)
