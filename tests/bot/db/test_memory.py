"""What a guild remembers between clicks is never other than what is stored."""

import asyncio
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import event, update

from bot.app import App
from bot.db import memory
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.roster import PlayerRow
from bot.errors import UserError
from bot.guilds.scope import Actor
from bot.lobbies import queue
from bot.lobbies.night import read_night
from bot.lobbies.store import lobby_id_in
from bot.workflows import results
from tests.support.server import field, text

pytestmark = pytest.mark.storage


@pytest.fixture
async def lobby_id(server):
    await server.open_night(12)
    return await lobby_id_in(server.scope, server.channel.id)


@pytest.fixture
async def elsewhere(server, bot_settings):
    """The same guild, as another process has it."""
    app = App(bot_settings)
    await app.start()
    yield app.guild(server.guild.id)
    await app.close()


@contextmanager
def statements(server):
    seen, engine = [], server.scope.database.engine.sync_engine

    def note(_connection, _cursor, statement, *_):
        seen.append(statement)

    event.listen(engine, "before_cursor_execute", note)
    yield seen
    event.remove(engine, "before_cursor_execute", note)


async def names(server, lobby_id):
    return {attendee.name for attendee in (await read_night(server.scope, lobby_id)).attendees.values()}


async def test_the_clicks_of_a_night_ask_for_little_that_they_do_not_write(server, lobby_id):
    member, counts = await server.linked("P0"), {}
    for _ in range(3):
        for label, by in (("Leave", member), ("Join", member), ("Balance", None), ("Team 1 won", None)):
            with statements(server) as seen:
                await server.press(label, by=by)
            counts[label] = len(seen), sum(each.startswith("SELECT") for each in seen)
    assert counts == {"Leave": (4, 0), "Join": (3, 0), "Balance": (7, 1), "Team 1 won": (7, 2)}


async def test_a_write_that_fails_leaves_nothing_behind(server, lobby_id):
    before = await names(server, lobby_id)
    with suppress(UserError):
        async with server.scope.write() as tx:
            await tx.session.delete((await tx.objects(EntryRow, lobby_id=lobby_id))[0])
            assert len(await tx.find(EntryRow, lobby_id=lobby_id)) == 11
            assert await names(server, lobby_id) == before
            raise UserError("No.")
    assert await names(server, lobby_id) == before
    await server.run("lobby remove", player="P5")
    assert await names(server, lobby_id) == before - {"P5"}


async def test_a_write_that_is_cancelled_at_any_point_leaves_the_guild_free_and_right(
    server, lobby_id, elsewhere
):
    for pauses in range(0, 200, 3):
        afk = bool(pauses % 2)
        write = asyncio.create_task(queue.set_afk(server.scope, lobby_id, "P3", afk=afk))
        for _ in range(pauses):
            await asyncio.sleep(0)
        write.cancel()
        await asyncio.wait([write])
        await queue.set_afk(elsewhere if pauses % 5 == 0 else server.scope, lobby_id, "P4", afk=afk)
        assert await read_night(server.scope, lobby_id) == await read_night(elsewhere, lobby_id)


async def test_teams_are_made_from_what_another_process_has_written(server, lobby_id, elsewhere):
    await server.press("Balance")
    await server.press("Team 1 won")
    for name in ("P0", "P1"):
        await queue.leave(elsewhere, lobby_id, name)
    await server.press("Balance next")
    assert {name for team in server.teams() for name in team} == {f"P{n}" for n in range(2, 12)}


async def test_a_refusal_is_never_made_from_memory_alone(server, lobby_id, elsewhere):
    await server.press("Balance")
    (match,) = (await read_night(elsewhere, lobby_id)).matches
    await results.record(elsewhere, match.id, None, 1, Actor(1, "Host"))
    benched = field(server.panel("Match 1"), "Bench").split(", ")
    await server.press("Balance")
    assert "Match 2" in text(server.panel("Match"))
    assert set(benched) <= {name for team in server.teams() for name in team}


async def test_a_statement_and_a_cascade_are_noticed(server, lobby_id):
    async with server.scope.write() as tx:
        await tx.run(update(PlayerRow).where(PlayerRow.name == "P0#1000").values(name="Renamed"))
        await tx.delete(PlayerRow, PlayerRow.name == "P1#1001")
    async with server.scope.write() as tx:
        await tx.session.delete(await tx.first(tx.select(PlayerRow, PlayerRow.name == "P2#1002")))
    assert await names(server, lobby_id) == {"Renamed", *(f"P{n}" for n in range(3, 12))}


async def test_another_guilds_row_is_not_found_by_its_id(server, lobby_id):
    async with server.env.bot.app.guild(server.guild.id + 1).write() as tx:
        assert await tx.get(LobbyRow, lobby_id) is None
        assert await tx.find(EntryRow, lobby_id=lobby_id) == []


async def test_a_guild_that_outgrows_its_memory_still_plays(server, lobby_id, monkeypatch):
    monkeypatch.setattr(memory, "MOST_KEPT", 5)
    await server.press("Balance")
    benched = field(server.panel("Match 1"), "Bench").split(", ")
    await server.press("Team 1 won")
    await server.press("Balance next")
    assert set(benched) <= {name for team in server.teams() for name in team}
