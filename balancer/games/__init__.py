"""Reading game files: those shipped here, and those that users write."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import ValidationError

from balancer.errors import BalancerError
from balancer.game import Game
from balancer.text import listing

DEFAULT_GAME = "stadium_5v5"


def game_ids() -> list[str]:
    names = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def load_game(game_id: str = DEFAULT_GAME) -> Game:
    """One of the games that ship with the library."""
    if game_id not in game_ids():
        raise BalancerError(f'There is no game "{game_id}". Choose {listing(game_ids(), last="or")}.')
    return parse_game((files(__name__) / f"{game_id}.toml").read_text(encoding="utf-8"))


def parse_game(toml: str) -> Game:
    """Read a game file, naming each mistake by its key."""
    try:
        return Game.model_validate(_with_family(tomllib.loads(toml)))
    except tomllib.TOMLDecodeError as error:
        raise BalancerError(f"The game file is not valid TOML: {error}.") from error
    except ValidationError as error:
        mistakes = (
            ": ".join(filter(None, [".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")]))
            for e in error.errors()
        )
        raise BalancerError("The game file has mistakes:\n" + "\n".join(mistakes)) from error


def _with_family(data: dict[str, Any]) -> dict[str, Any]:
    """Fill in what the game's family defines. Factors add to the family's; other keys replace them."""
    families = {file.name: file for file in (files(__name__) / "families").iterdir()}
    family = families.get(f"{data.get('family')}.toml")
    if family is None:
        return {"family": data.get("id"), **data}
    shared = tomllib.loads(family.read_text(encoding="utf-8"))
    own = data.get("factors", {})
    return {**shared, **data, "factors": {**shared["factors"], **own} if isinstance(own, dict) else own}
