"""Load through the real commands and buttons, on SQLite and, if PUGBOT_TEST_POSTGRES is set, PostgreSQL."""

import argparse
import asyncio
import logging
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from pathlib import Path

import simcord
from sqlalchemy import event

from benchmarks.load_world import Community, World
from bot.lobbies.meaning import lobby_id_in
from bot.lobbies.store import read_lobby
from bot.settings import Settings
from cogs.client import create_bot
from cogs.serve import shorten_stalls
from tests.support.postgres import POSTGRES, scratch_database

RATE = 50
BURST = 500


def next_action(world: World, community: Community) -> Awaitable[simcord.InteractionResult]:
    """40% queue changes, 40% teams and results, 20% look-ups."""
    kind, player, channel = world.random.random(), world.random.choice(community.players), community.channel
    if kind < 0.4:
        return queue_click(community, player)
    if kind < 0.8:
        community.match_open = not community.match_open
        if community.match_open:
            return community.host.click(community.lobby, label="Balance")
        community.results += 1
        return community.host.slash(channel, "win", team=world.random.choice([1, 2]))
    return player.slash(channel, world.random.choice(["leaderboard", "history", "profile view"]))


def queue_click(community: Community, player: simcord.MemberActor) -> Awaitable[simcord.InteractionResult]:
    going = player.id not in community.afk and player.id % 2 and len(community.afk) < 2
    (community.afk.add if going else community.afk.discard)(player.id)
    return player.click(community.lobby, label="AFK" if going else "Join")


async def steady(world: World, communities: list[Community], seconds: int) -> str:
    start, cpu = time.perf_counter(), time.process_time()
    async with asyncio.TaskGroup() as senders:
        for number in range(RATE * seconds):
            due, community = start + number / RATE, communities[number % len(communities)]
            await asyncio.sleep(max(due - time.perf_counter(), 0))
            senders.create_task(world.send_in_turn(community, next_action(world, community), due))
    await world.settle()
    waits, took = world.waits(), time.perf_counter() - start
    median, slow = 1e3 * statistics.median(waits), 1e3 * waits[int(0.99 * len(waits))]
    return (
        f"{len(waits)} interactions acknowledged in {median:.0f} ms at the median and {slow:.0f} ms at 99%; "
        f"all done after {took:.1f} s, on {(time.process_time() - cpu) / took:.0%} of a core"
    )


async def burst(world: World, communities: list[Community]) -> str:
    start = time.perf_counter()
    for number in range(BURST):
        community = communities[number % len(communities)]
        await world.send(queue_click(community, community.players[number // len(communities)]), start)
    await world.settle()
    took = time.perf_counter() - start
    return f"{BURST} clicks acknowledged within {world.waits()[-1]:.2f} s; all done after {took:.1f} s"


async def crowd(world: World) -> str:
    community = await world.add_community(40, queued=False)
    world.env.http_requests.clear()
    for player in community.players:
        await player.click(community.lobby, label="Join")
    await world.settle()
    edits = sum(
        r.method == "PATCH" and r.path.endswith(str(community.lobby.id)) for r in world.env.http_requests
    )
    return f"40 joins at once made {edits} edit(s) through the channel"


async def balancing(world: World, communities: list[Community]) -> str:
    times, counts = [], set()
    for community in [community for community in communities if not community.match_open][:100]:
        with queries(world) as statements:
            start = time.perf_counter()
            await community.host.slash(community.channel, "balance")
            await world.settle()
            times.append(time.perf_counter() - start)
        counts.add(len(statements))
        community.match_open = True
    median = 1e3 * statistics.median(times)
    return f"/balance took {median:.0f} ms at the median, with redraws, in {sorted(counts)} statements"


async def idling(world: World) -> str:
    with queries(world) as statements:
        await asyncio.sleep(10)
    return f"10 idle seconds ran {len(statements)} statements"


async def lost_writes(world: World, communities: list[Community]) -> int:
    lost = 0
    for community in communities:
        guild = world.bot.app.guild(community.guild_id)
        lobby = await read_lobby(guild, await lobby_id_in(guild, community.channel.id))
        afk = {entry.player.discord_id for entry in lobby.queue if entry.afk}
        lost += (afk, len(lobby.history), bool(lobby.matches)) != (
            community.afk,
            community.results,
            community.match_open,
        )
    return lost


@contextmanager
def queries(world: World) -> Iterator[list[str]]:
    statements: list[str] = []
    listener = (
        world.bot.app.database.engine.sync_engine,
        "before_cursor_execute",
        lambda *a: statements.append(a[2]),
    )
    event.listen(*listener)
    try:
        yield statements
    finally:
        event.remove(*listener)


def peak_memory() -> str:
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next(
        (f"{int(line.split()[1]) / 1024:.0f} MB" for line in lines if line.startswith("VmHWM")), "unknown"
    )


async def measure(url: str, guilds: int, seconds: int) -> None:
    errors: list[logging.LogRecord] = []
    logging.basicConfig(level=logging.WARNING)
    logging.getLogger().handlers[0].addFilter(lambda record: errors.append(record) or True)
    bot = create_bot(Settings(database_url=url))
    async with simcord.run(bot, settle_timeout=25) as env:
        world = World(env, bot)
        communities = [await world.add_community(20) for _ in range(guilds)]
        shorten_stalls()
        print(f"{guilds} guilds of 20 on {bot.app.database.url.get_backend_name()}", flush=True)
        print(" ", await steady(world, communities, seconds), flush=True)
        print(" ", await burst(world, communities))
        print(" ", await crowd(world))
        print(" ", await balancing(world, communities))
        print(" ", await idling(world))
        print(
            f"  {await lost_writes(world, communities)} guilds lost a write; {len(errors)} warnings or errors"
        )
        await bot.alarm.stop()
        print(f"  peak memory, simulated Discord included: {peak_memory()}")
    await bot.app.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guilds", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    options = parser.parse_args()
    if options.only is None:
        for database in ["sqlite", "postgresql"] if POSTGRES else ["sqlite"]:
            subprocess.run(
                [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--only", database], check=True
            )
    elif options.only == "sqlite":
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(f"sqlite:///{folder}/load.db", options.guilds, options.seconds))
    else:
        with scratch_database() as url:
            asyncio.run(measure(url, options.guilds, options.seconds))


if __name__ == "__main__":
    main()
