"""What a guild with 10,000 matches and 1,000 players pays for its ratings, on SQLite."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from statistics import median

import numpy as np
from sqlalchemy import insert

from bot.app import App
from bot.config.guild import Audience
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Actor, Guild
from bot.lobbies import lifecycle, queue
from bot.settings import Settings
from bot.stats import history, leaderboard, player, ratings
from bot.stats.ratings import forget_all
from bot.workflows import corrections, results, teams

MATCHES, PLAYERS, REPEATS = 10_000, 1_000, 20
GAME, ROLES = "regular_5v5", ("Tank", "DPS", "Support")
HOST = Actor(1, "Host")


async def set_up(guild: Guild, players: int, matches: int) -> int:
    """A roster, five years of matches among players drawn at random, and an open lobby of ten."""
    rng = np.random.default_rng(0)
    old_lobby, game = await lifecycle.open_lobby(guild, 2, GAME)
    ranks = rng.normal(2700, 550, players).clip(1000, 4900).round(-2).tolist()
    async with guild.write() as tx:
        profiles = ({game.family: {"roles": ROLES, "ranks": {"regular_comp_rank": rank}}} for rank in ranks)
        rows = [tx.add(PlayerRow(name=f"p{n}", name_key=f"p{n}", profiles=p)) for n, p in enumerate(profiles)]
        await tx.session.flush()
        common = {
            "guild_id": guild.id,
            "lobby_id": old_lobby,
            "game_id": GAME,
            "status": "finished",
            "seed": 0,
        }
        log, seats = [], []
        for number in range(1, matches + 1):
            when = tx.now - timedelta(days=1825 * (1 - number / matches), hours=1)
            log.append({**common, "id": number, "number": number, "basis": "rating", "winner": 1})
            log[-1] |= {
                "score_one": 4,
                "score_two": number % 4,
                "created_at": when,
                "teams_at": when,
                "finished_at": when,
            }
            for place, n in enumerate(rng.choice(players, 10, replace=False).tolist()):
                seats.append(
                    {"guild_id": guild.id, "match_id": number, "player_id": rows[n].id, "state": "playing"}
                )
                seats[-1] |= {"team": 1 + place % 2, "role": ROLES[(place + 2) // 4], "declared": ranks[n]}
                seats[-1] |= {"ranks": dict.fromkeys(ROLES, ranks[n]), "community_mean": 2700}
        if matches:
            await tx.session.execute(insert(MatchRow), log)
            await tx.session.execute(insert(SeatRow), seats)
        (await tx.one(LobbyRow, old_lobby)).closed_at = tx.now
        await forget_all(tx)
    await ratings.refresh(guild)
    lobby_id, _ = await lifecycle.open_lobby(guild, 1, GAME)
    await queue.add_by_id(guild, lobby_id, [row.id for row in rows[:10]])
    return lobby_id


async def timed(work: Awaitable[object]) -> tuple[float, float]:
    """Milliseconds on the clock, and of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    await work
    return 1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - cpu)


def show(label: str, *times: tuple[float, float]) -> None:
    clock, cpu = map(median, zip(*times, strict=True))
    print(f"{label:48}{clock:9,.0f} ms{cpu:9,.0f} ms")


async def play(label: str, guild: Guild, lobby_id: int) -> None:
    balancing, recording = [], []
    for number in range(REPEATS):
        balancing.append(await timed(task := asyncio.ensure_future(teams.start_matches(guild, lobby_id))))
        recording.append(await timed(results.record(guild, task.result()[0].id, None, 1 + number % 2, HOST)))
        await ratings.refresh(guild)
    show(f"Balance, {label}", *balancing)
    show(f"Record a result, {label}", *recording)


async def longest_wait(during: asyncio.Future[object], work: Callable[[], Awaitable[object]]) -> float:
    waits = []
    while not during.done():
        waits.append((await timed(work()))[0])
        await asyncio.sleep(0.1)
    return max(waits)


async def measure(app: App) -> None:
    big, small = app.guild(1), app.guild(2)
    big_lobby, small_lobby = await set_up(big, PLAYERS, MATCHES), await set_up(small, 10, 0)
    print(f"{f'{MATCHES:,} matches and {PLAYERS:,} players':48}{'clock':>12}{'CPU':>12}")
    await play("a new guild of ten", small, small_lobby)
    await play("the long log", big, big_lobby)
    show("Correct the first match", await timed(corrections.correct(big, 1, 2, None, HOST)))
    correcting = asyncio.ensure_future(corrections.void(big, 1, HOST))
    wait = await longest_wait(correcting, lambda: queue.add(small, small_lobby, ["p0"]))
    await correcting
    print(f"{'Slowest write by another guild in a replay':48}{wait:9,.0f} ms")
    show("Leaderboard", await timed(leaderboard.leaderboard(big, Audience.HOSTS, 1, None, "rating", "all")))
    show(
        "A player's stats", await timed(player.player_stats(big, Audience.HOSTS, HOST, 1, "p0", None, "all"))
    )
    show("A page of history", await timed(history.history(big, history.Filter(), 0)))
    show("History as CSV", await timed(history.export(big, history.Filter())))


def main() -> None:
    async def run(folder: str) -> None:
        app = App(Settings(database_url=f"sqlite:///{folder}/bench.db"))
        await app.start()
        try:
            await measure(app)
        finally:
            await app.close()

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(folder))


if __name__ == "__main__":
    main()
