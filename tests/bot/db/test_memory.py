"""What a guild remembers between clicks is never other than what is stored."""

import asyncio
import gc
from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest
from sqlalchemy import event, update

from bot import panels
from bot.app import App
from bot.data import retention
from bot.db import changes, memory
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.roster import PlayerRow
from bot.errors import UserError
from bot.guilds.scope import Actor, Tx
from bot.lobbies import queue
from bot.lobbies.night import read_night
from bot.lobbies.store import lobby_id_in
from bot.matches import log
from bot.roster.player import RosterPlayer
from bot.workflows import corrections, erasing, results
from tests.support.server import field, roster_csv, text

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
    # PostgreSQL reads the guild's version and the panels' rows before a post.
    balance = (7, 1) if server.scope.database.is_sqlite else (9, 3)
    assert counts == {"Leave": (4, 0), "Join": (3, 0), "Balance": balance, "Team 1 won": (7, 2)}


async def test_an_old_lobbys_results_are_not_read_under_the_write_lock(server, lobby_id, monkeypatch):
    """A lobby that is never closed has years of results, and on SQLite every guild would wait for them."""
    async with server.scope.write() as tx:
        (await tx.one(LobbyRow, lobby_id)).opened_at -= timedelta(days=2)
    await server.press("Balance")
    load, while_writing = log._load_tonight, []
    monkeypatch.setattr(log, "_load_tonight", lambda tx, i: while_writing.append(tx._writes) or load(tx, i))
    await server.press("Team 1 won")
    host = Actor(server.host.id, "Host")
    await corrections.correct(server.scope, 1, 2, None, host)
    await corrections.void(server.scope, 1, host)
    await server.env.bot.panels.drain()
    assert set(while_writing) == {False}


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
    for module in (memory, changes):
        monkeypatch.setattr(module, "MOST_KEPT", 5)
    await server.press("Balance")
    benched = field(server.panel("Match 1"), "Bench").split(", ")
    await server.press("Team 1 won")
    await server.press("Balance next")
    assert set(benched) <= {name for team in server.teams() for name in team}


async def test_a_shortage_is_looked_at_again_before_balance_is_refused(server, elsewhere):
    await server.open_night(roster_csv(10, "DPS"))
    assert "nobody plays tank" in text(await server.press("Balance"))
    async with elsewhere.write() as tx:
        for row in await tx.all(tx.select(PlayerRow)):
            row.profiles = {
                key: own | {"roles": ["Tank", "DPS", "Support"]} for key, own in row.profiles.items()
            }
    await server.press("Balance")
    assert server.panels("Match 1")


async def test_objects_and_statements_can_be_mixed_in_a_write(server, lobby_id):
    async with server.scope.write() as tx:
        first, second, *_ = await tx.objects(EntryRow, lobby_id=lobby_id)
        await tx.run(update(PlayerRow).where(PlayerRow.id == first.player_id).values(notes="By statement"))
        first.player.name = "By object"
    async with server.scope.read() as tx:
        (copy,) = await tx.find(PlayerRow, id=first.player_id)
    assert (copy.name, copy.notes) == ("By object", "By statement")
    async with server.scope.write() as tx:
        (await tx.one(EntryRow, second.id)).must_play = True
        await tx.delete(PlayerRow, PlayerRow.id == second.player_id)
    async with server.scope.read() as tx:
        assert await tx.find(EntryRow, id=second.id) == []


@pytest.mark.parametrize("whole_guild", [False, True])
async def test_what_is_erased_leaves_the_memory_too(server, lobby_id, whole_guild):
    note = f"Private {server.scope.database.url} {whole_guild}"

    def is_held():
        gc.collect()
        return any(type(each) is RosterPlayer and each.notes == note for each in gc.get_objects())

    async def write_note():
        async with server.scope.write() as tx:
            player = await tx.first(tx.select(PlayerRow))
            player.notes = note
        return player.id

    player_id = await write_note()
    await server.env.bot.panels.drain()
    assert is_held()
    await (retention.erase(server.scope) if whole_guild else erasing.erase_player(server.scope, player_id))
    await server.env.bot.panels.drain()
    assert not is_held()


async def test_an_edit_that_was_waiting_is_dropped_with_its_guild(server, lobby_id, caplog):
    before = len(server.env.http_requests)
    with server.env.bot.panels.holding(server.guild.id):
        await queue.leave(server.scope, lobby_id, "P1")
        await retention.erase(server.scope)
    await server.env.bot.panels.drain()
    assert server.env.http_requests[before:] == []
    assert "couldn't draw" not in caplog.text


async def test_a_change_that_overlaps_a_post_makes_no_second_post(server, lobby_id, monkeypatch):
    if server.scope.database.is_sqlite:
        pytest.skip("SQLite's writers never overlap")
    sent, committed, recorded = asyncio.Event(), asyncio.Event(), asyncio.Event()
    record_posted, commit = panels.record_posted, Tx.commit

    async def record_after_the_change(*arguments):
        sent.set()
        await committed.wait()
        await record_posted(*arguments)
        recorded.set()

    async def commit_and_linger(tx):
        kept = await commit(tx)
        committed.set()
        await recorded.wait()
        return kept

    before = len(server.env.http_requests)
    monkeypatch.setattr(panels, "record_posted", record_after_the_change)
    async with server.scope.write() as tx:
        panels.post(tx, panels.LOBBY, lobby_id, lobby_id=lobby_id)
    await sent.wait()
    monkeypatch.setattr(Tx, "commit", commit_and_linger)
    await queue.leave(server.scope, lobby_id, "P11")
    await server.env.bot.panels.drain()
    assert [request.method for request in server.env.http_requests[before:]].count("POST") == 1
    assert "P11" not in text(server.panel("lobby"))
