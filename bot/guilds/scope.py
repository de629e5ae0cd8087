"""One guild's view of the database. Every service takes a Guild, so no query can forget whose it is."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import delete

from bot.config.guild import GuildConfig
from bot.db.database import Database
from bot.db.tables.guilds import TimerRow
from bot.errors import UserError
from bot.guilds.transaction import Loaded
from bot.guilds.transaction import Tx as Tx
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.panels import Panel

Seen = TypeVar("Seen")
Found = TypeVar("Found")
Saved = TypeVar("Saved")
OnStale = Callable[[int, Loaded, Sequence["Panel"]], None]

_ATTEMPTS = 3


@dataclass(frozen=True)
class Actor:
    """The person behind a command."""

    user_id: int
    name: str


class Outdated(UserError):
    """What a search was run on has changed. The text is shown only if that keeps happening."""


class TimerGone(Exception):
    """The timer has been fired, set again or cancelled since it fell due."""


@dataclass(eq=False)
class Guild:
    """Made afresh for each interaction or timer."""

    id: int
    settings: Settings
    database: Database
    clock: Callable[[], datetime]
    # Runs before each commit, and returns the panels that the transaction has put out of date.
    follow_up: Callable[[Tx], Awaitable[Sequence["Panel"]]]
    on_deadline: Callable[[datetime], None]
    on_stale: OnStale
    # The timer that is being fired. The first write to commit deletes it, so its effect happens once.
    due_timer: int | None = None
    _config: GuildConfig | None = None

    @asynccontextmanager
    async def read(self, loaded: Loaded | None = None) -> AsyncIterator[Tx]:
        """Given what an earlier transaction loaded, it asks the database only for the rest."""
        async with self.database.read() as session:
            yield (tx := Tx(session, self.id, self.clock(), loaded or Loaded()))
        self._config = self._config or tx.loaded.config

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tx]:
        """A transaction that has the guild to itself, and commits unless it raises."""
        async with self.database.write() as session:
            tx = Tx(session, self.id, self.clock(), Loaded())
            await tx.lock()
            tx.now = self.clock()
            if self.due_timer and not await tx.rows(
                delete(TimerRow).where(TimerRow.id == self.due_timer).returning(TimerRow.id)
            ):
                raise TimerGone
            yield tx
            stale = await self.follow_up(tx)
        self._config, self.due_timer = tx.loaded.config, None
        self.on_stale(self.id, tx.loaded, stale)
        if deadlines := [deadline.due_at for deadline in tx.timers.values() if deadline]:
            self.on_deadline(min(deadlines))

    async def search_and_save(
        self,
        read: Callable[[Tx], Awaitable[Seen]],
        search: Callable[[Seen], Awaitable[Found]],
        save: Callable[[Tx, Seen, Found], Awaitable[Saved]],
    ) -> Saved:
        """Take a snapshot, do slow work outside any transaction, and save. `Outdated` starts it all again."""

        async def attempt() -> Saved:
            async with self.read(loaded := Loaded()) as tx:
                seen = await read(tx)
            found = await search(seen)
            async with self.write() as tx:
                tx.carry_on_from(loaded)
                return await save(tx, seen, found)

        for _ in range(_ATTEMPTS - 1):
            with suppress(Outdated):
                return await attempt()
        return await attempt()

    async def config(self) -> GuildConfig:
        """The settings as of this interaction's last write, or its first look."""
        if self._config is None:
            async with self.read() as tx:
                self._config = await tx.config()
        return self._config
