"""Hosts hear of the ranks that players change, and can start one player's rating afresh."""

import pytest

from bot.lobbies.skills import load_skills
from bot.lobbies.store import load_lobby, open_lobby_rows
from bot.stats import ratings
from tests.support.server import labels, private, text


@pytest.fixture
async def wren(server):
    member = server.member("Wren")
    await server.run("lobby open", game="regular_5v5")
    await server.run("roster add", name="Wren", member=member, roles="Tank", rank="Master 1")
    return member


async def test_small_steps_add_up_to_a_large_drop_until_a_host_sets_the_rank(server, roster, wren):
    log = await roster.log_channel()
    await server.run("join", by=wren)
    await server.run("profile edit", by=wren, rank="Master 4")
    assert "Master 1 → Master 4" in log() and "⚠️" not in log()
    assert "Lowered" not in await roster.say("profile edit", by=wren, rank="Diamond 2")
    assert "Master 4 → Diamond 2" in log() and "⚠️" in log()
    assert "📉" in await roster.say("roster list")
    assert "Tank: Master 1 → Diamond 2" in await roster.say("profile view", player="Wren")
    assert "Tank: Master 1 → Diamond 2" in text(await server.host_menu())
    await server.run("roster edit", player="Wren", rank="Diamond 2")
    assert "📉" not in await roster.say("roster list")


async def test_a_drop_by_way_of_another_rank_is_flagged(server, roster, wren):
    await server.run("profile edit", by=wren, rank="none")
    await server.run("profile edit", by=wren, rank_for="Comp Rank (Global)", rank="Bronze 1")
    assert "Tank: Master 1 → Bronze 1" in await roster.say("profile view", player="Wren")


async def test_hidden_ranks_go_only_to_a_log_that_not_everyone_can_read(server, roster, wren):
    log = await roster.log_channel()
    await roster.configure(hide_ratings=True)
    await server.run("profile edit", by=wren, rank="Gold 1")
    assert "⚠️" in log() and "Gold" not in log() and "Master" not in log()
    channel = server.env.bot.get_channel((await server.scope.config()).log_channel_id)
    await channel.set_permissions(channel.guild.me, view_channel=True)
    await channel.set_permissions(channel.guild.default_role, view_channel=False)
    await server.run("profile edit", by=wren, rank="Gold 2")
    assert "Gold 1 → Gold 2" in log()


async def learned(server):
    """By name, how far each player's rating is from their rank."""
    async with server.scope.read() as tx:
        lobby = await load_lobby(tx, (await open_lobby_rows(tx))[0].id)
        skills = await load_skills(tx, lobby, "rating")
    return {
        lobby.names()[i]: skill.sr["Tank"] + skill.streak_help - skill.declared["Tank"]
        for i, skill in skills.by_player.items()
    }


@pytest.mark.storage
async def test_a_reset_forgets_one_player_and_survives_a_replay(server, roster):
    await server.open_night()
    assert "Reset rating" not in labels(private(await server.run("roster edit", player="P0")))
    for _ in range(5):
        await roster.play()
    before = await learned(server)
    assert abs(before["P0"]) > 0.02

    assert "5 matches taught about them still counts" in await roster.say(
        "roster edit", player="P0", rank="2000", fixed=True
    )
    await server.press("Reset rating")
    await server.press("Reset the rating")
    assert await learned(server) == pytest.approx(before | {"P0": 0}, abs=0.01)

    await roster.play()
    after = await learned(server)
    assert abs(after["P0"]) > 0.02
    async with server.scope.write() as tx:
        await ratings.forget_all(tx)
    await ratings.refresh(server.scope)
    assert await learned(server) == pytest.approx(after, abs=0.01)
