"""Opening a lobby, changing its game, and who is in it."""

from collections.abc import Sequence

from discord import ButtonStyle

from balancer.text import listing
from bot.guilds.games import playable_game
from bot.lobbies import lifecycle, queue
from bot.lobbies.candidates import candidates
from cogs.ui.common import dismiss, pager
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, action, choice, command
from cogs.ui.options import GAME, IN_LOBBY, game_names, roster_names
from cogs.ui.screen import Screen
from cogs.ui.text import plain


@command("lobby open", "Start a night in this channel", Access.HOST, game=GAME)
async def open_lobby(ctx: Context, game: str | None = None) -> None:
    lobby_id, chosen = await lifecycle.open_lobby(ctx.guild, ctx.channel_id, game)
    await ctx.post(lobby_id)
    await ctx.done(f"Opened a {chosen.name} lobby.")


@command(
    "lobby game", "Switch this lobby to another game", Access.HOST, game=Option("The new game", game_names)
)
async def ask_to_change_game(ctx: Context, game: str) -> None:
    lobby_id, chosen = await ctx.lobby_id(), playable_game(await ctx.config(), game)
    await ctx.confirm(
        f"Switch to {chosen.name}? Tonight's losing streaks start again. Recorded wins and the queue stay.",
        change_game(lobby_id, chosen.id).button("Switch game", ButtonStyle.primary),
        dismiss().button("Cancel"),
    )


@action("lobby.game", Access.HOST)
async def change_game(ctx: Context, lobby_id: int, game_id: str) -> None:
    game = await lifecycle.change_game(ctx.guild, lobby_id, game_id)
    ctx.redraw(lobby_id)
    await ctx.done(f"The lobby now plays {game.name}.")


@command(
    "lobby add",
    "Add players from the roster, with or without Discord",
    Access.HOST,
    player=Option("Who to add; leave it out to choose many from a list", roster_names),
)
async def add_command(ctx: Context, player: str | None = None) -> None:
    lobby_id = await ctx.lobby_id()
    if player is None:
        await offer_players.callback(ctx, lobby_id)
        return
    added = await queue.add(ctx.guild, lobby_id, [player])
    ctx.redraw(lobby_id)
    await ctx.done(_added(added))


@action("lobby.add", Access.HOST)
async def offer_players(ctx: Context, lobby_id: int) -> None:
    await ctx.reply(await _picker(ctx, lobby_id, 0))


@action("lobby.add.page", Access.HOST)
async def turn_page(ctx: Context, lobby_id: int, page: int) -> None:
    await ctx.update(await _picker(ctx, lobby_id, page))


@action("lobby.add.pick", Access.HOST)
async def add_chosen(ctx: Context, lobby_id: int, page: int) -> None:
    news = _added(await queue.add_by_id(ctx.guild, lobby_id, ctx.ids))
    ctx.redraw(lobby_id)
    await ctx.update(await _picker(ctx, lobby_id, page, news))
    await ctx.log(news)


async def _picker(ctx: Context, lobby_id: int, page: int, news: str = "") -> Screen:
    found = await candidates(ctx.guild, lobby_id, page, size=25)
    options = [
        choice(player.name, player.id, ", ".join(player.roles) or "No role yet") for player in found.players
    ]
    if not options and found.pages == 1:
        return Screen(
            plain(f"{news} Nobody else is on the roster. /roster import and /roster add bring more.".strip())
        )
    select = (
        [add_chosen(lobby_id, found.number).select("Choose players", options, most=25)] if options else []
    )
    return Screen(
        plain(f"{news} Choose who to add. Players added together are level in the queue.".strip()),
        rows=[select, pager(lambda to: turn_page(lobby_id, to), found.number, found.pages)],
    )


def _added(presences: Sequence[queue.Presence]) -> str:
    if added := [presence.player.name for presence in presences if presence.changed]:
        return f"Added {listing(added)}."
    return f"Already in the lobby: {listing(presence.player.name for presence in presences)}."


@command("lobby remove", "Take a player out of the lobby", Access.HOST, player=IN_LOBBY)
async def remove(ctx: Context, player: str) -> None:
    lobby_id = await ctx.lobby_id()
    presence = await queue.leave(ctx.guild, lobby_id, player)
    ctx.redraw(lobby_id)
    await ctx.done(f"Removed {presence.player.name} from the lobby.")


@command(
    "lobby afk", "Mark a player AFK, or back", Access.HOST, player=IN_LOBBY, afk="False brings them back"
)
async def mark_afk(ctx: Context, player: str, afk: bool = True) -> None:
    lobby_id = await ctx.lobby_id()
    presence = await queue.set_afk(ctx.guild, lobby_id, player, afk=afk)
    ctx.redraw(lobby_id)
    await ctx.done(f"{presence.player.name} is {'AFK' if afk else 'back'}.")
