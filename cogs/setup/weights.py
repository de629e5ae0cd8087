"""/setup weights, curve, minimum and reset: how a game is balanced."""

from typing import cast, get_args

import discord

from balancer.explain import FACTOR_LABELS
from balancer.game import Game
from balancer.text import listing
from bot.errors import UserError
from bot.guilds import edits
from bot.guilds.games import playable_game, unedited_game
from cogs.setup.suggestions import factor_names, role_names
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import Access, Option, action, choice, command
from cogs.ui.options import GAME
from cogs.ui.screen import ACCENT, Screen
from cogs.ui.text import plain


@command(
    "setup weights",
    "See or change how much each factor counts in a game",
    Access.ADMIN,
    game=GAME,
    factor=Option("The factor to change", factor_names),
    weight="Its new weight; 0 turns it off",
)
async def weights(
    ctx: Context, game: str | None = None, factor: str | None = None, weight: float | None = None
) -> None:
    chosen = playable_game(await ctx.config(), game)
    if factor is not None and weight is not None:
        await _set_weight(ctx, chosen, factor, weight)
    elif factor is None and weight is None:
        await ctx.reply(await _weights_screen(ctx, chosen))
    else:
        raise UserError("Give both a factor and its weight, or neither to choose from a list.")


@action("setup.weight", Access.ADMIN, opens_form=True)
async def ask_for_weight(ctx: Context, game_id: str) -> None:
    game = playable_game(await ctx.config(), game_id)
    factor = edits.find_factor(game, "".join(ctx.values))
    usual = unedited_game(await ctx.config(), game.id).factors[factor].weight
    hint = f"0 turns it off. Leave it empty for the usual {usual:.10g}."
    field = Field(
        "weight", FACTOR_LABELS[factor], hint, [f"{game.factors[factor].weight:.10g}"], max_length=12
    )
    await ctx.show_form(save_weight(game.id, factor).form(f"Weight in {game.name}", [field]))


@action("setup.weight.save", Access.ADMIN)
async def save_weight(ctx: Context, game_id: str, factor: str) -> None:
    typed = ctx.answer("weight")
    try:
        weight = float(typed) if typed else None
    except ValueError as error:
        raise UserError(f'"{typed}" is not a number. Write it like 1200 or 0.5.') from error
    await _set_weight(ctx, playable_game(await ctx.config(), game_id), factor, weight)


@action("setup.weights.reset", Access.ADMIN)
async def reset_weights(ctx: Context, game_id: str) -> None:
    (game,) = await edits.reset(ctx.guild, game_id, "weights")
    await _show_change(ctx, game, f"Reset the weights of {game.name}.")


async def _set_weight(ctx: Context, game: Game, text: str, weight: float | None) -> None:
    factor = edits.find_factor(game, text)
    game = await edits.set_weight(ctx.guild, game.id, factor, weight)
    news = f"{FACTOR_LABELS[factor]} now weighs {game.factors[factor].weight:.10g} in {game.name}."
    await _show_change(ctx, game, news)


async def _show_change(ctx: Context, game: Game, news: str) -> None:
    await ctx.redraw_all()
    await ctx.update(await _weights_screen(ctx, game, news))
    await ctx.log(news)


async def _weights_screen(ctx: Context, game: Game, news: str | None = None) -> Screen:
    usual = unedited_game(await ctx.config(), game.id).factors
    lines = [
        f"{FACTOR_LABELS[name]}: **{f'{now.weight:.10g}' if now.weight else 'off'}**"
        + f" (usually {usual[name].weight:.10g})" * (now != usual[name])
        for name, now in game.factors.items()
    ]
    embed = discord.Embed(title=plain(f"Weights · {game.name}"), description="\n".join(lines), colour=ACCENT)
    embed.set_footer(text="The heavier a factor, the harder the next teams try to get it right.")
    options = [choice(FACTOR_LABELS[name], name) for name in game.factors]
    rows = [
        [ask_for_weight(game.id).select("Change a weight", options)],
        [reset_weights(game.id).button("Reset all", disabled=game.factors == usual)],
    ]
    return Screen(news and plain(news), embed, rows)


@command(
    "setup curve",
    "See or change how rank becomes skill: factor × rank ^ exponent + bonus",
    Access.ADMIN,
    game=GAME,
    exponent="Below 1, each further rank is worth less",
    factor="What the curved rank is multiplied by",
    bonus="What each player adds just by being there",
)
async def curve(
    ctx: Context,
    game: str | None = None,
    exponent: float | None = None,
    factor: float | None = None,
    bonus: float | None = None,
) -> None:
    given = {"exponent": exponent, "factor": factor, "bonus": bonus}
    changes = {key: value for key, value in given.items() if value is not None}
    chosen = await edits.set_curve(ctx.guild, game, changes)
    await ctx.redraw_all()
    now, scale = chosen.curve, chosen.scales[chosen.ranks[0].scale]
    examples = (
        f"rank {scale.format(rank)} is worth {chosen.number(chosen.skill(rank))}"
        for rank in (scale.minimum, chosen.default_rank, scale.maximum)
    )
    await (ctx.done if changes else ctx.reply)(
        f"In {chosen.name}, skill is {now.factor:g} × rank ^ {now.exponent:g} + {now.bonus:g}: "
        f"{listing(examples)}."
    )


@command(
    "setup minimum",
    "Set how many of a position each team gets, where the turnout allows",
    Access.ADMIN,
    position=Option("The position", role_names),
    count="How many for each team; 0 for no minimum",
    game=GAME,
)
async def minimum(ctx: Context, position: str, count: int, game: str | None = None) -> None:
    chosen = await edits.set_minimum(ctx.guild, game, position, count)
    await ctx.redraw_all()
    needs = listing(f"{least} × {role}" for role, least in chosen.minimums.items() if least)
    await ctx.done(f"Minimums for each {chosen.name} team: {needs or 'none'}.")


@command(
    "setup reset",
    "Drop this server's changes to one part of a game",
    Access.ADMIN,
    part=Option("What to reset", choices=[(part.title(), part) for part in get_args(edits.Part)]),
    game=GAME,
)
async def reset(ctx: Context, part: str, game: str | None = None) -> None:
    games = await edits.reset(ctx.guild, game, cast(edits.Part, part))
    await ctx.redraw_all()
    await ctx.done(f"Reset the {part} of {listing(game.name for game in games)}.")
