"""A newcomer's first profile, from the short form behind Join."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from balancer import BalancerError
from balancer.game import Game, RankField
from bot.db.tables.roster import PlayerRow
from bot.errors import UserError
from bot.guilds.scope import Actor, Tx
from bot.roster.lookup import by_account, by_name
from bot.roster.player import MAX_NAME, RosterPlayer, clean_name, name_key, save_profile

# A form holds five fields, and the name and the roles take two.
_MAX_RANKS = 3


@dataclass(frozen=True)
class Signup:
    name: str
    roles: tuple[str, ...]
    # Typed ranks, by the key of the rank field.
    ranks: Mapping[str, str]


def ranks_to_ask(game: Game) -> list[RankField]:
    """The rank that counts first for each role or, where a form can't hold them all, one to stand for all."""
    first = list(
        {ranks[0].key: ranks[0] for role in game.role_names if (ranks := game.ranks_for(role))}.values()
    )
    return (
        first if len(first) <= _MAX_RANKS else [first[0].model_copy(update={"label": "Rank", "role": None})]
    )


async def sign_up(tx: Tx, game: Game, actor: Actor, form: Signup) -> PlayerRow:
    """The member's row: their own, an unclaimed one with the name that they gave, or a new one."""
    row = await by_account(tx, actor.user_id) or await _claim_or_create(tx, game, actor, form.name)
    profile = RosterPlayer.from_row(row).profile(game)
    if row.claim_pending and game.family in row.profiles and profile.roles_in(game):
        return row
    roles = tuple(role for role in form.roles if role in game.role_names) or profile.roles
    if game.has_roles and not roles:
        raise UserError("Choose at least one role.")
    ranks = {
        key: rank for key, rank in _read_ranks(game, roles, form).items() if key not in profile.fixed_ranks
    }
    # An unconfirmed claimant may fill in what a row lacks, and change nothing that it has.
    ranks = {**ranks, **profile.ranks} if row.claim_pending else {**profile.ranks, **ranks}
    save_profile(row, game, profile.model_copy(update={"roles": roles, "ranks": ranks}))
    await tx.session.flush()
    return row


def _read_ranks(game: Game, roles: tuple[str, ...], form: Signup) -> dict[str, float]:
    ranks: dict[str, float] = {}
    for field in ranks_to_ask(game):
        if text := form.ranks.get(field.key, "").strip():
            scale = game.scales[field.scale]
            try:
                value = scale.parse(text if scale.tiers else text.replace(",", "."))
            except BalancerError as error:
                raise UserError(f"{field.label}: {error}.") from error
            played = [] if field.role else [r[0].key for role in roles if (r := game.ranks_for(role))]
            ranks |= dict.fromkeys(played or [field.key], value)
    return ranks


async def _claim_or_create(tx: Tx, game: Game, actor: Actor, given: str) -> PlayerRow:
    if given.strip() and (row := await by_name(tx, given)):
        if row.discord_id:
            raise UserError(
                f"{row.name} is linked to another member. Check the {game.handle}, or ask a host."
            )
        row.discord_id, row.claim_pending = actor.user_id, True
        return row
    name = clean_name(given) if given.strip() else await _free_name(tx, actor.name)
    row = tx.add(PlayerRow(name=name, name_key=name_key(name), discord_id=actor.user_id))
    await tx.session.flush()
    return row


async def _free_name(tx: Tx, display_name: str) -> str:
    try:
        name = base = clean_name(display_name[: MAX_NAME - 6])
    except UserError:
        name = base = "Player"
    numbers = count(2)
    while await by_name(tx, name):
        name = f"{base} ({next(numbers)})"
    return name
