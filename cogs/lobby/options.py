"""/lobby options."""

from typing import Any, get_args

import discord
from discord.app_commands import Range

from balancer.engine import Method
from balancer.game import WeightSet
from bot.errors import UserError
from bot.lobbies import lifecycle
from bot.lobbies.night import Night, read_night
from bot.lobbies.options import DraftOrder
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, command
from cogs.ui.options import BASES, BASIS
from cogs.ui.screen import ACCENT, Screen


def _one_of(description: str, values: Any) -> Option:
    return Option(description, choices=[(value, value) for value in get_args(values)])


@command(
    "lobby options",
    "See or change how this lobby runs; the next lobby starts from these",
    Access.HOST,
    basis=BASIS,
    method=_one_of("How to search; auto proves the best teams where it can", Method),
    weights=_one_of("classic scores teams as the desktop app does", WeightSet),
    first_come="First come, first served for newcomers; False treats them as level",
    ready_check="Balance first asks the players whether they are there",
    ready_seconds="How long a ready check waits",
    auto_start="Run with no host: a full lobby gets a ready check and teams, and players report results",
    idle_minutes="Drop players who have done nothing for this long; 0 never does",
    draft_order=_one_of("The order of captains' picks", DraftOrder),
    pick_seconds="How long a captain has for a pick; 0 for no limit",
    watch="Even out the teams by moving players while a match runs",
    watch_margin="The gap in skill that the watch allows",
    watch_head_margin="The gap in head count that the watch allows",
    watch_check_seconds="How often the watch looks",
    watch_warn_seconds="How long after its warning the watch moves players",
    voice_team_one="This lobby's own voice channel for Team 1",
    voice_team_two="This lobby's own voice channel for Team 2",
    voice_lobby="This lobby's own voice channel for between matches",
)
async def options_command(
    ctx: Context,
    basis: str | None = None,
    method: str | None = None,
    weights: str | None = None,
    first_come: bool | None = None,
    ready_check: bool | None = None,
    ready_seconds: Range[int, 15, 600] | None = None,
    auto_start: bool | None = None,
    idle_minutes: Range[int, 0, 1440] | None = None,
    draft_order: str | None = None,
    pick_seconds: Range[int, 0, 600] | None = None,
    watch: bool | None = None,
    watch_margin: Range[float, 0] | None = None,
    watch_head_margin: Range[int, 1, 32] | None = None,
    watch_check_seconds: Range[int, 10, 3600] | None = None,
    watch_warn_seconds: Range[int, 10, 3600] | None = None,
    voice_team_one: discord.VoiceChannel | None = None,
    voice_team_two: discord.VoiceChannel | None = None,
    voice_lobby: discord.VoiceChannel | None = None,
) -> None:
    given: dict[str, Any] = {
        key: value for key, value in ctx.interaction.namespace if not key.startswith("voice_")
    }
    if voice_team_one and voice_team_two:
        lobby = voice_lobby and voice_lobby.id
        given["voice"] = {"team_one": voice_team_one.id, "team_two": voice_team_two.id, "lobby": lobby}
    elif voice_team_one or voice_team_two or voice_lobby:
        raise UserError("Give voice_team_one and voice_team_two together.")
    lobby_id = await ctx.lobby_id()
    if given:
        await lifecycle.set_options(ctx.guild, lobby_id, given)
        ctx.redraw(lobby_id)
        await ctx.log(f"Changed the lobby's options: {', '.join(given)}.")
    await ctx.reply(_overview(await read_night(ctx.guild, lobby_id), changed=bool(given)))


def _overview(night: Night, *, changed: bool) -> Screen:
    options, game, voice = night.options, night.game, night.voice
    margin = game.warning_gap if options.watch_margin is None else options.watch_margin
    channels = [voice.team_one, voice.team_two, voice.lobby] if voice else []
    timer = f"{options.pick_seconds} s a pick" if options.pick_seconds else "no timer"
    lines = {
        "Balance on": BASES[options.basis].lower(),
        "Search": f"{options.method}, {options.weights} weights",
        "Newcomers": "first come, first served" if options.first_come else "all level",
        "Ready check": f"{'always' if options.ready_check else 'on request'}, {options.ready_seconds} s",
        "Auto-start": "on" if options.auto_start else "off",
        "Idle players": f"dropped after {options.idle_minutes} min" if options.idle_minutes else "kept",
        "Draft": f"{options.draft_order}, {timer}",
        "Watch": f"on, for a gap over {margin:g}" if options.watches(game) else "off",
        "Voice": " ".join(f"<#{channel}>" for channel in channels if channel) or "not set",
    }
    description = "\n".join(f"**{label}:** {value}" for label, value in lines.items())
    return Screen(
        embed=discord.Embed(
            title="Options saved" if changed else "Lobby options", description=description, colour=ACCENT
        )
    )
