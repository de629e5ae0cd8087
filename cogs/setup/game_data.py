"""/setup hero and map: keeping a game's data current between releases."""

from collections.abc import Sequence

from balancer.game import Game
from balancer.heroes import hero_role
from balancer.text import listing
from bot.errors import UserError
from bot.guilds import edits
from bot.guilds.config import HeroEdit
from cogs.setup.suggestions import hero_names, map_names, map_types, role_names
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, command
from cogs.ui.options import GAME


@command(
    "setup hero",
    "Add, change or remove a hero for this server",
    Access.ADMIN,
    name=Option("The hero, old or new", hero_names),
    role=Option("Their role; a new hero needs one", role_names),
    stadium="Whether they can be played in Stadium",
    flyer="Whether they fly",
    hitscan="Whether they can answer a flyer",
    remove="True removes the hero",
    game=GAME,
)
async def hero(
    ctx: Context,
    name: str,
    role: str | None = None,
    stadium: bool | None = None,
    flyer: bool | None = None,
    hitscan: bool | None = None,
    remove: bool = False,
    game: str | None = None,
) -> None:
    edit = HeroEdit(role=role, allowed=stadium, flyer=flyer, hitscan=hitscan, removed=remove)
    name, games = await edits.edit_hero(ctx.guild, game, name, edit)
    await ctx.redraw_all()
    await ctx.done(
        f"Removed {name} from {_names(games)}. Profiles that list the hero keep it."
        if remove
        else _describe(name, games)
    )


def _describe(hero: str, games: Sequence[Game]) -> str:
    game = games[0]
    role = hero_role(game, hero) or ""
    traits = [role, *["flyer"] * (hero in game.flyers), *["hitscan"] * (hero in game.hitscans)]
    plays = _names([game for game in games if hero in game.heroes_for(role)])
    barred = _names([game for game in games if hero not in game.heroes_for(role)])
    return (
        f"{hero}: {', '.join(traits)}." + f" In {plays}." * bool(plays) + f" Not in {barred}." * bool(barred)
    )


@command(
    "setup map",
    "Add, change or remove a map for this server",
    Access.ADMIN,
    name=Option("The map, old or new", map_names),
    type=Option("Its type, such as Control; the same type isn't drawn twice running", map_types),
    remove="True removes the map",
    game=GAME,
)
async def game_map(
    ctx: Context, name: str, type: str | None = None, remove: bool = False, game: str | None = None
) -> None:
    if remove == bool(type):
        raise UserError("Give the map's type to add or change it, or remove: True to take it out.")
    name, games = await edits.edit_map(ctx.guild, game, name, type)
    await ctx.redraw_all()
    kind = next((kind for kind, names in games[0].maps.items() if name in names), None)
    await ctx.done(
        f"{name} ({kind}) is in the maps of {_names(games)}."
        if kind
        else f"Removed {name} from {_names(games)}."
    )


def _names(games: Sequence[Game]) -> str:
    return listing(game.name for game in games)
