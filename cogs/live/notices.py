"""Telling players where to go."""

from collections.abc import Sequence

from balancer.game import Game
from bot.live.match import Person, Placed
from cogs.ui.context import GuildContext
from cogs.ui.screen import Screen
from cogs.ui.text import chunks, name, plain, team_title


def seat_title(game: Game, team: int, team_name: str, role: str) -> str:
    return team_title(team, team_name) + (f" · {plain(role)}" if game.has_roles else "")


async def direct(
    ctx: GuildContext, channel_id: int, game: Game, heading: str, placed: Sequence[Placed], *after: str
) -> None:
    """Post a line for each player, which notifies them, in as many messages as that takes."""
    lines = [
        heading,
        *(f"{_call(p.person)} → {seat_title(game, p.team, p.team_name, p.role)}" for p in placed),
        *after,
    ]
    ping = [p.person.discord_id for p in placed if p.person.discord_id]
    for text in chunks(filter(None, lines), 2000):
        await ctx.announce(channel_id, Screen(text, ping=ping))


def _call(person: Person) -> str:
    """The name that the panel shows, which need not be the member's."""
    return f"**{name(person.name)}**" + (f" <@{person.discord_id}>" if person.discord_id else "")
