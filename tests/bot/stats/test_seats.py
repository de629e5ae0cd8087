"""Substitutes, forced moves and game bots, as the log holds them."""

import pytest

from balancer import load_game
from bot.db.tables.matches import MatchRow, SeatRow
from bot.db.tables.roster import PlayerRow, PlayerStatus
from bot.lobbies.skills import revise_teams
from bot.matches.store import seats_of
from bot.stats import community
from tests.support.server import text

LEVEL = "\n".join(["name,rank", *(f"N{n},20" for n in range(6))])


@pytest.fixture
async def teams(server):
    await server.open_night(LEVEL, "nuclear_dawn")
    await server.run("balance")
    return server.teams()


async def rewrite(server, change):
    async with server.scope.write() as tx:
        match = await tx.first(tx.select(MatchRow))
        change(tx, {seat.player.name: seat for seat in await seats_of(tx, match)})
        await tx.session.flush()
        await revise_teams(tx, match)
    return match


async def test_a_forced_move_costs_no_loss_and_no_rating(server, teams):
    moved, stayed, _ = teams[0]
    before = text(await server.run("stats", player=moved)).splitlines()[1]
    await rewrite(server, lambda tx, seats: setattr(seats[moved], "moved_from", 2))
    await server.run("win", team=2)
    assert text(await server.run("stats", player=moved)).splitlines()[1:3] == [before, "No matches here yet."]
    board = text(await server.run("leaderboard"))
    assert f"**{stayed}** ? · 0 wins · 0W 1L" in board
    assert f"**{moved}** ? · 0 wins\n" in board + "\n"


async def test_a_credited_substitution_is_not_an_extra_player(server, teams):
    def add_leaver(tx, seats):
        seat = seats[teams[0][0]]
        leaver = tx.add(PlayerRow(name="Left", name_key="left"))
        tx.add(SeatRow(match_id=seat.match_id, player=leaver, team=1, role=seat.role, declared=seat.declared))

    before = [text(await server.run("stats", player=team[0])).splitlines()[1].split("±")[0] for team in teams]
    assert (await rewrite(server, add_leaver)).win_chance == pytest.approx(0.5)
    await server.run("win", team=0)
    assert [
        text(await server.run("stats", player=t[0])).splitlines()[1].split("±")[0] for t in teams
    ] == before
    assert "0W 0L 1D" in text(await server.run("stats", player="Left"))


async def test_a_game_bot_counts_for_its_team_and_is_never_listed(server, teams):
    def add_bot(tx, seats):
        seat, bot = seats[teams[0][0]], tx.add(PlayerRow(name="Bot 1", status=PlayerStatus.GAME_BOT))
        tx.add(SeatRow(match_id=seat.match_id, player=bot, team=1, seated=True, credited=False, declared=-10))

    assert (await rewrite(server, add_bot)).win_chance < 0.49
    await server.run("win", team=1)
    assert "Bot" not in text(await server.run("leaderboard"))
    assert "open again" in text(await server.run("undo"))


@pytest.mark.storage
async def test_a_large_roster_is_sampled_evenly(server, monkeypatch):
    await server.import_roster(
        "\n".join(["name,rating", *(f"F{n},{1 + n // 20}" for n in range(200))]), game="football"
    )
    async with server.scope.read() as tx:
        whole = await community.load_community(tx, load_game("football"))
        monkeypatch.setattr(community, "SAMPLE", 40)
        sampled = await community.load_community(tx, load_game("football"))
    assert (whole.mean, round(whole.spread, 2)) == (5.5, 2.87)
    assert sampled.mean == pytest.approx(5.5, abs=0.3)
