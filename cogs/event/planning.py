"""Giving the time zone, and moving or cancelling an event."""

from datetime import datetime

from discord import ButtonStyle

from bot.events import planning
from bot.events.when import MAX_WHEN
from bot.views.event import read_event
from cogs.event.notices import date_and_countdown, tell
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import SEARCHES, Access, action
from cogs.ui.screen import Screen

_ZONE_HINT = "A large city in it, such as London, Berlin or New York."


async def confirm_posted(ctx: Context, starts_at: datetime) -> None:
    posted = Screen(f"Posted the sign-up for {date_and_countdown(starts_at)}.")
    await ctx.show(await ctx.posting_trouble() or posted)
    await ctx.log(f"Posted an event for {starts_at:%d %b %Y, %H:%M} UTC.")


@action("event.zone", Access.HOST)
async def ask_zone(ctx: Context, held_as: int) -> None:
    zone = Field("zone", "This server's time zone", _ZONE_HINT, required=True, max_length=MAX_WHEN)
    await ctx.show_form(save_zone(held_as).form("Time zone", [zone]))


@action("event.zone.save", Access.HOST, limit=SEARCHES)
async def save_zone(ctx: Context, held_as: int) -> None:
    await confirm_posted(ctx, await planning.create_with_zone(ctx.guild, held_as, ctx.answer("zone")))


@action("event.move", Access.HOST)
async def ask_time(ctx: Context, event_id: int) -> None:
    zone = (await ctx.config()).time_zone
    fields = [
        Field(
            "when", "New time", 'Such as "Friday 20:00" or "in 2 hours".', required=True, max_length=MAX_WHEN
        ),
        Field("zone", "This server's time zone", _ZONE_HINT, [zone or ""], max_length=MAX_WHEN),
    ]
    await ctx.show_form(move(event_id).form("Move the event", fields))


@action("event.move.save", Access.HOST, limit=SEARCHES)
async def move(ctx: Context, event_id: int) -> None:
    notice = await planning.move(ctx.guild, event_id, ctx.answer("when"), ctx.answer("zone"))
    when = date_and_countdown(notice.starts_at)
    await ctx.show(Screen(f"Moved it to {when}."))
    await tell(ctx, notice, f"📅 {{title}} has moved to {when}.")
    await ctx.log(f"Moved {notice.title} to {notice.starts_at:%d %b %Y, %H:%M} UTC.")


@action("event.cancel", Access.HOST)
async def ask_to_cancel(ctx: Context, event_id: int) -> None:
    event = await read_event(ctx.guild, event_id)
    labels = {True: "Cancel this week", False: "End the series"} if event.weekly else {False: "Cancel it"}
    await ctx.confirm(
        f"Cancel {event.title}? Those who signed up are told.",
        *(cancel(event_id, keep).button(label, ButtonStyle.danger) for keep, label in labels.items()),
        dismiss().button("Keep it"),
    )


@action("event.cancel.yes", Access.HOST)
async def cancel(ctx: Context, event_id: int, keep_repeating: bool) -> None:
    notice = await planning.cancel(ctx.guild, event_id, keep_repeating=keep_repeating)
    await ctx.done(f"Cancelled {notice.title}.")
    await tell(ctx, notice, "❌ {title} is cancelled.")
