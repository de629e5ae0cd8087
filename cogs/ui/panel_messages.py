"""One attempt to make a panel's message show a screen: posting, editing or deleting it."""

import asyncio
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import discord

from bot import panels
from bot.guilds.scope import Panel
from bot.panels import Follows
from cogs.ui.failures import is_temporary
from cogs.ui.screen import Screen

if TYPE_CHECKING:
    from cogs.client import PugBot

_UNKNOWN_MESSAGE, _TOO_OLD_TO_EDIT, _THREAD_ARCHIVED = 10008, 30046, 50083
# Edits to older messages have a rate limit of their own, which discord.py sleeps through, however long.
_OLD = timedelta(hours=1)
OLD_EDIT_SECONDS = 5
# Marks are cleared this many at a time. One that a crash leaves costs only a needless edit.
_CLEARED_TOGETHER = 50
_MESSAGES_SEARCHED = 100

Outline = Hashable


class PostInstead(Exception):
    """The edit was given up, and the panel is marked for a new message."""


class PanelMessages:
    def __init__(self, bot: "PugBot") -> None:
        self._bot = bot
        # These four are by panel.
        # What Discord has, so that an edit that would change nothing isn't sent.
        self._showing: dict[int, int] = {}
        self._drawn: dict[int, tuple[Panel, Follows]] = {}
        self._edit_deadlines: dict[int, asyncio.Timeout] = {}
        self._maybe_posted: dict[int, set[Outline]] = {}
        self._channel_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def show(self, panel: Panel, screen: Screen | None) -> None:
        if screen is None:
            await self.forget(panel)
            self._delete_old(panel)
        elif panel.nonce:
            await self._post(panel, panel.nonce, screen)
        elif panel.message_id and panel.message_channel_id in (None, panel.channel_id):
            await self._edit(panel, panel.message_id, screen)
        else:
            await panels.record_lost(self._bot.app.database, panel)
            raise PostInstead

    def dismiss_mark(self, panel: Panel) -> bool:
        """Count a mark as drawn, if it is for something that the panel has stopped following."""
        drawn, follows = self._drawn.get(panel.id, (panel, Follows.QUEUE))
        if follows < panel.outdated_at and panel.version == drawn.version + 1:
            self._drawn[panel.id] = panel, follows
            return True
        return False

    def look_before_posting(self, panel_id: int) -> None:
        self._maybe_posted.setdefault(panel_id, set())

    def give_up_edit(self, panel_id: int) -> None:
        if (deadline := self._edit_deadlines.get(panel_id)) and not deadline.expired():
            deadline.reschedule(0)

    async def forget(self, panel: Panel) -> None:
        self._showing.pop(panel.id, None)
        self._maybe_posted.pop(panel.id, None)
        await panels.record_removed(self._bot.app.database, panel)

    async def clear_marks(self) -> None:
        drawn, self._drawn = self._drawn, {}
        for panel, follows in drawn.values():
            if not follows:
                self._showing.pop(panel.id, None)
        if drawn:
            await panels.record_drawn(self._bot.app.database, drawn.values())

    async def _post(self, panel: Panel, nonce: int, screen: Screen) -> None:
        channel, again = self._bot.get_partial_messageable(panel.channel_id), panel.id in self._maybe_posted
        tried = self._maybe_posted.setdefault(panel.id, set())
        tried.add(_outline([screen.embed] if screen.embed else [], screen.rows))
        sent = screen if panel.ping is None else replace(screen, ping=panel.ping)
        async with self._channel_turns.setdefault(panel.channel_id, asyncio.Lock()):
            earlier = await self._find_post(channel, panel, tried) if again else None
            message = earlier or await channel.send(**sent.for_send(), nonce=nonce)
        # What an earlier attempt posted may be out of date, so its mark stays for an edit.
        drawn = replace(panel, version=0) if again else panel
        await panels.record_posted(self._bot.app.database, drawn, message.id, screen.follows)
        self._maybe_posted.pop(panel.id, None)
        self._showing.pop(panel.id, None)
        if message.id != panel.message_id:
            self._delete_old(panel)
        if again:
            await self._edit(replace(panel, message_channel_id=channel.id), message.id, screen)
        elif screen.follows:
            self._showing[panel.id] = screen.fingerprint

    async def _find_post(
        self, channel: discord.PartialMessageable, panel: Panel, tried: set[Outline]
    ) -> discord.Message | None:
        """A post whose answer was lost. Its nonce stops a second one for only a few minutes."""
        try:
            async for message in channel.history(limit=_MESSAGES_SEARCHED):
                if message.id <= (panel.message_id or 0):
                    break
                rows = (row.children for row in message.components if isinstance(row, discord.ActionRow))
                if message.author == self._bot.user and _outline(message.embeds, rows) in tried:
                    return message
        except discord.HTTPException as error:
            if is_temporary(error):
                raise
        return None

    async def _edit(self, panel: Panel, message_id: int, screen: Screen) -> None:
        if self._showing.pop(panel.id, None) != screen.fingerprint:
            # A panel that is only a record isn't worth a new message below the ones in use.
            in_use = bool(screen.follows or any(screen.rows))
            try:
                refused = not await self._edit_in_time(panel, message_id, screen, in_use)
            except discord.HTTPException as error:
                if error.code == _UNKNOWN_MESSAGE and not in_use:
                    return await self.forget(panel)
                codes = (_THREAD_ARCHIVED, *((_UNKNOWN_MESSAGE, _TOO_OLD_TO_EDIT) if in_use else ()))
                if not (refused := error.code in codes):
                    raise
            if refused:
                await panels.record_lost(self._bot.app.database, panel)
                raise PostInstead
        self._showing[panel.id], self._drawn[panel.id] = screen.fingerprint, (panel, screen.follows)
        # Following less can wait. Following more can't, or a change is missed.
        if screen.follows > panel.follows or len(self._drawn) >= _CLEARED_TOGETHER:
            await self.clear_marks()
        return None

    async def _edit_in_time(self, panel: Panel, message_id: int, screen: Screen, in_use: bool) -> bool:
        old = self._bot.app.clock() - discord.utils.snowflake_time(message_id) > _OLD
        deadline = asyncio.timeout(OLD_EDIT_SECONDS if old and in_use else None)
        # A task of its own, as even a cancelled request may sit out a rate limit before it ends.
        edit = asyncio.create_task(self._message(panel, message_id).edit(**screen.for_edit()))
        try:
            async with deadline:
                self._edit_deadlines[panel.id] = deadline
                await asyncio.shield(edit)
        except TimeoutError:
            if not deadline.expired():
                raise
        finally:
            del self._edit_deadlines[panel.id]
            edit.cancel()
        return not deadline.expired()

    def _delete_old(self, panel: Panel) -> None:
        if panel.message_id:
            old = self._message(panel, panel.message_id)
            self._bot.retries.keep_trying(
                f"delete a panel in channel {old.channel.id}", partial(_delete, old)
            )

    def _message(self, panel: Panel, message_id: int) -> discord.PartialMessage:
        channel = self._bot.get_partial_messageable(panel.message_channel_id or panel.channel_id)
        return channel.get_partial_message(message_id)


async def _delete(message: discord.PartialMessage) -> None:
    with suppress(discord.NotFound):
        await message.delete()


def _outline(embeds: Sequence[discord.Embed], rows: Iterable[Iterable[object]]) -> Outline:
    """Enough of a message to tell one panel from another."""
    controls = tuple(getattr(item, "custom_id", None) for row in rows for item in row)
    return controls, tuple((embed.title, None if controls else embed.description) for embed in embeds)
