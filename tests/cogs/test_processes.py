"""Killing the bot, stopping it, and running several on one database."""

import asyncio
import random
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
import simcord

from bot import timers
from bot.app import App
from bot.guilds.scope import TimerGone
from bot.settings import Settings
from cogs import serve
from cogs.client import PugBot, create_bot
from tests.support.server import text
from tests.support.storage import stored


@pytest.mark.storage
async def test_kill_9_loses_no_confirmed_result(database_url):
    moments, confirmed = random.Random(9), {}
    for _ in range(3):
        night = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.support.endless_night", database_url),
            stdout=asyncio.subprocess.PIPE,
            cwd=Path(__file__).parents[2],
        )
        try:
            first = await asyncio.wait_for(night.stdout.readline(), 120)
            await asyncio.sleep(moments.uniform(0.1, 0.8))
        finally:
            night.kill()
        lines = [first, *(await night.communicate())[0].splitlines()]
        confirmed |= {
            (guild, number): winner for guild, number, winner in (map(int, line.split()) for line in lines)
        }

    app = App(Settings(database_url=database_url))
    await app.start()
    await app.close()
    for guild_id in {guild for guild, _ in confirmed}:
        data = await stored(database_url, guild_id)
        results = {(guild_id, match["number"]): match["winner"] for match in data["matches"]}
        assert all(results[key] == winner for key, winner in confirmed.items() if key[0] == guild_id)
        assert sum(seat["state"] == "playing" for seat in data["seats"]) == 10 * len(data["matches"])


async def test_closing_finishes_the_work_in_hand_and_turns_new_work_away(server, monkeypatch):
    await server.open_night()
    bot, lobby, seen = server.env.bot, server.panel("lobby"), []

    async def disconnect(_):
        seen.extend(server.panels("Match 1"))

    async def close_mid_click(interaction):
        await asyncio.sleep(0)
        await bot.close()

    monkeypatch.setattr(PugBot.__mro__[1], "close", disconnect)
    bot.add_listener(close_mid_click, "on_interaction")
    await server.press("Balance", on=lobby)
    assert len(seen) == 1
    bot.remove_listener(close_mid_click, "on_interaction")
    assert "restarting" in text(await server.run("win", team=1))


async def test_sigterm_closes_the_bot(bot_settings, monkeypatch):
    async def start(bot, token):
        signal.raise_signal(signal.SIGTERM)
        while bot.dispatcher.accepting:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    monkeypatch.setattr(PugBot, "start", start)
    before = signal.getsignal(signal.SIGTERM)
    await asyncio.wait_for(serve.serve(bot_settings, "unused"), 20)
    assert signal.getsignal(signal.SIGTERM) == before


@pytest.mark.storage
async def test_processes_share_one_database_and_each_timer_fires_once(unmigrated_url):
    url = unmigrated_url
    bots = [create_bot(Settings(database_url=url, shard_count=4, shard_ids=ids)) for ids in ("0-1", "2-3")]
    apps = [App(bot.app.settings) for bot in bots]
    # SQLite refuses two connections that create one file at the same moment.
    await apps[0].database.ping()
    await asyncio.gather(*(app.start() for app in apps))
    for shard in range(4):
        async with apps[0].guild((1000 + shard) << 22).write() as tx:
            timers.schedule(tx, "afk", shard, 0)

    due = [
        await timers.earliest(app.database, bot.served_shards, 10)
        for app, bot in zip(apps, bots, strict=True)
    ]
    assert [[timer.subject_id for timer in own] for own in due] == [[0, 1], [2, 3]]

    async def fire(app):
        with suppress(TimerGone):
            async with replace(app.guild(due[0][0].guild_id), due_timer=due[0][0].id).write():
                return True
        return False

    assert sorted(await asyncio.gather(*map(fire, apps))) == [False, True]
    await asyncio.gather(*(app.close() for app in apps))


@pytest.mark.parametrize(("shard_ids", "syncs"), [("0", 1), ("1", 0)])
async def test_only_the_first_shard_syncs_commands(database_url, shard_ids, syncs):
    bot = create_bot(Settings(database_url=database_url, shard_count=2, shard_ids=shard_ids))
    async with simcord.run(bot) as env:
        assert sum(request.method == "PUT" for request in env.http_requests) == syncs
    await bot.app.close()
