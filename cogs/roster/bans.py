"""/roster ban and unban."""

import discord

from balancer.text import listing
from bot.errors import UserError
from bot.roster import bans
from bot.roster.bans import Ban
from cogs.roster.players import still_playing
from cogs.ui.common import pager
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, action, choice, command
from cogs.ui.options import ON_ROSTER, matching
from cogs.ui.screen import ACCENT, Screen
from cogs.ui.text import clip, countdown, fit, name, plain

_PAGE_SIZE = 10
_MEMBER = "A member, who needn't be on the roster"


async def _durations(ctx: Context, typed: str) -> list[str]:
    if typed.strip().isdecimal():
        return [f"{typed.strip()} {unit}" for unit in ("minutes", "hours", "days", "weeks")]
    return matching(("1 hour", "12 hours", "1 day", "3 days", "1 week", "30 days"), typed)


@command(
    "roster ban",
    "Keep someone out of the queue, for a time or until you lift it",
    Access.HOST,
    player=ON_ROSTER,
    member=_MEMBER,
    duration=Option("Such as 2h or 3 days; until lifted if left out", _durations),
    reason="Why. They see this when they try to join",
)
async def ban(
    ctx: Context,
    player: str | None = None,
    member: discord.User | None = None,
    duration: str | None = None,
    reason: str = "",
) -> None:
    banned, match_number = await bans.ban(ctx.guild, _whom(player, member), duration, reason)
    await ctx.redraw_all()
    why = f" Reason: {banned.reason}" if banned.reason else ""
    await ctx.done(
        f"{_label(banned, member)} is banned from the queue {banned.term}.{still_playing(match_number)}{why}"
    )


@command(
    "roster unban",
    "Lift a ban; with no options, lists the bans",
    Access.HOST,
    player=ON_ROSTER,
    member=_MEMBER,
)
async def unban(ctx: Context, player: str | None = None, member: discord.User | None = None) -> None:
    if player or member:
        lifted = await bans.unban(ctx.guild, _whom(player, member))
        await ctx.done(f"{_label(lifted, member)} can join the queue again.")
    else:
        await _show(ctx, 0)


@action("bans.page", Access.HOST)
async def ban_list(ctx: Context, page: int) -> None:
    await _show(ctx, page)


@action("bans.lift", Access.HOST)
async def lift(ctx: Context, page: int) -> None:
    text = "Those bans have ended already."
    if lifted := await bans.lift(ctx.guild, ctx.ids):
        text = f"Lifted the ban on {listing(map(_label, lifted))}."
        await ctx.log(text)
    await _show(ctx, page, text)


def _whom(player: str | None, member: discord.User | None) -> bans.Whom:
    if bool(player) == bool(member):
        raise UserError("Give either a player or a member.")
    return member.id if member else str(player)


def _label(ban: Ban, member: discord.User | None = None) -> str:
    return ban.name or (member.display_name if member else f"Member {ban.user_id}")


async def _show(ctx: Context, page: int, lead: str = "") -> None:
    in_force = await bans.read_bans(ctx.guild)
    if not in_force:
        await ctx.update(f"{lead} Nobody is banned.".strip())
        return
    pages = -(-len(in_force) // _PAGE_SIZE)
    page = min(max(page, 0), pages - 1)
    shown = in_force[page * _PAGE_SIZE :][:_PAGE_SIZE]
    numbered = list(enumerate(shown, page * _PAGE_SIZE + 1))
    lines = [f"{number}. {_line(ban)}" for number, ban in numbered]
    embed = discord.Embed(title=f"Bans ({len(in_force):,})", description=fit(lines, 4096), colour=ACCENT)
    offered = [choice(f"{number}. {_label(ban)}", ban.id, ban.reason) for number, ban in numbered]
    rows = [[lift(page).select("Lift…", offered, most=len(shown))], pager(ban_list, page, pages)]
    await ctx.update(Screen(plain(lead) or None, embed, rows))


def _line(ban: Ban) -> str:
    parts = [
        ban.name and f"**{name(ban.name, 32)}**",
        ban.user_id and f"<@{ban.user_id}>",
        f"ends {countdown(ban.until)}" if ban.until else "until lifted",
        plain(clip(ban.reason, 120)),
    ]
    return " · ".join(str(part) for part in parts if part)
