"""/profile view and edit."""

from bot.roster.edits import Edit
from bot.roster.profiles import ME
from cogs.profile import options
from cogs.profile.access import read, read_to_edit, save
from cogs.profile.editor import show
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, command
from cogs.ui.options import roster_names


@command(
    "profile view",
    "See your roles, ranks and heroes, or another player's",
    Access.EVERYONE,
    player=Option("Whose; yours if left out", roster_names),
    game=options.GAME,
)
async def view(ctx: Context, player: str | None = None, game: str | None = None) -> None:
    await show(ctx, await read(ctx, player or ME, (await options.game_of(ctx, game)).id))


@command(
    "profile edit",
    "Change your roles, ranks and heroes; with no options, opens the editor",
    Access.EVERYONE,
    game=options.GAME,
    roles=options.ROLES,
    rank_for=options.RANK_FOR,
    rank=options.RANK,
    add_heroes=options.ADD_HEROES,
    remove_heroes=options.REMOVE_HEROES,
    one_trick=options.ONE_TRICK,
)
async def edit(
    ctx: Context,
    game: str | None = None,
    roles: str | None = None,
    rank_for: str | None = None,
    rank: str | None = None,
    add_heroes: str | None = None,
    remove_heroes: str | None = None,
    one_trick: str | None = None,
) -> None:
    await edit_or_open(
        ctx, ME, game, options.typed_edit(roles, rank, rank_for, add_heroes, remove_heroes, one_trick)
    )


async def edit_or_open(ctx: Context, who: int | str, game: str | None, change: Edit) -> None:
    game_id = (await options.game_of(ctx, game)).id
    if change == Edit():
        await show(ctx, await read_to_edit(ctx, who, game_id))
    else:
        card = await save(ctx, who, game_id, change)
        # Where ranks are hidden, "nothing changed" would confirm a guess at one.
        await show(ctx, card, "Saved." if card.changed or not card.ranks_shown else "Nothing changed.")
