"""Creating, repeating, moving and cancelling events."""

import asyncio
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta

from bot import panels
from bot.db.tables.events import EventRow, EventStatus
from bot.db.tables.guilds import ReviewRow
from bot.errors import UserError
from bot.events.store import PANEL, UPCOMING, Notice, require_upcoming, signups_of
from bot.events.when import TimeZoneNeeded, find_zone, next_weekly, read_when
from bot.facts import EventCancelled, EventMoved, EventPlanned
from bot.guilds.channels import game_meant
from bot.guilds.games import games_of, playable_game
from bot.guilds.reviews import open_review, require_review
from bot.guilds.scope import Actor, Guild, Tx

MAX_UPCOMING = 20
MAX_TITLE = 80
_WAITING_FOR_ZONE = "event"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """An event as a host typed it."""

    channel_id: int
    when: str
    game: str | None = None
    title: str | None = None
    cap: int | None = None
    weekly: bool = False
    tournament: bool = False
    time_zone: str | None = None


async def create(guild: Guild, plan: Plan, held_as: int = 0) -> datetime:
    zone = await _zone(guild, plan.time_zone)
    starts_at = await asyncio.to_thread(read_when, plan.when, guild.clock(), zone)
    if plan.weekly and zone is None:
        raise TimeZoneNeeded
    async with guild.write() as tx:
        if held_as:
            await tx.session.delete(await require_review(tx, _WAITING_FOR_ZONE, held_as))
        if len(await tx.all(tx.select(EventRow, UPCOMING))) >= MAX_UPCOMING:
            raise UserError(f"A server can have {MAX_UPCOMING} events to come. Cancel one first.")
        config = await tx.configure(time_zone=zone)
        game = playable_game(config, (await game_meant(tx, plan.game, plan.channel_id)).id)
        event = EventRow(
            channel_id=plan.channel_id,
            game_id=game.id,
            title=" ".join((plan.title or "").replace("\0", "").split())[:MAX_TITLE] or game.name,
            status=EventStatus.UPCOMING,
            starts_at=starts_at,
            weekly_from=starts_at if plan.weekly else None,
            cap=plan.cap,
            tournament=plan.tournament,
        )
        tx.note(EventPlanned(tx.add(event)))
    return starts_at


async def hold_for_zone(guild: Guild, actor: Actor, plan: Plan) -> int:
    """Keep what the host typed while they are asked for the time zone."""
    async with guild.write() as tx:
        return await open_review(tx, _WAITING_FOR_ZONE, actor, asdict(plan))


async def create_with_zone(guild: Guild, held_as: int, zone: str) -> datetime:
    async with guild.read() as tx:
        held = await tx.get(ReviewRow, held_as)
    if held is None or held.kind != _WAITING_FOR_ZONE:
        raise UserError("That event is posted already, or was replaced. Run /event create again.")
    return await create(guild, replace(Plan(**held.payload), time_zone=zone), held_as)


async def move(guild: Guild, event_id: int, when: str, time_zone: str | None) -> Notice:
    zone = await _zone(guild, time_zone)
    starts_at = await asyncio.to_thread(read_when, when, guild.clock(), zone)
    async with guild.write() as tx:
        event = await require_upcoming(tx, event_id)
        await tx.configure(time_zone=zone)
        tx.note(EventMoved(event, event.starts_at))
        event.starts_at = starts_at
        return Notice.to(event, await signups_of(tx, event))


async def cancel(guild: Guild, event_id: int, *, keep_repeating: bool) -> Notice:
    async with guild.write() as tx:
        event = await require_upcoming(tx, event_id)
        event.status = EventStatus.CANCELLED
        tx.note(EventCancelled(event))
        if keep_repeating:
            await repeat(tx, event)
        return Notice.to(event, await signups_of(tx, event))


async def repeat(tx: Tx, event: EventRow) -> None:
    """Post the next week's sign-up, if this is a weekly event of a game that is still played."""
    config = await tx.config()
    if event.weekly_from is None or event.game_id not in games_of(config):
        return
    # An event that was brought forward a little stands for that week's.
    after = max(tx.now, event.starts_at + timedelta(days=3, hours=12))
    kept = ("channel_id", "game_id", "title", "weekly_from", "cap", "tournament")
    starts_at = next_weekly(event.weekly_from, after, config.time_zone or "UTC")
    following = EventRow(
        status=EventStatus.UPCOMING, starts_at=starts_at, **{k: getattr(event, k) for k in kept}
    )
    tx.note(EventPlanned(tx.add(following)))


async def repost(guild: Guild, channel_id: int) -> None:
    async with guild.write() as tx:
        events = await tx.all(tx.select(EventRow, UPCOMING, EventRow.channel_id == channel_id))
        if not events:
            raise UserError("No event is planned in this channel. A host can post one with /event create.")
        for event in events:
            panels.post(tx, PANEL, event.id, channel_id=channel_id)


async def _zone(guild: Guild, typed: str | None) -> str | None:
    return await asyncio.to_thread(find_zone, typed) if typed else (await guild.config()).time_zone
