"""/setup weights, curve, minimum and reset: how a game is balanced."""

import discord

from balancer.explain import FACTOR_LABELS
from balancer.game import Game
from bot.errors import UserError
from bot.guilds import edits
from bot.guilds.games import playable_game, unedited_game
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import Access, action, choice
from cogs.ui.screen import ACCENT, Screen
from cogs.ui.text import plain


@action("setup.weight", Access.ADMIN)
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
    await set_weight(ctx, playable_game(await ctx.config(), game_id), factor, weight)


@action("setup.weights.reset", Access.ADMIN)
async def reset_weights(ctx: Context, game_id: str) -> None:
    (game,) = await edits.reset(ctx.guild, game_id, "weights")
    await _show_change(ctx, game, f"Reset the weights of {game.name}.")


async def set_weight(ctx: Context, game: Game, text: str, weight: float | None) -> None:
    factor = edits.find_factor(game, text)
    game = await edits.set_weight(ctx.guild, game.id, factor, weight)
    news = f"{FACTOR_LABELS[factor]} now weighs {game.factors[factor].weight:.10g} in {game.name}."
    await _show_change(ctx, game, news)


async def _show_change(ctx: Context, game: Game, news: str) -> None:
    await ctx.update(await weights_screen(ctx, game, news))
    await ctx.log(news)


async def weights_screen(ctx: Context, game: Game, news: str | None = None) -> Screen:
    usual = unedited_game(await ctx.config(), game.id).factors
    lines = [
        f"{FACTOR_LABELS[name]}: **{f'{now.weight:.10g}' if now.weight else 'off'}**"
        + (f" (usually {usual[name].weight:.10g})" if now != usual[name] else "")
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
