"""Connecting the bot to Discord."""

import aiohttp
import discord

from bot.errors import UserError
from bot.settings import Settings
from cogs.client import create_bot


async def serve(settings: Settings, token: str) -> None:
    try:
        async with create_bot(settings) as bot:
            await bot.start(token)
    except discord.LoginFailure:
        raise UserError(
            "Discord refused PUGBOT_DISCORD_TOKEN. Press Reset Token on the application's Bot page, and use "
            "that token, not the client secret."
        ) from None
    except aiohttp.ClientConnectorError as error:
        raise UserError(f"Discord can't be reached: {error.strerror}. Check the connection.") from None
