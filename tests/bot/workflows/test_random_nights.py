"""A seeded state machine: random people give random commands and press whatever they can see."""

import random
from collections import Counter

import discord
import pytest

from bot.matches.log import logged_wins
from tests.support.intruder import intrude
from tests.support.server import components, roster_csv
from tests.support.storage import stored

STEPS = 120
INTRUDE_EVERY = 40
NAMES = [f"P{number}" for number in range(16)]
# Ending the night would leave the remaining steps with nothing to try.
SPARED = ("Close the lobby", "Bring the players back")


pytestmark = pytest.mark.usefixtures("memory_is_never_stale")


def commands(rng):
    def name():
        return rng.choice(NAMES)

    return [
        *((command, {}) for command in ("join", "leave", "afk", "back", "queue", "teams", "stacked", "undo")),
        *[("balance", {}), ("win", {"team": rng.choice([0, 1, 2])})] * 4,
        *[("lobby add", {"player": name()})] * 3,
        *(
            (command, {})
            for command in ("draft", "unstack", "match cancel", "lobby ready", "lobby unlock", "leaderboard")
        ),
        *((f"lobby {command}", {"player": name()}) for command in ("remove", "afk", "must-play")),
        ("lobby lock", {"player": name(), "team": rng.choice([1, 2])}),
        ("lobby together", {"player": name(), "other": name()}),
        ("lobby roles", {"player": name(), "roles": rng.choice(["Tank", "Support, DPS"])}),
        ("duo", {"player": rng.choice(NAMES[:6])}),
        ("lobby options", {"auto_start": rng.random() < 0.3}),
        ("lobby options", {"best_of": rng.choice([1, 3])}),
        ("lobby matches", {"at_once": rng.choice([1, 3])}),
        ("match kickoff", {}),
        ("match spec", {"player": name()}),
        ("match sub", {"player": name()}),
        ("match swap", {"first": name(), "second": name()}),
        ("match void", {"match": rng.randint(1, 6)}),
        ("match correct", {"match": rng.randint(1, 6), "team": rng.choice([0, 1, 2])}),
    ]


async def touch_something(server, rng, person, channel):
    visible = [(m, c) for m in channel.history(viewer=person)[-8:] for c in components(m) if not c.disabled]
    if visible := [(m, c) for m, c in visible if getattr(c, "label", None) not in SPARED]:
        message, control = rng.choice(visible)
        if isinstance(control, discord.Button):
            result = await person.click(message, custom_id=control.custom_id)
        else:
            result = await person.select(
                message, [rng.choice(control.options).value], custom_id=control.custom_id
            )
        assert result.acknowledged


async def check(server, database_url):
    data = await stored(database_url, server.guild.id)
    matches = {match["id"]: match for match in data["matches"]}
    in_play = [
        s for s in data["seats"] if s["seated"] and matches[s["match_id"]]["status"] in ("drafting", "ready")
    ]
    assert max(Counter(seat["player_id"] for seat in in_play).values(), default=1) == 1
    assert all(seat["reserved"] and seat["team"] for seat in in_play)
    assert not any(
        s["reserved"] and matches[s["match_id"]]["status"] not in ("drafting", "ready") for s in data["seats"]
    )

    finished = {key: match["winner"] for key, match in matches.items() if match["status"] == "finished"}
    won = Counter(
        s["player_id"]
        for s in data["seats"]
        if s["credited"] and s["team"] and s["team"] == finished.get(s["match_id"])
    )
    async with server.scope.read() as tx:
        assert {player: wins.total() for player, wins in (await logged_wins(tx)).items()} == won
    return len(finished)


@pytest.mark.storage
@pytest.mark.parametrize(("seed", "game"), [(1, "regular_5v5"), (2, "nuclear_dawn")])
async def test_whatever_people_do_the_books_balance(server, database_url, seed, game):
    rng = random.Random(seed)
    ranks_only = "\n".join(["name,rank", *(f"P{i}#{1000 + i},{1 + i * 13 % 80}" for i in range(16))])
    await server.open_night(roster_csv(16) if game == "regular_5v5" else ranks_only, game)
    second = server.guild.create_text_channel("second")
    await server.run("lobby open", where=second)
    await server.add_everyone(where=second)
    players = [await server.linked(f"P{i}", f"M{i}") for i in range(6)]
    people = [*players, *[server.host, server.member("Co-host", manager=True)] * 6]

    most_finished = intrusions = 0
    for step in range(1, 3 * STEPS):
        # Any new command changes the walk, so it goes on until it has seen a result.
        if step > STEPS and most_finished:
            break
        if step % INTRUDE_EVERY == 0:
            # simcord fails a click during which a timer falls due in real time, so none may wait long.
            await server.env.advance_time(120)
            intrusions += await intrude(server, rng)
        person, channel, dice = rng.choice(people), rng.choice([server.channel] * 3 + [second]), rng.random()
        if dice < 0.5:
            command, options = rng.choice(commands(rng))
            await server.run(command, by=person, where=channel, **options)
        elif dice < 0.9:
            await touch_something(server, rng, person, channel)
        elif dice < 0.98:
            await server.env.advance_time(rng.choice([60, 120]))
        else:
            await server.restart()
        most_finished = max(most_finished, await check(server, database_url))
    assert most_finished, "the walk never finished a match, so it proved little"
    assert intrusions, "the intruder never found a guest to claim"
