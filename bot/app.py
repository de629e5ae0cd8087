"""The application's long-lived parts, wired together."""

from collections.abc import Callable
from datetime import UTC, datetime

from bot.db.database import Database
from bot.db.migrate import migrate
from bot.guilds.scope import Guild, OnStale
from bot.settings import Settings
from bot.workflows.follow_ups import follow_up


class App:
    def __init__(
        self,
        settings: Settings,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        on_deadline: Callable[[datetime], None] = lambda _: None,
        on_stale: OnStale = lambda *_: None,
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.on_deadline = on_deadline
        self.on_stale = on_stale
        self.database = Database(settings.database_url)

    async def start(self) -> None:
        await migrate(self.database.url)

    async def close(self) -> None:
        await self.database.aclose()

    def guild(self, guild_id: int) -> Guild:
        return Guild(
            guild_id, self.settings, self.database, self.clock, follow_up, self.on_deadline, self.on_stale
        )
