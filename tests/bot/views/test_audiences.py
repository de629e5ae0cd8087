"""Hidden ratings are absent from views, and no order or default gives them away."""

import pytest

from bot.config.guild import Audience
from bot.db.tables.matches import MatchKind, MatchRow
from bot.views.match import read_match
from tests.support.drafts import captains, names, panel
from tests.support.server import labels, text


def roster(ranks):
    return "\n".join(["name,rank", *(f"P{i},{rank}" for i, rank in enumerate(ranks))])


async def hidden_night(server, ranks):
    await server.open_night(roster(ranks), "nuclear_dawn")
    await server.run("setup ratings", hide=True)


async def test_a_players_view_of_a_match_has_no_figure(server):
    await hidden_night(server, [80, 1, 2, ""])
    await server.press("Balance")
    for audience, shown in ((Audience.PLAYERS, False), (Audience.HOSTS, True)):
        match = await read_match(server.scope, 1, audience=audience)
        figures = [match.win_chance, match.analysis, match.strength(1), *(s.skill for s in match.seats)]
        assert {figure is not None for figure in figures} == {shown}
        assert any(warning.reveals_skill for warning in match.warnings) == shown


async def test_a_filled_draft_is_not_listed_by_skill(server):
    await hidden_night(server, [10, 15, 20, 30, 40, 50, 60, 70])
    await server.run("draft", captain1="P0", captain2="P1")
    await server.press("Fill remaining")
    await server.press("Edit draft")
    lists = [names(field.value) for field in panel(server).embeds[0].fields if "Team" in field.name][:2]
    assert [len(each) for each in lists] == [4, 4]
    for listed in [*lists, names(panel(server).embeds[0].description)]:
        assert listed == sorted(listed)


@pytest.mark.parametrize("ranks", [[40, 41, 5, 80, 20, 60], [41, 40, 80, 5, 60, 20]])
async def test_default_captains_and_the_timer_dont_tell_who_is_stronger(server, ranks):
    await hidden_night(server, ranks)
    await server.run("draft")
    assert captains(server) == ["P0", "P1"]
    await server.env.advance_time(61)
    assert "P2 (time ran out)" in text(panel(server))


async def test_teams_go_by_their_names(server):
    await server.open_night()
    await server.press("Balance")
    async with server.scope.write() as tx:
        match = await tx.get(MatchRow, 1)
        match.kind = MatchKind.TOURNAMENT_LEG
        match.team_one_name, match.team_two_name = "Owls", "*Foxes*"
    await server.run("teams")
    assert {"Owls won", "*Foxes* won"} <= set(labels(panel(server)))
    assert "Team 1" not in text(panel(server))
    await server.press("*Foxes* won")
    assert panel(server).embeds[0].title == r"Match 1 · \*Foxes\* won"
    assert "Team" not in text(panel(server))
