"""Joining and leaving a match in which everyone plays, and game bots."""

from collections import Counter

import pytest

from tests.support.live import PAST_WARM_UP, arrive, credited, live_server, said, seats, sides
from tests.support.server import components, field, labels, text


async def test_a_latecomer_is_told_the_weaker_side_and_the_win_buttons_still_work(server):
    await live_server(server, [60, 60], [30, 30], watch=False)
    await server.forge(
        next(c for c in components(server.panel("Match 1")) if c.label == "Team 1 won").custom_id
    )
    late = await arrive(server, "Late", 40)
    assert f"<@{late.id}> → 🔶 Team 2" in said(server, "Joining match 1")[0]
    assert "Late" in field(server.panel("Match 1"), "Team 2")
    await server.press("Forged")
    assert server.panel("Team 1 won")


async def test_leaving_and_rejoining_is_no_way_onto_the_stacked_side(server):
    members = await live_server(server, [70, 70, 70], [5, 5, 5], watch=False)
    await server.run("leave", by=members["B0"])
    assert "B0" not in await sides(server)
    await server.run("join", by=members["B0"])
    assert (await sides(server))["B0"] == 2


async def test_a_leaver_keeps_the_result_only_after_playing_for_a_while(server):
    members = await live_server(server, [15] * 3, [15] * 3, watch=False)
    await server.run("leave", by=members["A0"])
    await server.env.advance_time(PAST_WARM_UP)
    await server.run("afk", by=members["B0"])
    await server.run("leave", by=await arrive(server, "Visitor", 15))
    await server.press("Team 1 won")
    assert set(await credited(server)) == {"A1", "A2", "B0", "B1", "B2"}


async def test_a_benched_player_stays_out_until_a_host_puts_them_back(server):
    await live_server(server, [15] * 2, [15] * 2, watch=False)
    await server.run("match spec", player="B0")
    await server.run("lobby afk", player="A0")
    assert set(await sides(server)) == {"A1", "B1"}
    await server.run("match sub", replacement="B0")
    assert "B0" in await sides(server)


async def test_late_footballers_even_the_numbers_and_the_keepers(server):
    positions = ["GK", *["DEF"] * 4, *["ATT"] * 4]
    rows = [f"F{i},{position},{4 + i % 4}" for i, position in enumerate(positions)]
    await server.open_night("\n".join(["name,position,rating", *rows]), "football")
    await server.run("balance")
    await server.sign_up("Striker", roles=["Attacker"], **{"rank:rating": ["9"]})
    assert Counter((await sides(server)).values()) == {1: 5, 2: 5}
    await server.sign_up("Gloves", roles=["Goalkeeper"], **{"rank:rating": ["6"]})
    now = await sides(server)
    assert now["Gloves"] != now["F0"]


@pytest.mark.storage
async def test_a_full_server_seats_the_next_in_line_when_someone_leaves(server):
    rows = [f"{'_' * 30}{i},{1 + i * 29 % 80}" for i in range(62)]
    await server.open_night("\n".join(["name,rank", *rows]), "nuclear_dawn")
    await server.run("lobby options", watch=False)
    members = [await arrive(server, f"M{i}", 20) for i in range(3)]
    for member in members:
        await server.run("leave", by=member)
    await server.run("balance")
    await server.at_once(*(member.slash(server.channel, "join") for member in members))
    now = await sides(server)
    assert Counter(now.values()) == {1: 32, 2: 32}

    (waiting,) = {"M0", "M1", "M2"} - now.keys()
    await server.run("lobby remove", player=f"{'_' * 30}0")
    assert waiting in await sides(server)
    assert len(components((await server.run("match sub")).response)) == 3

    for team in (1, 2):
        await server.forge(f"pug:live.set_bots:1:{team}:16")
        await server.press("Forged")
    assert "Bot 32" in text(server.panel("Match 1"))
    await server.forge("pug:live.set_bots:1:1:17")
    assert "up to 16 bots" in text(await server.press("Forged"))


async def test_bots_count_against_their_team_and_leave_no_trace(server):
    await live_server(server, [15], [15], watch=False)
    await server.press("Bots")
    for label in ("Add to Team 2", "Add to Team 2", "Add to Team 2", "Remove from Team 2"):
        await server.press(label)
    shown = text(await server.run("stacked"))
    assert "Team 1 is ahead by 20 skill" in shown
    assert "1 player and 2 bots" in shown
    assert "Bot 2" in field(server.panel("Match 1"), "Team 2")
    await arrive(server, "Late", 15)
    assert (await sides(server))["Late"] == 2

    await server.press("Team 2 won")
    assert set(await credited(server)) == {"A0", "B0", "Late"}
    assert "Bot" not in text(await server.run("roster list"))
    await server.press("Undo")
    assert (await seats(server))["Bot 1"].state.seated
    assert "Bots" in labels(await server.host_menu())
