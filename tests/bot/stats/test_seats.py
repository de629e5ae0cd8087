"""Substitutes, forced moves and game bots, as the log holds them."""

import pytest

from balancer import load_game
from bot.db.tables.matches import SeatState
from bot.db.tables.roster import PlayerRow, PlayerStatus
from bot.live.bots import seat_bot
from bot.live.match import require_live
from bot.lobbies.seating import add_seat
from bot.stats import community
from tests.support.server import text

LEVEL = "\n".join(["name,rank", *(f"N{n},20" for n in range(6))])


@pytest.fixture
async def teams(server):
    await server.open_night(LEVEL, "nuclear_dawn")
    await server.run("balance")
    return server.teams()


async def rewrite(server, change, newcomer=None):
    """Change the seats, by name. A newcomer gets one on the bench first."""
    async with server.scope.write() as tx:
        live = await require_live(tx, 1)
        if newcomer:
            tx.add(newcomer)
            await tx.session.flush()
            add_seat(live.row, newcomer)
        change({seat.player.name: seat for seat in live.seats.values()})
        live.revise()
    return live.row


async def test_a_forced_move_costs_no_loss_and_no_rating(server, teams):
    moved, stayed, _ = teams[0]
    before = text(await server.run("stats", player=moved)).splitlines()[1]
    await rewrite(server, lambda seats: setattr(seats[moved], "moved_from", 2))
    await server.run("win", team=2)
    assert text(await server.run("stats", player=moved)).splitlines()[1:3] == [before, "No matches here yet."]
    board = text(await server.run("leaderboard"))
    assert f"**{stayed}** ? · 0 wins · 0W 1L" in board
    assert f"**{moved}** ? · 0 wins\n" in board + "\n"


async def test_a_credited_substitution_is_not_an_extra_player(server, teams):
    def add_leaver(seats):
        seat, left = seats[teams[0][0]], seats["Left"]
        left.state, left.team, left.role, left.declared = (
            SeatState.LEFT_WITH_RESULT,
            1,
            seat.role,
            seat.declared,
        )

    before = [text(await server.run("stats", player=team[0])).splitlines()[1].split("±")[0] for team in teams]
    match = await rewrite(server, add_leaver, PlayerRow(name="Left", name_key="left"))
    assert match.win_chance == pytest.approx(0.5)
    await server.run("win", team=0)
    assert [
        text(await server.run("stats", player=t[0])).splitlines()[1].split("±")[0] for t in teams
    ] == before
    assert "0W 0L 1D" in text(await server.run("stats", player="Left"))


async def test_a_game_bot_counts_for_its_team_and_is_never_listed(server, teams):
    def add_bot(seats):
        seat_bot(seats["Bot 1"], 1, "Player", -10)

    assert (
        await rewrite(server, add_bot, PlayerRow(name="Bot 1", status=PlayerStatus.GAME_BOT))
    ).win_chance < 0.49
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
