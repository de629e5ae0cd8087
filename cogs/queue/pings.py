"""Subscribing to a ping when the lobby is nearly full."""

from balancer.text import counted
from bot.lobbies import pings
from cogs.ui.context import Context, TimerContext
from cogs.ui.handlers import Access, action, on_timer
from cogs.ui.screen import Screen, mentions
from cogs.ui.text import plain


@action("queue.ping", Access.EVERYONE)
async def subscribe(ctx: Context, lobby_id: int) -> None:
    await pings.subscribe(ctx.guild, lobby_id, ctx.actor)
    await ctx.confirm(
        f"I'll ping you when a lobby here is nearly full, at most every {pings.COOLDOWN_HOURS} hours.",
        unsubscribe().button("Stop pings"),
    )


@action("queue.ping.stop", Access.EVERYONE)
async def unsubscribe(ctx: Context) -> None:
    await pings.unsubscribe(ctx.guild, ctx.channel_id, ctx.actor)
    await ctx.show("I won't ping you about this channel's lobbies.")


@on_timer(pings.PING_TIMER)
async def call_subscribers(ctx: TimerContext) -> None:
    if call := await pings.call_subscribers(ctx.guild, ctx.subject_id):
        need = f"{plain(call.game_name)} needs {counted(call.missing, 'more player')}."
        text = f"🔔 {need}\n{mentions(call.accounts)}"
        buttons = [unsubscribe().button("Stop pings")]
        await ctx.announce(call.channel_id, Screen(text, rows=[buttons], ping=call.accounts))
