"""How a request to Discord can fail, and trying again where that may help."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.errors import StorageUnavailable

log = logging.getLogger(__name__)

# A dropped connection is no HTTPException.
DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, ConnectionError, TimeoutError)
UNKNOWN_CHANNEL = 10003
# The pause after each failure in a row. The last one repeats.
RETRY_SECONDS = (1, 2, 4, 8, 15, 30)


def is_temporary(error: Exception) -> bool:
    """Any other refusal would only be repeated, and Discord bans an address that is refused too often."""
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500
    return isinstance(error, (*DISCORD_FAILURES, StorageUnavailable))


def code_of(error: Exception) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


def cause(error: Exception) -> str:
    """For the log. An error's own text can hold an interaction's token."""
    if isinstance(error, discord.HTTPException):
        return f"Discord answered {error.status} (code {error.code})"
    if isinstance(error, StorageUnavailable):
        return "the database is unavailable"
    return f"Discord couldn't be reached ({type(error).__name__})"


class Background:
    """The work in hand, which a shutdown waits for, and trying again after an outage."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self._stopped = False

    def keep_trying(self, what: str, work: Callable[[], Awaitable[object]], failures: int = 0) -> None:
        self.start(self._attempt(what, work, failures))

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._keep(task := asyncio.create_task(work))
        return task

    def include_this_task(self) -> None:
        if task := asyncio.current_task():
            self._keep(task)

    def _keep(self, task: asyncio.Task[Any]) -> None:
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    def after_pause(self, failures: int, callback: Callable[[], None]) -> asyncio.TimerHandle:
        seconds = RETRY_SECONDS[min(failures, len(RETRY_SECONDS)) - 1]
        return asyncio.get_running_loop().call_later(seconds, self._unless_stopped, callback)

    def stop(self) -> None:
        self._stopped = True

    async def drain(self) -> None:
        while self._running:
            await asyncio.wait(self._running)

    def _unless_stopped(self, callback: Callable[[], None]) -> None:
        if not self._stopped:
            callback()

    async def _attempt(self, what: str, work: Callable[[], Awaitable[object]], failures: int) -> None:
        try:
            await work()
        except (*DISCORD_FAILURES, StorageUnavailable) as error:
            log.warning("couldn't %s: %s", what, cause(error))
            if is_temporary(error):
                self.after_pause(failures + 1, partial(self.keep_trying, what, work, failures + 1))
        except Exception:
            log.exception("couldn't %s", what)
