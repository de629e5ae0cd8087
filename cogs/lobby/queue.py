"""Joining, leaving and going AFK, by button or command."""

from typing import TYPE_CHECKING

from discord.app_commands import Range

from balancer.game import Game
from bot.guilds.scope import Guild
from bot.lobbies import queue
from bot.roster.player import MAX_NAME
from bot.roster.signup import Signup, ranks_to_ask
from bot.timers import Timer
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import REPOSTS, Access, action, command, on_timer

if TYPE_CHECKING:
    from cogs.client import PugBot

_RANK = "rank:"


@action("queue.join", Access.EVERYONE, opens_form=True)
async def join(ctx: Context, lobby_id: int) -> None:
    if needed := await queue.signup_needed(ctx.guild, lobby_id, ctx.actor):
        game, on_roster = needed
        await ctx.show_form(sign_up(lobby_id).form(f"Join {game.name}", _signup_fields(game, on_roster)))
        return
    await ctx.acknowledge()
    presence = await queue.join(ctx.guild, lobby_id, ctx.actor)
    ctx.redraw(lobby_id, queue_only=True)
    await ctx.reply("You're in the queue." if presence.changed else "You're already in the queue.")


def _signup_fields(game: Game, on_roster: bool) -> list[Field]:
    hint = "Already on the roster? Give this and skip the rest."
    fields = [] if on_roster else [Field("name", f"{game.handle} (optional)", hint, max_length=MAX_NAME)]
    if game.has_roles:
        label, most = ("Your position", 1) if game.everyone_plays else ("Roles you play", len(game.roles))
        fields.append(Field("roles", label, choices=game.role_names, max_choices=most))
    for rank in ranks_to_ask(game):
        example = game.scales[rank.scale].example()
        fields.append(
            Field(_RANK + rank.key, rank.label, f"{example}. Leave it empty if you have none.", max_length=40)
        )
    return fields


@action("queue.signup", Access.EVERYONE)
async def sign_up(ctx: Context, lobby_id: int) -> None:
    ranks = {key.removeprefix(_RANK): ctx.answer(key) for key in ctx.answers if key.startswith(_RANK)}
    form = Signup(ctx.answer("name"), tuple(ctx.answers.get("roles", ())), ranks)
    player = (await queue.join(ctx.guild, lobby_id, ctx.actor, form)).player
    ctx.redraw(lobby_id, queue_only=True)
    after = (
        "Once a host confirms that this is you, /profile edit" if player.claim_pending else "/profile edit"
    )
    await ctx.reply(f"You're in the queue as {player.name}. {after} changes your roles and ranks.")


@action("queue.leave", Access.EVERYONE)
async def leave(ctx: Context, lobby_id: int) -> None:
    await queue.leave(ctx.guild, lobby_id, ctx.actor)
    ctx.redraw(lobby_id, queue_only=True)
    await ctx.reply("You've left the queue.")


@action("queue.afk", Access.EVERYONE)
async def afk(ctx: Context, lobby_id: int, minutes: int) -> None:
    await queue.set_afk(ctx.guild, lobby_id, ctx.actor, afk=True, minutes=minutes)
    ctx.redraw(lobby_id, queue_only=True)
    await ctx.reply(
        f"You're AFK{f' for {minutes} min' if minutes else ''}. Press Join or use /back when you return."
    )


@action("queue.volunteer", Access.EVERYONE)
async def volunteer(ctx: Context, lobby_id: int, role: str) -> None:
    await queue.volunteer(ctx.guild, lobby_id, ctx.actor, role)
    ctx.redraw(lobby_id, queue_only=True)
    await ctx.reply(f"Thank you. You can be picked as {role} for your next match only.")


@command("join", "Join this channel's queue", Access.EVERYONE, opens_form=True)
async def join_command(ctx: Context) -> None:
    await join.callback(ctx, await ctx.lobby_id())


@command("leave", "Leave the queue", Access.EVERYONE)
async def leave_command(ctx: Context) -> None:
    await leave.callback(ctx, await ctx.lobby_id())


@command(
    "afk", "Step away and keep your place", Access.EVERYONE, minutes="Come back by yourself after this long"
)
async def afk_command(ctx: Context, minutes: Range[int, 1, 720] | None = None) -> None:
    await afk.callback(ctx, await ctx.lobby_id(), minutes or 0)


@command("back", "Return from AFK", Access.EVERYONE)
async def back_command(ctx: Context) -> None:
    lobby_id = await ctx.lobby_id()
    presence = await queue.set_afk(ctx.guild, lobby_id, ctx.actor, afk=False)
    ctx.redraw(lobby_id, queue_only=True)
    await ctx.reply(
        "Welcome back. You're in the queue." if presence.changed else "You're already in the queue."
    )


@command("queue", "Bring the lobby panel to the bottom of the channel", Access.EVERYONE, limit=REPOSTS)
async def queue_command(ctx: Context) -> None:
    await ctx.post(await ctx.lobby_id(), ping=())
    await ctx.reply("The lobby panel is below.")


@on_timer(queue.AFK_TIMER)
async def afk_ran_out(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    if lobby_id := await queue.end_afk(guild, timer):
        bot.panels.redraw(guild, lobby_id)
