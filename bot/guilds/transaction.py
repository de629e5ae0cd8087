"""One transaction within one guild."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import ColumnElement, Executable, Select, bindparam, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncSession

from balancer.game import Game
from bot.config.guild import GuildConfig
from bot.db.base import GuildOwned
from bot.db.tables.guilds import GuildRow
from bot.db.tables.matches import MatchRow
from bot.facts import Fact, SettingsChanged
from bot.guilds.games import find_game

if TYPE_CHECKING:
    from bot.lobbies.lobby import Lobby
    from bot.panels import Follows, Post
    from bot.timers import Deadline
    from bot.tournaments.state import Tournament

Row = TypeVar("Row", bound=GuildOwned)
Value = TypeVar("Value")

_THIS = GuildRow.id == bindparam("guild")
_CONFIG = select(GuildRow.config, GuildRow.version).where(_THIS)
_LOCK = (
    update(GuildRow).where(_THIS).values(version=GuildRow.version + 1).returning(*_CONFIG.selected_columns)
)


@dataclass
class Loaded:
    """What a transaction has loaded. The panels that it outdates are drawn from this same state."""

    config: GuildConfig | None = None
    version: int | None = None
    lobbies: dict[int, "Lobby"] = field(default_factory=dict)
    # The guild's open matches, which its lobbies share.
    matches: list[MatchRow] | None = None
    tournaments: dict[int, "Tournament"] = field(default_factory=dict)


class Tx:
    """Run no search and no network call inside one."""

    def __init__(self, session: AsyncSession, guild_id: int, now: datetime, loaded: Loaded) -> None:
        self.session = session
        self.guild_id = guild_id
        self.now = now
        self.loaded = loaded
        self.writes = False
        # The facts whose follow-ups are still to run.
        self.facts: list[Fact] = []
        # These three are stored just before the commit. Timers and panels are by kind and subject.
        self.timers: dict[tuple[str, int], Deadline | None] = {}
        self.panels: dict[tuple[str, int], Post | None] = {}
        # By lobby, or None for the whole guild: the least that a panel must follow to be out of date.
        self.outdated: dict[int | None, Follows] = {}

    @property
    def dialect(self) -> str:
        return self.session.get_bind().dialect.name

    def note(self, fact: Fact) -> None:
        self.facts.append(fact)

    async def lock(self) -> None:
        """Have the guild to this transaction alone."""
        while not (found := await self.rows(_LOCK, guild=self.guild_id)):
            new = (sqlite if self.dialect == "sqlite" else postgresql).insert(GuildRow)
            await self.session.execute(
                new.values(id=self.guild_id, config=GuildConfig()).on_conflict_do_nothing()
            )
        (self.loaded.config, self.loaded.version), self.writes = found[0], True

    def carry_on_from(self, earlier: Loaded) -> None:
        """Take over the lobbies that a read loaded, unless anyone has written since."""
        if earlier.version is not None and self.loaded.version == earlier.version + 1:
            self.loaded.lobbies, self.loaded.matches = earlier.lobbies, earlier.matches
            self.session.add_all(earlier.matches or ())
            for lobby in earlier.lobbies.values():
                self.session.add(lobby.row)
                lobby.now, lobby.facts = self.now, self.facts

    async def config(self) -> GuildConfig:
        if self.loaded.config is None:
            found = await self.rows(_CONFIG, guild=self.guild_id)
            self.loaded.config, self.loaded.version = found[0] if found else (GuildConfig(), None)
        return self.loaded.config

    async def configure(self, **changes: Any) -> GuildConfig:
        assert self.writes, "only a write transaction can change settings"
        before = await self.config()
        config = self.loaded.config = GuildConfig.model_validate({**dict(before), **changes})
        if config != before:
            await self.session.execute(
                update(GuildRow).where(GuildRow.id == self.guild_id).values(config=config)
            )
            self.note(SettingsChanged(before))
        return config

    async def game(self, text: str | None = None) -> Game:
        return find_game(await self.config(), text)

    def select(self, table: type[Row], *conditions: ColumnElement[bool]) -> Select[Row]:
        return select(table).where(table.guild_id == self.guild_id, *conditions)

    async def all(self, query: Select[Value], **parameters: object) -> Sequence[Value]:
        return (await self.session.scalars(query, parameters)).all()

    async def first(self, query: Select[Value]) -> Value | None:
        return (await self.session.scalars(query.limit(1))).first()

    async def rows(self, query: Executable, **parameters: object) -> Sequence[Any]:
        """Plain rows, which cost half as much as objects that the session tracks."""
        await self.session.flush()
        return (await (await self.session.connection()).execute(query, parameters)).all()

    async def batches(self, query: Executable, **parameters: object) -> AsyncIterator[Sequence[Any]]:
        """As `rows`, but other guilds get a turn during a long read."""
        await self.session.flush()
        async with (await self.session.connection()).stream(query, parameters) as rows:
            async for batch in rows.partitions(2000):
                yield batch

    async def get(self, table: type[Row], row_id: int) -> Row | None:
        """The row with an id that came from outside, if it is this guild's."""
        row = await self.session.get(table, row_id) if is_id(row_id) else None
        return row if row and row.guild_id == self.guild_id else None

    async def one(self, table: type[Row], row_id: int) -> Row:
        """The row that another refers to."""
        return await self.session.get_one(table, row_id)

    def add(self, row: Row) -> Row:
        row.guild_id = self.guild_id
        self.session.add(row)
        return row

    async def delete(self, table: type[Row], *conditions: ColumnElement[bool]) -> None:
        await self.session.execute(delete(table).where(table.guild_id == self.guild_id, *conditions))


def is_id(number: int) -> bool:
    """The drivers refuse a number that doesn't fit in 64 bits."""
    return 0 < number < 2**63
