"""The /lobby commands that shape tonight's teams."""

from bot.lobbies import arrange
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, command
from cogs.ui.options import IN_LOBBY, TEAMS, lobby_names, lobby_roles
from cogs.ui.text import place

_OTHER = Option("Another player in this lobby", lobby_names)


@command(
    "lobby must-play",
    "Seat a player ahead of the rotation",
    Access.HOST,
    player=IN_LOBBY,
    on="False returns them to the rotation",
)
async def must_play(ctx: Context, player: str, on: bool = True) -> None:
    lobby_id = await ctx.lobby_id()
    name = await arrange.set_must_play(ctx.guild, lobby_id, player, on)
    ctx.redraw(lobby_id)
    await ctx.done(
        f"{name} plays every match until you switch this off." if on else f"{name} is back in the rotation."
    )


@command(
    "lobby lock",
    "Lock a player to a team, a role or both, until you unlock them",
    Access.HOST,
    player=IN_LOBBY,
    team=Option("Their team", choices=TEAMS),
    role=Option("Their role", lobby_roles),
)
async def lock(ctx: Context, player: str, team: int | None = None, role: str | None = None) -> None:
    lobby_id = await ctx.lobby_id()
    name, role = await arrange.lock(ctx.guild, lobby_id, player, team, role)
    ctx.redraw(lobby_id)
    await ctx.done(f"Locked {name} to {place(team, role)}. A locked player always plays.")


@command(
    "lobby unlock",
    "Lift a player's lock and pairings",
    Access.HOST,
    player=Option("Who; everyone if left out", lobby_names),
)
async def unlock(ctx: Context, player: str | None = None) -> None:
    lobby_id = await ctx.lobby_id()
    name = await arrange.unlock(ctx.guild, lobby_id, player)
    ctx.redraw(lobby_id)
    await ctx.done(f"Lifted the locks and pairings of {name or 'everyone'}.")


@command(
    "lobby adjust",
    "Count a player as stronger or weaker, for tonight only",
    Access.HOST,
    player=IN_LOBBY,
    modifier="Replaces their stored modifier; leave it out to go back to that",
)
async def adjust(ctx: Context, player: str, modifier: float | None = None) -> None:
    name = await arrange.adjust(ctx.guild, await ctx.lobby_id(), player, modifier)
    await ctx.done(
        f"{name} is back on their stored modifier."
        if modifier is None
        else f"{name} counts {modifier:+g} tonight."
    )


@command(
    "lobby together",
    "Try to keep two players on one team",
    Access.HOST,
    player=IN_LOBBY,
    other=_OTHER,
    on="False forgets it",
)
async def together(ctx: Context, player: str, other: str, on: bool = True) -> None:
    await _wish(ctx, (player, other), True if on else None)


@command(
    "lobby apart",
    "Try to keep two players on opposite teams",
    Access.HOST,
    player=IN_LOBBY,
    other=_OTHER,
    on="False forgets it",
)
async def apart(ctx: Context, player: str, other: str, on: bool = True) -> None:
    await _wish(ctx, (player, other), False if on else None)


async def _wish(ctx: Context, names: tuple[str, str], keep_together: bool | None) -> None:
    lobby_id = await ctx.lobby_id()
    one, two = await arrange.wish(ctx.guild, lobby_id, names, keep_together)
    ctx.redraw(lobby_id)
    wish = {
        True: "stay together where that is fair",
        False: "stay apart where that is fair",
        None: "are no longer paired",
    }
    await ctx.done(f"{one} and {two} {wish[keep_together]}.")
