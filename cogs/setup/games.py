"""/setup game, game-add and game-remove: a server's own games."""

import discord

from balancer.game import Game
from balancer.games import require_game_size
from balancer.text import counted, listing
from bot.guilds import own_games
from bot.guilds.config import GameEdits
from bot.guilds.edits import edits_of, map_names
from bot.guilds.games import find_game
from bot.stats import ratings
from cogs.setup.suggestions import own_game_names
from cogs.ui.context import Context
from cogs.ui.handlers import FILES, Access, Option, command
from cogs.ui.options import GAME
from cogs.ui.screen import ACCENT, Screen, Upload
from cogs.ui.text import fit, plain


@command(
    "setup game",
    "Show a game, and download its file as a start for your own",
    Access.ADMIN,
    limit=FILES,
    game=GAME,
)
async def show(ctx: Context, game: str | None = None) -> None:
    config = await ctx.config()
    chosen, files = find_game(config, game), own_games.files_of(config, game)
    embed = _summary(chosen)
    if changes := _changes(edits_of(config, chosen)):
        embed.add_field(
            name="Changed here, on top of the file", value=fit([*map(plain, changes)]), inline=False
        )
    first, *inherited = files
    advice = (
        f"Edit {first} and upload it with /setup game-add to replace the game."
        if chosen.id in config.own_games
        else f"For a game of your own, give {first} a new id and name, and upload it with /setup game-add."
    )
    advice += "".join(f" It inherits from {name}." for name in inherited)
    await ctx.reply(
        Screen(plain(advice), embed, files=[Upload(n, text.encode()) for n, text in files.items()])
    )


@command(
    "setup game-add",
    "Add a game of your own from a file, or replace one",
    Access.ADMIN,
    limit=FILES,
    file="A TOML game file; /setup game gives examples",
)
async def add(ctx: Context, file: discord.Attachment) -> None:
    require_game_size(file.size)
    added = await own_games.add_game(ctx.guild, await file.read())
    game = added.game
    news = f"{'Replaced' if added.previous else 'Added'} the game {game.name}."
    advice = "The previous file is attached." if added.previous else "/lobby open now offers it."
    previous = [Upload(f"{game.id}-previous.toml", added.previous.encode())] if added.previous else []
    await ctx.redraw_all()
    await ctx.reply(
        Screen(plain("\n".join([f"{news} {advice}", *added.notes])), _summary(game), files=previous)
    )
    await ctx.log(news)
    # New roles or a new scale outdate the stored ratings, and every read would replay the whole log.
    await ratings.refresh(ctx.guild)


@command(
    "setup game-remove",
    "Remove a game of your own; its past matches stay",
    Access.ADMIN,
    game=Option("The game", own_game_names),
)
async def remove(ctx: Context, game: str) -> None:
    removed, toml = await own_games.remove_game(ctx.guild, game)
    news = f"Removed the game {removed.name}."
    advice = (
        "Its matches and its players' ranks stay. To bring it back, upload this file with /setup game-add."
    )
    await ctx.reply(Screen(plain(f"{news} {advice}"), files=[Upload(f"{removed.id}.toml", toml.encode())]))
    await ctx.log(news)


def _summary(game: Game) -> discord.Embed:
    if turnout := game.everyone_plays:
        needs = listing(f"{least} × {role}" for role, least in game.minimums.items() if least)
        teams = f"everyone plays, {turnout.fewest} to {turnout.most} players" + f"; at least {needs}" * bool(
            needs
        )
    else:
        teams = listing(f"{count} × {role}" for role, count in game.seats.items())
    heroes = sum(len(game.heroes_for(role)) for role in game.role_names)
    lines = {
        "Id": game.id,
        "Teams": teams,
        "Positions": listing(game.role_names) if game.everyone_plays and game.has_roles else "",
        "Ranks": listing(rank.label for rank in game.ranks),
        "Written as": game.scales[game.ranks[0].scale].hint(),
        "Data": f"{counted(heroes, 'hero', 'heroes')}, {counted(len(map_names(game)), 'map')}",
    }
    text = "\n".join(f"**{title}:** {plain(value)}" for title, value in lines.items() if value)
    return discord.Embed(title=plain(game.name), description=text, colour=ACCENT)


def _changes(edits: GameEdits) -> list[str]:
    heroes = (hero + " (removed)" * edit.removed for hero, edit in edits.heroes.items())
    maps = (f"{name} ({kind or 'removed'})" for name, kind in edits.maps.items())
    named = {"heroes": f"Heroes: {listing(heroes)}", "maps": f"Maps: {listing(maps)}"}
    return [named.get(part, part.title()) for part in edits.dump()]
