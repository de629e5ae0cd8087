"""Telling those who signed up what has happened to their event."""

from collections.abc import Sequence
from datetime import datetime

from discord.utils import format_dt

from balancer.text import listing
from bot.events import signing_up, starting
from bot.events.store import PROMOTION_TIMER, REMINDER_TIMER, START_TIMER, Notice
from bot.roster.player import accounts_of
from cogs.event.signing_up import drop_out
from cogs.tournament.preview import ask_for_format
from cogs.ui.context import GuildContext, TimerContext
from cogs.ui.handlers import on_timer
from cogs.ui.screen import MOST_MENTIONS, Item, Screen, mentions
from cogs.ui.text import countdown, name, plain

# Leaves room in a message for the longest sentence.
_MENTIONS = MOST_MENTIONS - 20


def date_and_countdown(moment: datetime) -> str:
    """Discord shows both in each reader's own time."""
    return f"{format_dt(moment, 'F')} ({countdown(moment)})"


async def tell(ctx: GuildContext, notice: Notice, sentence: str, buttons: Sequence[Item] = ()) -> None:
    """`{title}` in the sentence stands for the event. A long list of people goes on in further messages."""
    accounts = accounts_of(notice.players)
    first = (
        f"{sentence.replace('{title}', f'**{plain(notice.title)}**', 1)}\n{mentions(accounts[:_MENTIONS])}"
    )
    await ctx.announce(notice.channel_id, Screen(first.strip(), rows=[buttons], ping=accounts[:_MENTIONS]))
    for start in range(_MENTIONS, len(accounts), _MENTIONS):
        more = accounts[start : start + _MENTIONS]
        await ctx.announce(notice.channel_id, Screen(mentions(more), ping=more))


@on_timer(PROMOTION_TIMER)
async def promote(ctx: TimerContext) -> None:
    if notice := await signing_up.promote(ctx.guild, ctx.subject_id):
        who = listing(name(player.short_name, 16) for player in notice.players)
        await tell(ctx, notice, f"🎟️ A place in {{title}} has come free, and goes to {who}.")


@on_timer(REMINDER_TIMER)
async def remind(ctx: TimerContext) -> None:
    if notice := await starting.remind(ctx.guild, ctx.subject_id):
        sentence = f"⏰ {{title}} starts {countdown(notice.starts_at)}. Can't make it? Free your place."
        await tell(ctx, notice, sentence, [drop_out(notice.event_id).button("Drop out")])


@on_timer(START_TIMER)
async def start(ctx: TimerContext) -> None:
    begun = await starting.start(ctx.guild, ctx.subject_id)
    due = format_dt(begun.notice.starts_at, "f")
    if begun.lobby_id is None:
        await tell(ctx, begun.notice, f"I missed {{title}}, which was due {due}. No lobby was opened.")
        return
    buttons = [ask_for_format(begun.lobby_id).button("Make the tournament")] if begun.tournament else []
    sentences = ["▶️ {title} starts now. Everyone with a place is in the lobby."]
    if begun.late:
        sentences.append(f"It was due {due}, when I was offline.")
    if begun.other_game:
        sentences.append(
            f"The lobby was open already, for {plain(begun.other_game)}: /lobby game switches it."
        )
    await tell(ctx, begun.notice, " ".join(sentences), buttons)
