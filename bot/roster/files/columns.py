"""A game's roster columns, and how a cell is read, written and stored. Files and sheets share them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from balancer.game import Game
from balancer.text import listing
from bot.errors import UserError
from bot.roster.player import RosterPlayer, clean_name

NAME = "battletag"
# The desktop app's games, in its order, with the stem of their win columns.
_DESKTOP_WINS = {"stadium_5v5": "Stadium", "regular_5v5": "Regular 5v5", "regular_6v6": "Regular 6v6"}

# Parsed cells by column key. They are plain JSON, and None is an empty cell.
Values = dict[str, Any]


@dataclass(frozen=True)
class Column:
    key: str
    # Its header in a sheet.
    label: str
    # Raises one of the showable errors, with the cause.
    parse: Callable[[str], Any]
    write: Callable[[Any], str] = str
    # For a column of wins, the game that it counts.
    wins_of: str | None = None

    def read(self, text: str) -> Any:
        return self.parse(text.strip()) if text.strip() else None

    def text(self, value: Any) -> str:
        return "" if value is None else self.write(value)


def columns_for(game: Game) -> list[Column]:
    roles = partial(_roles, game)
    wins = _DESKTOP_WINS if game.id in _DESKTOP_WINS else {game.id: game.name}
    by_role = [
        Column(r.key, r.label, game.scales[r.scale].parse, game.scales[r.scale].format) for r in game.ranks
    ]
    overall = [column for column, rank in zip(by_role, game.ranks, strict=True) if not rank.role]
    return [
        Column(NAME, game.handle, clean_name),
        *(column for column in by_role if column not in overall),
        Column(
            "roles_willing", "Roles", lambda text: [r for r in game.role_names if r in roles(text)], ",".join
        ),
        Column("role_preference", "Role Preference", roles, ",".join),
        Column("hero_pool", "Hero Pool", _items, ",".join),
        *(Column(f"{role.lower()}_one_trick", f"{role} One-Trick", str) for role in game.heroes),
        *overall,
        Column("weight_modifier", "Weight Modifier", _number, "{:g}".format),
        Column("notes", "Notes", str),
        *(
            Column(
                f"{stem.lower().replace(' ', '_')}_wins",
                f"{stem} Wins",
                lambda t: int(_number(t)),
                wins_of=game_id,
            )
            for game_id, stem in wins.items()
        ),
    ]


def values_of(game: Game, player: RosterPlayer, logged_wins: Mapping[str, int]) -> Values:
    """Every cell of a player's row. Win columns hold totals."""
    profile = player.profile(game)
    return {
        NAME: player.name,
        **{rank.key: profile.ranks.get(rank.key) for rank in game.ranks},
        "roles_willing": [role for role in game.role_names if role in profile.roles] or None,
        "role_preference": list(profile.roles) or None,
        "hero_pool": list(profile.heroes) or None,
        **{f"{role.lower()}_one_trick": profile.one_tricks.get(role) for role in game.heroes},
        "weight_modifier": profile.modifier,
        "notes": player.notes or None,
        **{
            column.key: player.base_wins.get(column.wins_of, 0) + logged_wins.get(column.wins_of, 0)
            for column in columns_for(game)
            if column.wins_of
        },
    }


def with_values(
    game: Game, player: RosterPlayer, values: Values, logged_wins: Mapping[str, int]
) -> RosterPlayer:
    """The player with these cells applied. A key that is absent leaves the stored value alone."""
    cells = {**values_of(game, player, logged_wins), **values}
    willing = cells["roles_willing"] or []
    ranks = {**player.profile(game).ranks, **{rank.key: cells[rank.key] for rank in game.ranks}}
    profile = player.profile(game).model_copy(
        update={
            "roles": tuple(
                dict.fromkeys(r for r in [*(cells["role_preference"] or []), *willing] if r in willing)
            ),
            "ranks": {key: rank for key, rank in ranks.items() if rank is not None},
            "heroes": tuple(cells["hero_pool"] or ()),
            "one_tricks": {
                role: hero for role in game.heroes if (hero := cells[f"{role.lower()}_one_trick"])
            },
            "modifier": cells["weight_modifier"] or 0,
        }
    )
    base_wins = dict(player.base_wins)
    for column in columns_for(game):
        if column.wins_of:
            base_wins[column.wins_of] = (cells[column.key] or 0) - logged_wins.get(column.wins_of, 0)
    return replace(
        player,
        name=cells[NAME],
        notes=cells["notes"] or "",
        profiles={**player.profiles, game.family: profile},
        base_wins={game_id: wins for game_id, wins in base_wins.items() if wins},
    )


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(item.strip() for item in re.split(r"[,;/]", text) if item.strip()))


def _roles(game: Game, text: str) -> list[str]:
    roles = [game.find_role(item) for item in _items(text)]
    if None in roles:
        raise UserError(f'"{text[:40]}" is not a list of roles; use {listing(game.role_names, last="or")}')
    return [role for role in dict.fromkeys(roles) if role]


def _number(text: str) -> float:
    if not re.fullmatch(r"[+-]?\d{1,9}(\.\d+)?", text):
        raise UserError(f'"{text[:40]}" is not a number')
    return float(text)
