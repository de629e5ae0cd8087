"""How a profile looks."""

import discord

from balancer.game import Game, RankField
from bot.roster.profiles import Card
from cogs.ui.screen import ACCENT
from cogs.ui.text import BLANK, FIELD_LIMIT, chunks, clip, fit, plain

FIXED = "🔒"
DROPPED = "📉"
# An embed holds 6,000 characters in all. The ranks get what the other fields leave.
_EMBED_ROOM = 5950
_LIST_LIMIT = 600


def card_embed(card: Card) -> discord.Embed:
    game, profile = card.game, card.profile
    embed = discord.Embed(title=plain(card.player.name), colour=ACCENT)
    if ban := card.ban:
        banned = (
            f"Banned from the queue until {ban.end}."
            if ban.end
            else "Banned from the queue until a host lifts it."
        )
        embed.description = f"⛔ {banned} {plain(ban.reason)}".strip()
    if game.has_roles:
        roles = profile.roles_in(game)
        title = "Position" if game.everyone_plays else "Roles, favourite first"
        embed.add_field(
            name=title, value=" › ".join(role_label(game, r) for r in roles) or "None yet", inline=False
        )
    ranks_at = len(embed.fields)
    if game.heroes:
        pool = fit([plain(hero) for hero in profile.heroes], _LIST_LIMIT, ", ")
        embed.add_field(name="Hero pool", value=pool or "None yet", inline=False)
    if tricks := [plain(f"{hero} ({role})") for role, hero in profile.one_tricks.items()]:
        embed.add_field(name="One-tricks", value=fit(tricks, _LIST_LIMIT, ", "), inline=False)
    if card.drops:
        drops = fit([plain(drop) for drop in card.drops], _LIST_LIMIT)
        embed.add_field(name=f"{DROPPED} Lowered by the player (hosts only)", value=drops, inline=False)
    if profile.modifier:
        embed.add_field(name="Modifier (hosts only)", value=plain(f"{profile.modifier:+g} {game.unit}"))
    if card.player.notes:
        embed.add_field(
            name="Notes (hosts only)", value=clip(plain(card.player.notes), FIELD_LIMIT), inline=False
        )
    embed.set_footer(text=game.name + (f"  ·  {FIXED} fixed by a host" if profile.fixed_ranks else ""))
    ranks = fit(_rank_lines(card), _EMBED_ROOM - len(embed)).splitlines()
    for index, text in enumerate(chunks(ranks)):
        title = BLANK if index else "Ranks" if len(game.ranks) > 1 else "Rank"
        embed.insert_field_at(ranks_at + index, name=title, value=text, inline=False)
    return embed


def role_label(game: Game, role: str) -> str:
    emoji = next(known.emoji for known in game.roles if known.name == role)
    return plain(f"{emoji} {role}".strip())


def account_line(card: Card) -> str:
    """For the message's own text: in an embed, a mention can show as a number."""
    player = card.player
    if not player.id:
        return "You have no profile yet. If a host has put you on the roster, claim that one."
    if player.claim_pending:
        return f"Claimed by <@{player.discord_id}>. A host has still to confirm it."
    if card.own:
        return ""
    return f"Linked to <@{player.discord_id}>." if player.discord_id else "Not linked to a member."


def _rank_lines(card: Card) -> list[str]:
    if not card.ranks_shown:
        return ["Only hosts see ranks in this server."]
    given = card.profile.ranks.keys() | card.profile.claimed_ranks.keys()
    return [_rank_line(card, rank) for rank in card.game.ranks if rank.key in given] or ["None yet"]


def _rank_line(card: Card, rank: RankField) -> str:
    profile, scale = card.profile, card.game.scales[rank.scale]
    value, claimed = profile.ranks.get(rank.key), profile.claimed_ranks.get(rank.key)
    line = "none" if value is None else f"**{plain(scale.format(value))}**"
    if len(card.game.ranks) > 1:
        line = f"{plain(rank.label)}: {line}"
    if rank.key in profile.fixed_ranks:
        line += f" {FIXED}"
    if claimed is not None and claimed != value:
        line += f" ({'you' if card.own else 'they'} said {plain(scale.format(claimed))})"
    return line
