"""One guild's view of the database. Every service takes a Guild, so no query can forget whose it is."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, TypeVar, cast

from sqlalchemy import (
    ColumnElement,
    CursorResult,
    Executable,
    Insert,
    Select,
    Update,
    bindparam,
    delete,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import UnboundExecutionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncSession
from sqlalchemy.orm.util import identity_key
from sqlalchemy.sql.expression import UpdateBase

from balancer.game import Game
from bot.config.guild import GuildConfig
from bot.db.base import GuildOwned
from bot.db.changes import RecordingSession
from bot.db.database import Database
from bot.db.memory import Memories, Memory, query_for
from bot.db.tables.guilds import GuildRow
from bot.db.tables.roster import PlayerRow
from bot.errors import SHOWABLE
from bot.guilds.games import find_game
from bot.settings import Settings

Row = TypeVar("Row", bound=GuildOwned)
Value = TypeVar("Value")


_THIS = GuildRow.id == bindparam("guild")
_READ = select(GuildRow.config, GuildRow.version).where(_THIS)
# The update also locks the guild on PostgreSQL.
_LOCK = (
    update(GuildRow)
    .where(_THIS)
    .values(version=GuildRow.version + bindparam("step"))
    .returning(GuildRow.config, GuildRow.version)
)


@cache
def _with_whole_rows(statement: Insert | Update) -> Executable:
    return statement.returning(statement.table)


@dataclass(frozen=True)
class Actor:
    """The person behind a command."""

    user_id: int
    name: str


@dataclass(frozen=True)
class Post:
    """A wish for a new message, in a lobby's channel or in another."""

    lobby_id: int | None
    channel_id: int | None
    ping: Sequence[int] | None


@dataclass(frozen=True)
class Panel:
    """A panel's row, as its latest mark left it."""

    id: int
    kind: str
    subject_id: int
    channel_id: int
    message_channel_id: int | None
    message_id: int | None
    follows: int
    version: int
    nonce: int | None
    ping: Sequence[int] | None
    # The least that it had to follow to get that mark. Zero if it was marked by name.
    outdated_at: int = 0


