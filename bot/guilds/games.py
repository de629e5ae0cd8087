"""The games that a guild can play."""

from balancer import load_game
from balancer.game import Game
from balancer.games import game_ids
from balancer.text import listing, squash
from bot.errors import UserError
from bot.guilds.config import GuildConfig


def games_of(config: GuildConfig) -> dict[str, Game]:
    return {game_id: load_game(game_id) for game_id in game_ids()}


def find_game(config: GuildConfig, text: str | None = None) -> Game:
    """The game with this id or name; the guild's usual one for None."""
    games = games_of(config)
    wanted = text or config.usual_game
    if wanted in games:
        return games[wanted]
    for game in games.values():
        if squash(wanted) in (squash(game.id), squash(game.name)):
            return game
    names = listing((game.name for game in games.values()), most=25, last="or")
    raise UserError(f'There is no game "{wanted[:40]}" here. Choose {names}.')
