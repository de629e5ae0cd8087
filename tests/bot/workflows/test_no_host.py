"""A lobby with no host never jams."""

import pytest

from bot.guilds.scope import Actor
from bot.lobbies import queue
from bot.lobbies.store import read_lobby
from bot.roster.signup import Signup
from bot.views.match import read_match
from tests.support.live import arrive, live_server, said, sides
from tests.support.server import FLEX, field, labels, private, text

HOUR = 3600


async def join(server, names):
    members = {name: server.member(name) for name in names}
    for member in members.values():
        await queue.join(
            server.scope, 1, Actor(member.id, member.name), Signup("", tuple(FLEX.split(",")), {})
        )
    await server.run("queue")
    return members


async def all_press(server, label, members):
    lobby = server.panel("lobby")
    await server.at_once(*(member.click(lobby, label=label) for member in members))


async def all_ready(server, members):
    await all_press(server, "I'm ready", members)


async def leave(server, members):
    await all_press(server, "Leave", members)


def title(server, number=1):
    return server.panel(f"Match {number}").embeds[0].title


@pytest.fixture
async def teams(server):
    await server.run("lobby open", game="regular_5v5")
    members = await join(server, [f"M{n}" for n in range(10)])
    await server.run("lobby options", auto_start=True)
    await all_ready(server, members.values())
    return [[members[name] for name in team] for team in server.teams()]


async def test_a_disputed_match_holds_up_nobody_and_is_dropped_once_its_players_have_left(server, teams):
    one, two = teams
    await server.press("Team 1 won", by=one[0])
    await server.press("Team 2 won", by=two[0])
    await leave(server, one + two)
    others = await join(server, [f"N{n}" for n in range(12)])
    assert "0 of 10 ready" in text(server.panel("lobby"))
    await all_ready(server, list(others.values())[:10])
    assert len(await sides(server, 2)) == 10
    await server.restart()
    await server.env.advance_time(10 * 60)
    assert "cancelled" in title(server)
    assert said(server, "Match 1's players have left")
    assert "Team 1 won" in labels(server.panel("Match 2"))


async def test_players_who_come_back_in_time_keep_their_match(server, teams):
    await leave(server, teams[0] + teams[1][:1])
    await server.env.advance_time(5 * 60)
    await server.press("Join", by=teams[1][0])
    await server.env.advance_time(20 * 60)
    assert "Team 1 won" in labels(server.panel("Match 1"))


async def test_it_takes_a_majority_to_cancel(server, teams):
    one, two = teams
    for member in [*one[:4], two[0]]:
        assert "Noted" in text(private(await server.press("Vote to cancel", by=member)))
    assert "Cancel it, according to" in text(server.panel("Match 1"))
    await server.press("Vote to cancel", by=two[1])
    assert "cancelled" in title(server)


async def test_losers_who_walk_out_do_not_block_the_result_and_a_player_gives_the_score(server, teams):
    one, two = teams
    for member in one:
        await server.press("Team 1 won", by=member)
    assert "won" not in title(server)
    await leave(server, two)
    assert "Team 1 won" in title(server)
    refused = await server.choose("Add the score", ["5–0"], by=server.member("Onlooker"))
    assert "someone who played" in text(private(refused))
    await server.choose("Add the score", ["3–1"], by=one[0])
    assert (await read_match(server.scope, 1)).score == (3, 1)


async def test_a_few_who_stay_cannot_decide_for_everyone(server, teams):
    one, two = teams
    await leave(server, one[2:] + two)
    for member in one[:2]:
        await server.press("Team 1 won", by=member)
    assert "won" not in title(server)


async def test_with_a_host_a_player_cannot_give_the_score(server):
    members = await live_server(server, [60], [30], watch=False)
    await server.press("Team 1 won")
    assert "Tell a host" in text(private(await server.choose("Add the score", ["3–1"], by=members["A0"])))


async def test_a_newcomer_is_not_seated_in_a_match_that_everyone_has_left(server):
    members = await live_server(server, [60], [30], watch=False)
    await server.run("lobby options", auto_start=True)
    await leave(server, members.values())
    await arrive(server, "Late", 40)
    assert not await sides(server)
    await server.env.advance_time(10 * 60)
    assert "cancelled" in title(server)


@pytest.mark.storage
async def test_a_new_night_begins_after_idle_hours(server, teams):
    await server.press("Team 1 won")
    await leave(server, teams[0] + teams[1])
    await server.env.advance_time(3.9 * HOUR)
    assert (await read_lobby(server.scope, 1)).standings()
    assert "M0" in text(await server.run("leaderboard", period="tonight"))
    await server.env.advance_time(0.2 * HOUR)
    assert not (await read_lobby(server.scope, 1)).standings()
    assert "M0" not in text(await server.run("leaderboard", period="tonight"))
    assert "M0" in text(await server.run("leaderboard"))


async def test_enough_for_two_games_start_together(server):
    await server.run("lobby open", game="regular_5v5")
    members = await join(server, [f"M{n}" for n in range(21)])
    await server.run("lobby options", auto_start=True)
    assert "0 of 20 ready" in text(server.panel("lobby"))
    await all_ready(server, list(members.values())[:20])
    assert (await sides(server, 1)).keys() | (await sides(server, 2)).keys() == members.keys() - {"M20"}


async def test_playing_in_another_lobby_is_not_idling(server):
    other = server.guild.create_text_channel("other")
    members = await live_server(server, [60], [30], watch=False)
    await server.run("lobby open", game="nuclear_dawn", where=other)
    await server.run("lobby options", idle_minutes=30, where=other)
    await server.press("Join", by=members["A0"], where=other)
    await server.env.advance_time(55 * 60)
    await server.press("Team 1 won")
    await server.env.advance_time(29 * 60)
    assert "A0" in field(server.panel("lobby", where=other), "Plays next")
    await server.env.advance_time(2 * 60)
    assert "A0" not in text(server.panel("lobby", where=other))