class Tx:
    """One transaction within one guild. Run no search and no network call inside it."""

    def __init__(
        self,
        session: AsyncSession,
        guild_id: int,
        now: datetime,
        memories: Memories,
        known: Memory | None = None,
    ) -> None:
        self.session = session
        self.guild_id = guild_id
        self.now = now
        # Timers set, by kind and subject.
        self.deadlines: dict[tuple[str, int], datetime] = {}
        # Panels to draw, by kind and subject: a new message, or None for an edit.
        self.panels: dict[tuple[str, int], Post | None] = {}
        self._loaded: dict[Hashable, Any] = {}
        self._memories = memories
        self._record = cast(RecordingSession, session.sync_session)
        self._known = known
        self._writes = False
        # The session forgets rows that nothing refers to, and would query for them again.
        self._held: list[object] = []
        self._connection: AsyncConnection | None = None

    @property
    def from_memory(self) -> bool:
        """Whether this is `Guild.recall`'s first try."""
        return self.session.bind is None

    async def lock(self) -> None:
        """Have the guild to this transaction alone, and move it to a new version."""
        step = secrets.randbits(20) + 1
        while not (found := await self.rows(_LOCK, guild=self.guild_id, step=step)):
            insert = (sqlite if self.session.get_bind().dialect.name == "sqlite" else postgresql).insert(
                GuildRow
            )
            await self.run(insert.values(id=self.guild_id, config=GuildConfig()).on_conflict_do_nothing())
        (config, version), self._writes = found[0], True
        before = self._memories.at(self.guild_id, version - step, config)
        self._known = self._record.memory = before.branch(version)

    async def commit(self) -> Memory:
        await self.session.commit()
        return self._memories.keep(self.guild_id, self._record.memory)

    async def config(self) -> GuildConfig:
        return (self._known or await self._memory()).config

    async def configure(self, **changes: Any) -> GuildConfig:
        assert self._writes, "only a write transaction can change settings"
        config = GuildConfig.model_validate({**dict(await self.config()), **changes})
        self._record.memory.config = (await self.session.get_one(GuildRow, self.guild_id)).config = config
        return config

    async def changes(self) -> RecordingSession:
        await self._flush()
        return self._record

    async def once(self, key: Hashable, load: Callable[[], Awaitable[Value]]) -> Value:
        """A read sees one moment, so what it has loaded holds until it ends. A write loads afresh."""
        if self._writes or key not in self._loaded:
            self._loaded[key] = await load()
        return cast(Value, self._loaded[key])

    async def derived(
        self, key: Hashable, load: Callable[[], Awaitable[Value]], *, from_results: bool = False
    ) -> Value:
        """As `once`, for a value that holds no tracked object. It is kept until the guild's next write.

        One that comes `from_results` alone is kept until a result or a lobby changes.
        """
        memory = await self._memory()
        kept = memory.from_results if from_results else memory.derived
        if key not in kept:
            kept[key] = await load()
        return cast(Value, kept[key])

    async def game(self, text: str | None = None) -> Game:
        return find_game(await self.config(), text)

    def select(self, table: type[Row], *conditions: ColumnElement[bool]) -> Select[Row]:
        return select(table).where(table.guild_id == self.guild_id, *conditions)

    async def all(self, query: Select[Value]) -> Sequence[Value]:
        return (await self.session.scalars(query)).all()

    async def rows(self, query: Executable, **parameters: object) -> Sequence[Any]:
        """Plain rows, which cost half as much as objects that the session tracks."""
        return (await self.run(query, **parameters)).all()

    async def batches(self, query: Executable, **parameters: object) -> AsyncIterator[Sequence[Any]]:
        """As `rows`, but other guilds get a turn during a long read."""
        await self._flush()
        async with (await self.session.connection()).stream(query, parameters) as rows:
            async for batch in rows.partitions(2000):
                yield batch

    async def remembered(self, query: Select[*tuple[Any, ...]], **parameters: Hashable) -> Sequence[Any]:
        """As `rows`, for a busy query that is built once. It isn't asked again until its tables change."""
        memory, key = await self._memory(), (query, tuple(parameters.items()))
        if key not in memory.answers:
            memory.answers[key] = await self.rows(query, **parameters)
        return memory.answers[key]

    async def find(self, table: type[Row], **columns: Hashable) -> list[Row]:
        """The rows with these values, or any of a tuple's, oldest first and from memory if it can be.

        They are copies for reading, with the table's columns and plain properties, and no related rows.
        """
        assert table.remembered
        memory, own = await self._memory(), table.__table__
        where = tuple((key, v if isinstance(v, tuple) else (v,)) for key, v in columns.items())
        if (found := memory.find(own, where)) is None:
            given = {key: values for key, values in where if values != (None,)}
            query = query_for(own, tuple(given), tuple(key for key in columns if key not in given))
            rows = await self.rows(query, guild=self.guild_id, **given)
            memory.learn(own, where, (row for row in rows if row.guild_id == self.guild_id))
            found = memory.find(own, where)
        return found or []

    async def objects(self, table: type[Row], **columns: Hashable) -> list[Row]:
        """As `find`, but as objects that the session tracks, each with its player if it has one."""
        copies: list[Any] = await self.find(table, **columns)
        if "player" in table.__mapper__.relationships:
            players = {p.id: p for p in await self.objects(PlayerRow, id=tuple(c.player_id for c in copies))}
            objects = [self._record.track(table, copy, player=players[copy.player_id]) for copy in copies]
        else:
            objects = [self._record.track(table, copy) for copy in copies]
        self._held += objects
        return objects

    async def run(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        """Run a statement past the session. No object shows what it changes, and nothing follows from it."""
        result = await self._execute(statement, parameters)
        if isinstance(statement, UpdateBase):
            self._record.memory.note_statement(statement)
        return result

    async def save_quietly(
        self, table: type[Row], statement: Insert | Update, *parameters: Mapping[str, object]
    ) -> None:
        """As `run`, for a statement that is built once. The memory and the session's objects keep up."""
        rows = (await self._execute(_with_whole_rows(statement), parameters)).all()
        self._record.memory.note_saved(table.__table__, rows)
        for row in rows:
            if tracked := self.session.identity_map.get(identity_key(table, row.id)):
                vars(tracked).update(row._mapping)

    async def first(self, query: Select[Value]) -> Value | None:
        return (await self.session.scalars(query.limit(1))).first()

    async def get(self, table: type[Row], row_id: int) -> Row | None:
        """The row with an id that came from outside, if it is this guild's."""
        row = self.session.identity_map.get(identity_key(table, row_id))
        if (row is None or row in self.session.deleted) and 0 < row_id < 2**63:
            if table.remembered:
                return next(iter(await self.objects(table, id=row_id)), None)
            self._held.append(row := await self.first(self.select(table, table.id == row_id)))
        return row if row and row.guild_id == self.guild_id else None

    async def one(self, table: type[Row], row_id: int) -> Row:
        """The row that another refers to."""
        row = await self.get(table, row_id)
        assert row, f"a foreign key leads to no row of {table.__tablename__}"
        return row

    def add(self, row: Row) -> Row:
        row.guild_id = self.guild_id
        self.session.add(row)
        return row

    async def delete(self, table: type[Row], *conditions: ColumnElement[bool]) -> None:
        await self.session.execute(delete(table).where(table.guild_id == self.guild_id, *conditions))

    async def _memory(self) -> Memory:
        if self._known is None:
            config, version = next(iter(await self.rows(_READ, guild=self.guild_id)), (GuildConfig(), 0))
            self._known = self._memories.at(self.guild_id, version, config)
        await self._flush()
        return self._known

    async def _flush(self) -> None:
        session = self._record
        # Asking first saves the switch to a greenlet.
        if self._writes and (session.new or session.deleted or session.identity_map.check_modified()):
            await self.session.flush()

    async def _execute(self, statement: Executable, parameters: Any) -> CursorResult[Any]:
        await self._flush()
        self._connection = self._connection or await self.session.connection()
        return await self._connection.execute(statement, parameters)


@dataclass(eq=False)
class Guild:
    """Made afresh for each interaction or timer."""

    id: int
    settings: Settings
    database: Database
    clock: Callable[[], datetime]
    # Runs before each commit, and returns the panels that the transaction has put out of date.
    follow_up: Callable[[Tx], Awaitable[Sequence[Panel]]]
    on_deadline: Callable[[datetime], None]
    on_stale: Callable[["Guild", Sequence[Panel]], None]
    # Set while Discord waits for a first response that depends on a read.
    awaiting_first_response: bool = False
    _config: GuildConfig | None = None

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Tx]:
        async with self.database.read(express=self.awaiting_first_response) as session:
            tx = Tx(session, self.id, self.clock(), self.database.memories)
            yield tx
        if tx._known and self._config is None:
            self._config = tx._known.config

    async def recall(self, read: Callable[[Tx], Awaitable[Value]]) -> Value:
        """Run a read on the memory alone or, if that lacks anything or refuses, again on the database.

        It may miss another process's latest write, so it is for drawing and for choosing what to try.
        """
        memories = self.database.memories
        if known := memories.latest(self.id):
            # A session with no database refuses any statement.
            with suppress(UnboundExecutionError, *SHOWABLE):
                session = AsyncSession(sync_session_class=RecordingSession)
                return await read(Tx(session, self.id, self.clock(), memories, known))
        async with self.read() as tx:
            return await read(tx)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tx]:
        """A transaction that has the guild to itself, and commits unless it raises."""
        async with self.database.write() as session:
            tx = Tx(session, self.id, self.clock(), self.database.memories)
            await tx.lock()
            tx.now = self.clock()
            yield tx
            stale = await self.follow_up(tx)
            self._config = (await tx.commit()).config
            # With no pause after the commit, so that marks arrive in the order that they were made.
            if stale:
                self.on_stale(self, stale)
        if tx.deadlines:
            self.on_deadline(min(tx.deadlines.values()))

    async def config(self) -> GuildConfig:
        """The settings as of this interaction's last write, or its first look."""
        if self._config is None:
            async with self.read() as tx:
                self._config = await tx.config()
        return self._config
