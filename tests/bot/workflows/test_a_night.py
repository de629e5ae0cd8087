"""A night from import to export, as hosts and players go through it."""

import csv
import io
import re
from collections import Counter

from tests.support.server import Server, field, labels, private, roster_csv, text


async def exported(server):
    data = await (await server.run("roster export")).response.message.attachments[0].read()
    return {
        row["battletag"].split("#")[0]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    }


async def winners(server, column="regular_5v5_wins"):
    return {name: int(row[column]) for name, row in (await exported(server)).items() if row[column] != "0"}


async def test_import_balance_win_and_export(server):
    # Other tests seed their night, so this one takes every step that a host does.
    await server.import_roster(roster_csv(12), game="regular_5v5")
    await server.run("lobby open", game="regular_5v5")
    await server.add_everyone()
    await server.press("Balance")
    one, two = server.teams()
    assert len(one) == len(two) == 5
    assert len(field(server.panel("Match 1"), "Bench").split(", ")) == 2

    await server.press("Team 2 won")
    assert {"Undo", "Balance next"} <= set(labels(server.panel("Team 2 won")))
    assert await winners(server) == dict.fromkeys(two, 1)

    await server.press("Balance next")
    assert {f"P{i}" for i in range(12)} - {*one, *two} <= {name for team in server.teams() for name in team}


async def test_undo_reopens_the_match(server):
    await server.open_night()
    await server.run("balance")
    teams = server.teams()
    await server.run("win", team=1)
    await server.press("Undo")
    assert server.teams() == teams
    assert await winners(server) == {}
    await server.press("Team 2 won")
    assert await winners(server) == dict.fromkeys(teams[1], 1)


async def test_a_newcomer_fills_in_a_form_and_is_queued(server):
    await server.run("lobby open", game="regular_5v5")
    member = await server.sign_up("Wren", roles=["Support"], division=["2"], **{"rank:": ["Gold"]})
    assert "Wren" in field(server.panel("lobby"), "Plays next")
    assert (await exported(server))["Wren"]["support_comp_rank"] == "Gold 2"

    await server.press("AFK", by=member)
    await server.press("AFK", by=member)
    assert "Wren" in field(server.panel("lobby"), "AFK")
    await server.run("back", by=member)
    assert not field(server.panel("lobby"), "AFK")
    await server.press("Leave", by=member)
    assert "Wren" not in text(server.panel("lobby"))


async def test_a_battletag_claims_an_imported_row_once(server):
    await server.import_roster(roster_csv(2))
    await server.run("lobby open")
    await server.sign_up("Wren", tag="p1#1001")
    assert "P1" in field(server.panel("lobby"), "Plays next")

    rival = server.member("Rival")
    refusal = await rival.submit_modal(await server.run("join", by=rival), {"name": "P1#1001"})
    assert "linked to another member" in text(refusal)
    assert set(await exported(server)) == {"P0", "P1"}


async def test_order_and_buttons_survive_restarts(server):
    await server.run("lobby open")
    for number in range(8):
        await server.sign_up(f"M{number}")
    await server.restart()
    for number in range(8, 12):
        await server.sign_up(f"M{number}")
    assert [line.split()[0] for line in field(server.panel("lobby"), "Waiting").splitlines()] == [
        "M10",
        "M11",
    ]

    await server.press("Balance")
    one, two = server.teams()
    assert {*one, *two} == {f"M{number}" for number in range(10)}
    await server.restart()
    await server.press("Team 1 won")
    assert await winners(server, "stadium_wins") == dict.fromkeys(one, 1)


async def test_two_hosts_at_once_make_one_match_and_one_result(server):
    await server.open_night()
    other, lobby = server.member("Co-host", manager=True), server.panel("lobby")
    await server.at_once(server.host.click(lobby, label="Balance"), other.click(lobby, label="Balance"))
    (panel,) = server.panels("Match")

    results = await server.at_once(
        server.host.click(panel, label="Team 1 won"), other.click(panel, label="Team 2 won")
    )
    assert sum("already has a result" in text(result) for result in results) == 1
    assert sum((await winners(server)).values()) == 5


async def test_a_player_cannot_press_a_hosts_button(server):
    await server.open_night()
    refusal = await server.press("Balance", by=server.member("Player"))
    assert "Only hosts" in text(private(refusal))
    assert not server.panels("Match")


async def test_guilds_see_nothing_of_each_other(server):
    await server.open_night()
    other = Server(server.env, "Elsewhere")
    await other.run("lobby open")
    assert "isn't on the roster" in text(await other.run("lobby add", player="P1#1001"))
    assert await other.host.autocomplete(other.channel, "lobby add", "player", "P") == []
    assert await exported(other) == {}


async def test_200_players_with_long_names_stay_within_discords_limits(server):
    rows = [f'{"_*" * 20}{i}#1234,"Tank,DPS,Support",{1000 + 17 * i}' for i in range(200)]
    await server.open_night("\n".join(["battletag,roles_willing,regular_comp_rank", *rows]))
    assert "200 players" in text(server.panel("lobby"))
    await server.press("Balance")
    assert "Bench (190)" in text(server.panel("Match 1"))

    late = server.member("Late")
    refusal = await late.submit_modal(await server.run("join", by=late), {"roles": ["Tank"]})
    assert "at most 200" in text(refusal)


async def test_a_crowded_lobby_counts_who_plays_each_role(server):
    await server.open_night(roster_csv(18, ["Tank"] * 3 + ["DPS,Support"] * 5 + ["DPS"] * 10))
    footer = server.panel("lobby").embeds[0].footer.text
    assert re.findall(r"(\w+)\s(\d+)", footer) == [("Tank", "3"), ("DPS", "15"), ("Support", "5")]


async def test_names_stay_text(server):
    await server.run("lobby open")
    for name in ("@everyone", "**bold**", "<@1234>", "[a](https://b.c)"):
        await server.sign_up(name)
    shown = text(server.panel("lobby"))
    assert r"\*\*bold\*\*" in shown
    assert not any(live in shown for live in ("@everyone", "<@1234>", "[a](", "https://"))


async def test_14_flex_players_each_play_5_of_7(server):
    await server.open_night(14)
    played = Counter()
    for _ in range(7):
        await server.run("balance")
        played.update(name for team in server.teams() for name in team)
        await server.press("Team 1 won")
    assert sorted(played.values()) == [5] * 14


async def test_a_shortage_names_who_plays_the_role_and_who_is_afk(server):
    await server.open_night(roster_csv(roles=["Tank"] * 3 + ["DPS,Support"] * 9))
    for name in ("P1", "P2"):
        await server.run("lobby afk", player=name)
    reason = "2 tanks needed and only P0 plays tank; P1 and P2 are AFK."
    assert text(await server.run("balance")) == reason
    assert reason in text(server.panel("lobby"))
