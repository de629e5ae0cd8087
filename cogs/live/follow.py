"""Following up a change to an open match or its queue: sides for latecomers, and the offer of open seats."""

import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import discord
from discord import ButtonStyle

from balancer.text import counted
from bot.guilds.scope import Guild
from bot.live import follow
from bot.live.changes import CATCH_UP_TIMER
from bot.live.follow import News
from bot.live.offers import Offer
from bot.timers import Timer
from cogs.live import subs
from cogs.live.notices import direct
from cogs.live.offers import offers_embed
from cogs.ui.handlers import on_timer
from cogs.ui.screen import Item, Screen, mentions
from cogs.ui.text import place

if TYPE_CHECKING:
    from cogs.client import PugBot

log = logging.getLogger(__name__)


@on_timer(CATCH_UP_TIMER)
async def catch_up(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    news = await follow.catch_up(guild, timer)
    if news is None:
        return
    bot.panels.redraw(guild, news.match)
    if news.arrivals:
        await direct(bot, news.channel_id, news.game, f"👋 Joining match {news.match.number}:", news.arrivals)
    message_id = await _show_offers(bot, news)
    if message_id != news.offer_message_id:
        await follow.remember_offer(guild, news.match.id, message_id)


async def _show_offers(bot: "PugBot", news: News) -> int | None:
    """Keep one message in step with the open seats. Returns its id, if there is one now."""
    channel = bot.get_partial_messageable(news.channel_id)
    if news.offer_message_id:
        old = channel.get_partial_message(news.offer_message_id)
        with suppress(discord.HTTPException):
            if news.offers and not news.fresh_offer:
                await old.edit(**_offer_panel(news).for_edit())
                return old.id
            await old.delete()
    if not news.offers:
        return None
    try:
        return (await channel.send(**_offer_panel(news).for_send())).id
    except discord.HTTPException as error:
        log.warning("channel %s: couldn't offer a seat, Discord answered %s", channel.id, error.status)
        return None


def _offer_panel(news: News) -> Screen:
    embed = offers_embed(f"{counted(news.open_seats, 'seat')} to fill", news.offers, not news.hide_ratings)
    if any(offer.candidates for offer in news.offers):
        embed.description = (
            "On the bench? Take the seat, or a host can choose."
            if news.self_service
            else "A host chooses who goes in."
        )
    if news.open_seats > len(news.offers):
        embed.set_footer(text="The other seats are offered as these are filled.")
    first_in_line = (offer.candidates[0] for offer in news.offers if offer.candidates)
    ping = list(
        dict.fromkeys(c.person.discord_id for c in first_in_line if c.plays_role and c.person.discord_id)
    )
    takes = [_take_button(news, offer) for offer in news.offers if offer.candidates and news.self_service]
    rows = [takes, *subs.shortlists(news.offers)]
    return Screen(mentions(ping) or None, embed, rows, ping=ping)


def _take_button(news: News, offer: Offer) -> Item:
    seat = offer.opening
    label = "Take the seat" if len(news.offers) == 1 else f"Take {place(seat.team, offer.role)}"
    return subs.take(offer.match_id, seat.team, seat.role, seat.player_id).button(label, ButtonStyle.success)
