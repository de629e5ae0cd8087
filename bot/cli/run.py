"""`pugbot run`."""

import argparse
import asyncio
import logging

from bot.cli import Subcommands
from bot.errors import UserError
from bot.settings import Settings


def register(subcommands: Subcommands) -> None:
    subcommands.add_parser("run", help="run the bot on Discord").set_defaults(run=run)


def run(_: argparse.Namespace) -> None:
    settings = Settings()
    if settings.discord_token is None:
        raise UserError(
            "PUGBOT_DISCORD_TOKEN isn't set. Make a bot at https://discord.com/developers/applications, "
            "press Reset Token on its Bot page, and put the token in .env. `pugbot demo` needs no token."
        )
    from cogs.serve import serve

    logging.basicConfig(level=settings.log_level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    asyncio.run(serve(settings, settings.discord_token.get_secret_value()))
